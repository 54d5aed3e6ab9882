#include "plugin/selection.h"

#include "common/profile.h"
#include "plugin/names.h"
#include "plugin/origin.h"
#include "plugin/sources.h"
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

bool runs_other_code(function *body) {
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, body) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (is_gimple_call(gsi_stmt(at)) || is_a<gasm *>(gsi_stmt(at)))
        return true;
  }
  return false;
}

/* GCC goes by the name alone for vfork, getcontext and their like. A function that is defined here
 * stands in for one only if it has that one's type, and can return twice only through other code.
 */
bool returns_twice(tree decl) {
  if (!(flags_from_decl_or_type(decl) & ECF_RETURNS_TWICE))
    return false;
  function *body = DECL_STRUCT_FUNCTION(decl);
  if (DECL_IS_RETURNS_TWICE(decl) || !body || !body->cfg)
    return true;
  tree first = DECL_ARGUMENTS(decl);
  const bool has_its_parameters =
      id_equal(DECL_NAME(decl), "vfork") ? !first : first && POINTER_TYPE_P(TREE_TYPE(first));
  return has_its_parameters && INTEGRAL_TYPE_P(TREE_TYPE(TREE_TYPE(decl))) && runs_other_code(body);
}

const char *why_never_measured(tree function) {
  if (has_attribute(function, "no_instrument_function"))
    return "it has the attribute no_instrument_function";
  if (returns_twice(function))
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

const char *why_no_body_probe(cgraph_node *function, tree source,
                              const pi_filter_verdict &verdict) {
  const bool wants_graph = verdict.profile & PI_PROFILE_GRAPH;
  if (const char *reason = why_no_code(function))
    return reason;
  if (is_compiler_made(source))
    return "the compiler made it";
  if (is_entry_body(function->decl) && !wants_graph)
    return "its entries are measured instead";
  if (verdict.selected && verdict.by_name && may_lose_its_address(function) && !wants_graph)
    return "it is weak, and under -flto only its call sites are sure to run";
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
  made.symbol = symbol_name(main_variant(function));
  made.file = place_of(location_of(function)).file;
  made.line = place_of(location_of(function)).line;
  return made;
}

/* These are slow to print, and most functions of a C++ unit are never selected. */
void add_signatures(tree function, site &names) {
  names.signature = signature_of(symbol_name(function));
  names.declaration = declaration_of(function);
}

pi_filter_verdict decide(const options &settings, tree function, const site &names,
                         bool declared_only) {
  const pi_filter_subject subject = {names.name.c_str(),
                                     names.symbol.c_str(),
                                     names.signature.c_str(),
                                     place_of(location_of(function)).path.c_str(),
                                     names.declaration.c_str(),
                                     declared_only,
                                     is_in_system_header(function),
                                     DECL_DECLARED_INLINE_P(function) != 0,
                                     DECL_LAMBDA_FUNCTION_P(function)};
  return pi_filter_decide(settings.filter, &subject);
}

/* Completes `names` if the function is selected. A rule may name either symbol of a constructor. */
pi_filter_verdict judge(const options &settings, tree function, site &names, bool declared_only) {
  const bool signatures_matter = pi_filter_uses_signatures(settings.filter);
  if (signatures_matter)
    add_signatures(function, names);
  pi_filter_verdict verdict = decide(settings, function, names, declared_only);
  if (!verdict.by_name && main_variant(function) != function) {
    site variant = names;
    variant.symbol = symbol_name(function);
    if (const pi_filter_verdict own = decide(settings, function, variant, declared_only);
        own.by_name)
      verdict = own;
  }
  if (verdict.selected && !signatures_matter)
    add_signatures(function, names);
  return verdict;
}

std::string grounds(const pi_filter_verdict &verdict) {
  if (!verdict.rule)
    return verdict.reason;
  const std::string rule = std::string("rule '") + verdict.rule + "'";
  if (!verdict.origin)
    return rule + " on the command line";
  return rule + " at " + verdict.origin + ":" + std::to_string(verdict.line);
}

/* Both go with a function's calls, and its values need a probe. A ready-made filter should work
 * with any profile, so a setting that has no place is no error. */
void take_operands(site &of, const pi_filter_verdict &verdict) {
  const unsigned items = verdict.profile / PI_ITEMS_UNIT & PI_OPERAND_MASK;
  const unsigned by = verdict.profile / PI_BY_UNIT & PI_OPERAND_MASK;
  const bool is_timed = !(of.profile & PI_COUNT_ONLY) &&
                        (of.profile & (PI_PROFILE_FUNCTION | PI_PROFILE_NODE | PI_PROFILE_PATH));
  of.asked.items = is_timed || (of.profile & PI_PROFILE_FUNCTION) ? items : 0;
  of.asked.by = is_timed ? by : 0;
  if (of.asked.items || of.asked.by) {
    of.asked.skips_misfit = verdict.profile & PI_SKIP_MISFIT;
    of.asked.grounds =
        (verdict.rule ? "it is selected by " : "it is selected since ") + grounds(verdict);
    of.profile &= ~PI_MEASURE_AUTO;
  }
  static bool has_remarked;
  if ((of.asked.items != items || of.asked.by != by) && !std::exchange(has_remarked, true))
    inform(UNKNOWN_LOCATION, "papiinstr: %s has no effect on %qs, which %s",
           of.asked.by != by ? "by=" : "items=", of.name.c_str(),
           of.profile & PI_PROFILE_FUNCTION ? "is count-only" : "lacks profile=function");
}

unsigned profile_of(const pi_filter_verdict &verdict) {
  return static_cast<unsigned>(verdict.profile) | (verdict.by_name ? PI_NAMED : 0);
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

bool is_weak_default(cgraph_node *function) {
  tree decl = function->decl;
  return function->definition && DECL_WEAK(decl) && !DECL_COMDAT(decl) && !DECL_EXTERNAL(decl) &&
         !function->get_comdat_group() && !function->weakref && !function->ifunc_resolver;
}

bool may_lose_its_address(cgraph_node *weak) {
  return flag_generate_lto && is_weak_default(weak->ultimate_alias_target());
}

/* Asking for the symbol this early would fix it before all that it depends on is known. */
bool lambda_is_selected(const options &settings, tree lambda) {
  site names;
  names.name = source_name(lambda);
  return !is_in_system_header(lambda) && decide(settings, lambda, names, false).selected;
}

/* The file that defines it is not known here. */
bool may_have_probes(const options &settings, tree function) {
  if (is_compiler_made(function) || symbol_name(function).rfind("_gfortran", 0) == 0)
    return false;
  site names = describe(function);
  const pi_filter_verdict verdict = judge(settings, function, names, false);
  return verdict.selected ||
         (DECL_EXTERNAL(function) && !verdict.by_name && pi_filter_uses_files(settings.filter));
}

selection::selection(const options &settings) : settings(settings) {
  if (const char *remark = pi_filter_remark(settings.filter))
    inform(UNKNOWN_LOCATION, "papiinstr: %s", remark);
}

std::optional<site> selection::body_site(cgraph_node *function) const {
  if (!runs_own_body(function))
    return std::nullopt;
  tree source = written_in(function)->decl;
  site body = describe(source);
  body.name += part_suffix(function->decl);
  if (source != function->decl) {
    body.symbol = symbol_name(function->decl);
    body.line = place_of(DECL_SOURCE_LOCATION(function->decl)).line;
  }
  const pi_filter_verdict verdict = judge(settings, source, body, false);
  const char *obstacle = why_no_body_probe(function, source, verdict);
  if (obstacle || !verdict.selected) {
    explain(settings, function->decl, body.name,
            "not instrumented: " + (obstacle ? obstacle : grounds(verdict)));
    return std::nullopt;
  }
  explain(settings, function->decl, body.name, "instrumented: " + grounds(verdict));
  body.profile = profile_of(verdict);
  /* A part that the compiler moved out has other arguments and another result. */
  if (part_suffix(function->decl).empty())
    take_operands(body, verdict);
  add_linkage(function, body);
  return body;
}

/* A weak default may be overridden, an ifunc's body is only its resolver, and the body behind an
 * alias has another name. */
bool selection::calls_reach_probes(cgraph_node *callee) const {
  cgraph_node *target = callee->ultimate_alias_target();
  if (!runs_own_body(target) || is_weak_default(callee) || callee->ifunc_resolver)
    return false;
  if (main_variant(target->decl) == main_variant(callee->decl) || callee->cpp_implicit_alias)
    return true;
  site body = describe(target->decl);
  return judge(settings, target->decl, body, false).selected;
}

std::optional<site> selection::decide_call_site(cgraph_node *callee) const {
  tree decl = callee->decl;
  if (calls_reach_probes(callee) || !is_real_function(decl))
    return std::nullopt;
  site call = describe(decl);
  const bool is_users_inline = DECL_DECLARED_INLINE_P(decl) && !is_in_system_header(decl);
  if ((is_users_inline || lang_GNU_Fortran()) && is_compiler_made(decl))
    return std::nullopt;
  const pi_filter_verdict verdict = judge(settings, decl, call, !is_users_inline);
  const char *obstacle = why_never_measured(decl);
  if (obstacle || !verdict.selected) {
    if (verdict.rule)
      explain(settings, decl, call.name,
              "not instrumented: " + (obstacle ? obstacle : grounds(verdict)));
    return std::nullopt;
  }
  explain(settings, decl, call.name, "instrumented at its call sites: " + grounds(verdict));
  call.kind = PI_SITE_CALL;
  call.profile =
      PI_PROFILE_FUNCTION | (profile_of(verdict) & (PI_COUNT_ONLY | PI_MEASURE | PI_NAMED));
  take_operands(call, verdict);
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

} // namespace papiinstr
