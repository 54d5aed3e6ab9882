#include "plugin/unit.h"

#include "plugin/bootstrap.h"
#include "plugin/hook_loads.h"
#include "plugin/sources.h"
#include "plugin/trees.h"

namespace papiinstr {

constexpr size_t unit_words = sizeof(pi_unit) / sizeof(uint64_t);

unit::unit()
    : variable(declare_variable(unit_variable_name,
                                build_array_type_nelts(uint64_type_node, unit_words))),
      slots(declare_words("papiinstr.slots")) {}

unsigned unit::add_site(site description) {
  sites.push_back(std::move(description));
  return sites.size() - 1;
}

tree unit::address() const {
  return build_fold_addr_expr(variable);
}

tree unit::slot_address(unsigned index) const {
  return build1(ADDR_EXPR, build_pointer_type(uint64_type_node),
                slot_field(index, 0, uint64_type_node));
}

tree unit::slot_field(unsigned index, size_t offset, tree type) const {
  return word_at(build_fold_addr_expr(slots), index * sizeof(pi_slot) + offset, type);
}

tree unit::field(size_t offset, tree type) const {
  return word_at(address(), offset, type);
}

gcall *unit::call_hook(gimple_seq *code, size_t hook, tree result,
                       std::initializer_list<tree> arguments) const {
  tree type = function_type(result ? TREE_TYPE(result) : void_type_node, arguments);
  tree target = temporary(build_pointer_type(type));
  gimple_seq_add_stmt(code, load_hook(target, field(hook, TREE_TYPE(target))));

  auto_vec<tree, 4> values;
  for (tree argument : arguments)
    values.safe_push(argument);
  gcall *call = gimple_build_call_vec(target, values);
  if (result)
    gimple_call_set_lhs(call, result);
  gimple_call_set_nothrow(call, true);
  gimple_seq_add_stmt(code, call);
  return call;
}

static pi_site_description borrow(const site &from) {
  pi_site_description to = {};
  to.kind = from.kind;
  to.profile = from.profile;
  to.linkage = from.linkage;
  to.line = from.line;
  to.call_line = from.call_line;
  to.calls_counter = from.calls_counter;
  to.graph_size = from.graph.size();
  to.name = from.name.c_str();
  to.symbol = from.symbol.c_str();
  to.signature = from.signature.c_str();
  to.declaration = from.declaration.c_str();
  to.aliases = from.aliases.c_str();
  to.file = from.file.c_str();
  to.call_file = from.call_file.c_str();
  to.value_type = from.value_type.c_str();
  to.graph = from.graph.data();
  return to;
}

std::vector<unsigned char> unit::encode_sites() const {
  for (const site &next : sites) {
    list_source(next.file);
    list_source(next.call_file);
  }
  const std::string sources = listed_sources();
  std::vector<unsigned char> bytes;
  pi_site_description previous = {};
  for (const site &next : sites) {
    pi_site_description description = borrow(next);
    const size_t at = bytes.size();
    description.sources = sources.data();
    description.sources_size = at ? 0 : sources.size();
    const pi_site_description *before = at ? &previous : nullptr;
    bytes.resize(at + pi_site_encode(&description, before, nullptr));
    pi_site_encode(&description, before, &bytes[at]);
    previous = description;
  }
  return bytes;
}

static tree define_description(const std::vector<unsigned char> &bytes) {
  tree type = build_array_type_nelts(unsigned_char_type_node, bytes.size());
  tree text = build_string(bytes.size(), reinterpret_cast<const char *>(bytes.data()));
  TREE_TYPE(text) = type;
  tree description = declare_variable("papiinstr.sites", type);
  TREE_READONLY(description) = 1;
  define_variable(description, text);
  return description;
}

static tree word_array(tree type, const std::vector<tree> &values) {
  vec<constructor_elt, va_gc> *elements = nullptr;
  for (size_t i = 0; i < values.size(); i++)
    CONSTRUCTOR_APPEND_ELT(elements, size_int(i), fold_convert(uint64_type_node, values[i]));
  tree array = build_constructor(type, elements);
  TREE_STATIC(array) = 1;
  return array;
}

/* ODP is the one library known to number its threads. */
static tree thread_number_for(const std::deque<site> &sites) {
  const auto is_odp = [](const site &next) {
    return next.name.rfind("odp", 0) == 0 || next.name.rfind("__odp", 0) == 0;
  };
  if (std::none_of(sites.begin(), sites.end(), is_odp))
    return word(0);
  return outside_function("odp_thread_id", function_type(integer_type_node, {}));
}

void unit::define(tree counters, uint64_t counter_count, tree weak_symbols, tree simulation) {
  std::vector<tree> values(unit_words, word(0));
  const auto set = [&](size_t offset, tree value) { values[offset / sizeof(uint64_t)] = value; };
  set(offsetof(pi_unit, abi_version), word(PI_ABI_VERSION));

  tree idle = define_idle_stub();
  for (size_t hook = 0; hook < sizeof(pi_hooks); hook += sizeof(uint64_t))
    set(offsetof(pi_unit, hooks) + hook, address_of(idle));
  if (!sites.empty()) {
    tree enter = define_enter_stub();
    set(PI_HOOK(enter), address_of(enter));
    set(PI_HOOK(enter_valued), address_of(enter));
    set(PI_HOOK(enter_graph), address_of(enter));

    const std::vector<unsigned char> bytes = encode_sites();
    set(offsetof(pi_unit, description), address_of(define_description(bytes)));
    set(offsetof(pi_unit, description_size), word(bytes.size()));
    define_words(slots, sites.size() * sizeof(pi_slot) / sizeof(uint64_t));
    set(offsetof(pi_unit, slots), address_of(slots));
    set(offsetof(pi_unit, slot_count), word(sites.size()));
  }
  if (counters) {
    set(offsetof(pi_unit, counters), counters);
    set(offsetof(pi_unit, counter_count), word(counter_count));
    set(PI_HOOK(thread_counters), address_of(define_counters_stub()));
  }
  set(offsetof(pi_unit, thread_number), thread_number_for(sites));
  set(offsetof(pi_unit, weak_symbols), weak_symbols);
  if (simulation) {
    set(offsetof(pi_unit, simulates), word(1));
    set(offsetof(pi_unit, simulation), simulation);
  }
  set(offsetof(pi_unit, module), address_of(define_module_marker()));
  define_variable(variable, word_array(TREE_TYPE(variable), values));
  define_constructor(address());
  define_destructor(address());
}

} // namespace papiinstr
