#include "plugin/selection.h"

#include "common/profile.h"
#include "plugin/names.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

bool has_attribute(tree function, const char *name) {
  return lookup_attribute(name, DECL_ATTRIBUTES(function)) ||
         lookup_attribute(name, TYPE_ATTRIBUTES(TREE_TYPE(function)));
}

const char *why_no_code(cgraph_node *function) {
  tree decl = function->decl;
  if (has_attribute(decl, "naked"))
    return "it is naked";
  if (has_attribute(decl, "interrupt") || has_attribute(decl, "no_caller_saved_registers"))
    return "it must keep every register, like an interrupt handler";
  if (function->offloadable)
    return "it may run on an accelerator";
  if (function->thunk || gimple_in_ssa_p(DECL_STRUCT_FUNCTION(decl)))
    return "the compiler made it";
  return nullptr;
}

const char *why_never_measured(tree function) {
  if (has_attribute(function, "no_instrument_function"))
    return "it has the attribute no_instrument_function";
  if (flags_from_decl_or_type(function) & ECF_RETURNS_TWICE)
    return "it returns twice";
  return nullptr;
}

/* A C99 or GNU inline function, or a member of an extern template, has a body here only for
 * inlining, and is otherwise called elsewhere. To count alike at every -O level it is either
 * always inlined, probes and all, or measured around its calls. A system header's is a shortcut
 * into a library, such as a _FORTIFY_SOURCE wrapper, and counts as that library's function. */
bool runs_own_body(cgraph_node *function) {
  tree decl = function->decl;
  if (!DECL_EXTERNAL(decl))
    return function->definition;
  if (!function->has_gimple_body_p() || is_in_system_header(decl))
    return false;
  return has_attribute(decl, "always_inline") ||
         (opt_for_fn(decl, optimize) && tree_inlinable_function_p(decl));
}

/* Built-ins such as va_start and alloca are no calls at all. */
bool is_real_function(tree function) {
  if (!fndecl_built_in_p(function))
    return true;
  const std::string symbol = symbol_name(function);
  for (const char *prefix : {"__builtin_", "__atomic_", "__sync_", "alloca"})
    if (symbol.rfind(prefix, 0) == 0)
      return false;
  return true;
}

/* For code that the compiler moved out of a function, what follows that function's name. */
std::string outlined_suffix(tree function) {
  if (!DECL_ARTIFICIAL(function))
    return "";
  const std::string symbol = symbol_name(function);
  const std::string last = symbol.substr(symbol.rfind('.') + 1);
  if (symbol.find("._omp_fn.") != std::string::npos)
    return " [omp " + last + "]";
  return last == "actor" ? " [resume]" : "";
}

/* The function in whose source this code stands: it hands out the outlined part's address. */
cgraph_node *written_in(cgraph_node *function) {
  ipa_ref *use = nullptr;
  for (unsigned i = 0; !outlined_suffix(function->decl).empty();) {
    if (!function->iterate_referring(i++, use))
      break;
    cgraph_node *user = dyn_cast<cgraph_node *>(use->referring);
    if (user && user != function && use->use == IPA_REF_ADDR) {
      function = user;
      i = 0;
    }
  }
  return function;
}

/* gfortran's `main` only starts the library and calls the program. */
bool is_compiler_made(tree function) {
  if (lang_GNU_Fortran() && symbol_name(function) == "main")
    return true;
  return DECL_ARTIFICIAL(function) && !DECL_LAMBDA_FUNCTION_P(function);
}

const char *why_no_body_probe(cgraph_node *function, tree source) {
  if (const char *reason = why_no_code(function))
    return reason;
  if (is_compiler_made(source))
    return "the compiler made it";
  return why_never_measured(source);
}

pi_linkage linkage_of(tree function) {
  if (!TREE_PUBLIC(function))
    return PI_LINKAGE_LOCAL;
  const symbol_visibility visibility = DECL_VISIBILITY(function);
  return visibility == VISIBILITY_HIDDEN || visibility == VISIBILITY_INTERNAL ? PI_LINKAGE_HIDDEN
                                                                              : PI_LINKAGE_PUBLIC;
}

/* A static function can be reached through a public alias, so the widest linkage counts. */
void add_linkage(cgraph_node *function, site &body) {
  if (DECL_EXTERNAL(function->decl))
    return;
  function->call_for_symbol_and_aliases(
      [](cgraph_node *alias, void *data) {
        site &target = *static_cast<site *>(data);
        if (alias->ifunc_resolver || !TREE_PUBLIC(alias->decl))
          return false;
        target.linkage = std::max(target.linkage, linkage_of(alias->decl));
        if (alias->alias)
          target.aliases += (target.aliases.empty() ? "" : " ") + symbol_name(alias->decl);
        return false;
      },
      &body, true);
}

site describe(tree function) {
  site made;
  made.name = source_name(function);
  made.symbol = symbol_name(function);
  made.signature = signature_of(made.symbol);
  made.file = recorded_file(location_of(function));
  made.line = LOCATION_LINE(location_of(function));
  return made;
}

