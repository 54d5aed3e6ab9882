#include "plugin/simulate/places.h"

#include "plugin/names.h"
#include "plugin/sources.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

constexpr char attribute[] = "papiinstr simulate";

struct owner {
  std::string_view names; /* three strings, each with its terminator */
  bool is_system;
  bool is_external; /* the body is there only to be inlined */
};

std::optional<owner> owner_of(tree function) {
  tree found = lookup_attribute(attribute, DECL_ATTRIBUTES(function));
  if (!found)
    return std::nullopt;
  tree text = TREE_VALUE(TREE_VALUE(found));
  const std::string_view all(TREE_STRING_POINTER(text), TREE_STRING_LENGTH(text));
  return owner{all.substr(2), all[0] == 's', all[1] == 'e'};
}

void mark(tree function, const std::string &value) {
  if (!owner_of(function))
    DECL_ATTRIBUTES(function) =
        tree_cons(get_identifier(attribute),
                  build_tree_list(NULL_TREE, build_string(value.size(), value.data())),
                  DECL_ATTRIBUTES(function));
}

unsigned text_number(std::string_view text) {
  static std::map<std::string, unsigned, std::less<>> written;
  if (const auto found = written.find(text); found != written.end())
    return found->second;
  const unsigned number = written.size();
  written.emplace(text, number);
  fprintf(asm_out_file, "\t.pushsection .rodata\n.Lpapiinstr_text%u:\n\t.ascii \"", number);
  for (const unsigned char byte : text)
    fprintf(asm_out_file, ISPRINT(byte) && byte != '"' && byte != '\\' ? "%c" : "\\%03o", byte);
  fputs("\\0\"\n\t.popsection\n", asm_out_file);
  return number;
}

std::string label_of(const owner &function, location_t location) {
  static std::map<std::tuple<unsigned, unsigned, unsigned>, std::string> written;
  const place where = place_of(location);
  const unsigned names = text_number(function.names), file = text_number(where.file);
  std::string &label = written[{names, file, where.line}];
  if (label.empty()) {
    label = ".Lpapiinstr_place" + std::to_string(written.size());
    fprintf(asm_out_file,
            "\t.pushsection .data\n\t.balign 4\n%s:\n"
            "\t.long 0, %u, .Lpapiinstr_text%u - ., .Lpapiinstr_text%u - .\n\t.popsection\n",
            label.c_str(), where.line, names, file);
  }
  return label;
}

bool has_location(const gimple *statement) {
  return LOCATION_LOCUS(gimple_location(statement)) > BUILTINS_LOCATION;
}

/* The optimizers leave some statements without a location. */
const gimple *nearest_with_location(const gimple *statement) {
  const gimple_stmt_iterator here = gsi_for_stmt(const_cast<gimple *>(statement));
  for (auto *step : {gsi_next_nondebug, gsi_prev_nondebug})
    for (gimple_stmt_iterator at = here; !gsi_end_p(at); step(&at))
      if (has_location(gsi_stmt(at)))
        return gsi_stmt(at);
  return nullptr;
}

} // namespace

void mark_for_simulation(tree function, const site *body) {
  const location_t location = location_of(function);
  std::string value =
      !body && (in_system_header_at(location) || DECL_ARTIFICIAL(function)) ? "s" : "u";
  value += DECL_EXTERNAL(function) ? 'e' : 'd';
  for (const std::string &text :
       body ? std::array{body->name, body->symbol, body->file}
            : std::array{source_name(function), symbol_name(function), place_of(location).file})
    value += text + '\0';
  mark(function, value);
  mark(DECL_ORIGIN(function), value); /* which is all that its inlined copies know */
}

bool is_marked_for_simulation(tree function) {
  return owner_of(function).has_value();
}

bool is_simulated_when_called(tree function) {
  const std::optional<owner> marked = owner_of(function);
  return marked && !marked->is_external;
}

std::string entry_label() {
  return label_of(*owner_of(cfun->decl), location_of(cfun->decl));
}

std::string place_label(const gimple *statement) {
  statement = nearest_with_location(statement);
  if (!statement)
    return entry_label();
  location_t location = gimple_location(statement);
  for (tree scope = gimple_block(statement); scope && TREE_CODE(scope) == BLOCK;
       scope = BLOCK_SUPERCONTEXT(scope)) {
    tree inlined = inlined_function_outer_scope_p(scope) ? block_ultimate_origin(scope) : NULL_TREE;
    if (!inlined || TREE_CODE(inlined) != FUNCTION_DECL)
      continue;
    if (const std::optional<owner> function = owner_of(inlined); function && !function->is_system)
      return label_of(*function, location);
    location = BLOCK_SOURCE_LOCATION(scope);
  }
  return label_of(*owner_of(cfun->decl), location);
}

} // namespace papiinstr