pi_filter_verdict judge(const options &settings, tree function, const site &names,
                        bool declared_only) {
  const std::string declaration =
      pi_filter_uses_declarations(settings.filter) ? declaration_of(function) : "";
  const pi_filter_subject subject = {names.name.c_str(),
                                     names.symbol.c_str(),
                                     names.signature.c_str(),
                                     absolute_file(location_of(function)).c_str(),
                                     declaration.c_str(),
                                     declared_only,
                                     is_in_system_header(function),
                                     DECL_DECLARED_INLINE_P(function) != 0,
                                     DECL_LAMBDA_FUNCTION_P(function)};
  return pi_filter_decide(settings.filter, &subject);
}

std::string grounds(const pi_filter_verdict &verdict) {
  if (!verdict.rule)
    return verdict.reason;
  const std::string rule = std::string("rule '") + verdict.rule + "'";
  if (!verdict.origin)
    return rule + " on the command line";
  return rule + " at " + verdict.origin + ":" + std::to_string(verdict.line);
}

} // namespace

/* Goes by where a macro was used: a test framework's macro defines the user's function. */
bool is_in_system_header(tree function) {
  const location_t location = location_of(function);
  return location <= BUILTINS_LOCATION || expand_location(location).sysp;
}

bool can_hold_code(cgraph_node *function) {
  return !why_no_code(function);
}

bool can_hold_call_sites(cgraph_node *function) {
  tree decl = written_in(function)->decl;
  return !has_attribute(decl, "no_instrument_function") &&
         !(DECL_EXTERNAL(decl) && is_in_system_header(decl));
}

std::optional<site> selection::body_site(cgraph_node *function) const {
  if (!runs_own_body(function))
    return std::nullopt;
  tree source = written_in(function)->decl;
  site body = describe(source);
  const pi_filter_verdict verdict = judge(settings, source, body, false);
  if (source != function->decl) {
    body.name += outlined_suffix(function->decl);
    body.symbol = symbol_name(function->decl);
    body.line = DECL_SOURCE_LINE(function->decl);
  }
  const char *obstacle = why_no_body_probe(function, source);
  if (obstacle || !verdict.selected) {
    explain(function->decl, body.name,
            "not instrumented: " + (obstacle ? obstacle : grounds(verdict)));
    return std::nullopt;
  }
  explain(function->decl, body.name, "instrumented: " + grounds(verdict));
  body.profile = verdict.profile;
  add_linkage(function, body);
  return body;
}

std::optional<site> selection::decide_call_site(cgraph_node *callee) const {
  tree decl = callee->decl;
  if (runs_own_body(callee->ultimate_alias_target()) || !is_real_function(decl))
    return std::nullopt;
  site call = describe(decl);
  const bool is_users_inline = DECL_DECLARED_INLINE_P(decl) && !is_in_system_header(decl);
  if (is_users_inline && DECL_ARTIFICIAL(decl))
    return std::nullopt;
  const pi_filter_verdict verdict = judge(settings, decl, call, !is_users_inline);
  const char *obstacle = why_never_measured(decl);
  if (obstacle || !verdict.selected) {
    if (verdict.rule)
      explain(decl, call.name, "not instrumented: " + (obstacle ? obstacle : grounds(verdict)));
    return std::nullopt;
  }
  explain(decl, call.name, "instrumented at its call sites: " + grounds(verdict));
  call.kind = PI_SITE_CALL;
  call.profile = PI_PROFILE_FUNCTION | (verdict.profile & (PI_COUNT_ONLY | PI_MEASURE));
  call.linkage = linkage_of(decl);
  return call;
}

const site *selection::call_site(cgraph_node *callee) {
  const auto [entry, added] = callees.try_emplace(callee);
  std::optional<site> &decision = entry->second;
  if (added)
    decision = decide_call_site(callee);
  return decision ? &*decision : nullptr;
}

void selection::note_unseen_calls() {
  cgraph_node *function = nullptr;
  FOR_EACH_FUNCTION(function) {
    if (!function->address_taken || !DECL_EXTERNAL(function->decl) ||
        DECL_DECLARED_INLINE_P(function->decl))
      continue;
    const site *call = call_site(function);
    ipa_ref *use = nullptr;
    for (unsigned i = 0; call && function->iterate_referring(i, use); i++) {
      tree user = use->referring->decl;
      if (use->use != IPA_REF_ADDR || DECL_ARTIFICIAL(user))
        continue;
      const bool in_code = use->stmt && gimple_has_location(use->stmt);
      inform(in_code ? gimple_location(use->stmt) : DECL_SOURCE_LOCATION(user),
             "papiinstr: the address of %qs is taken; calls through it are measured only if its "
             "definition is instrumented",
             call->name.c_str());
    }
  }
}

void selection::explain(tree function, const std::string &name, const std::string &decision) const {
  if (dump_file)
    fprintf(dump_file, "'%s' is %s\n", name.c_str(), decision.c_str());
  if (settings.explain)
    inform(location_of(function), "papiinstr: %qs is %s", name.c_str(), decision.c_str());
}

} // namespace papiinstr
