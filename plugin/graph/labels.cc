#include "plugin/graph/labels.h"

#include "plugin/graph/arms.h"

/* The C++ front end's; it has no installed header that the plugin can use. */
extern const char *type_as_string(tree type, int flags) __attribute__((weak));

namespace papiinstr {
namespace {

/* The type that the index had before it was promoted. */
tree source_type(gswitch *choice) {
  tree index = gimple_switch_index(choice);
  while (TREE_CODE(TREE_TYPE(index)) != ENUMERAL_TYPE && TREE_CODE(index) == SSA_NAME &&
         gimple_assign_cast_p(SSA_NAME_DEF_STMT(index)))
    index = gimple_assign_rhs1(SSA_NAME_DEF_STMT(index));
  return TREE_TYPE(index);
}

class value_names {
public:
  explicit value_names(tree type) : is_character(TYPE_MAIN_VARIANT(type) == char_type_node) {
    for (tree next = TREE_CODE(type) == ENUMERAL_TYPE ? TYPE_VALUES(type) : NULL_TREE; next;
         next = TREE_CHAIN(next)) {
      tree value = TREE_VALUE(next);
      enumerators.try_emplace(number(DECL_P(value) ? DECL_INITIAL(value) : value),
                              IDENTIFIER_POINTER(TREE_PURPOSE(next)));
    }
  }

  std::string of(tree value) const {
    const auto named = enumerators.find(number(value));
    if (named != enumerators.end())
      return named->second;
    const HOST_WIDE_INT code = tree_fits_shwi_p(value) ? tree_to_shwi(value) : 0;
    if (is_character && code >= ' ' && code <= '~' && code != '\'' && code != '\\')
      return {'\'', static_cast<char>(code), '\''};
    return number(value);
  }

private:
  static std::string number(tree value) {
    std::vector<char> text(TYPE_PRECISION(TREE_TYPE(value)) + sizeof "-0x");
    print_dec(wi::to_wide(value), text.data(), TYPE_SIGN(TREE_TYPE(value)));
    return text.data();
  }

  bool is_character;
  std::unordered_map<std::string, std::string> enumerators;
};

/* GCC has joined neighbouring values into ranges, and dropped those that go with the default. */
std::vector<case_label> cases_of(gswitch *choice) {
  const value_names names(source_type(choice));
  std::vector<case_label> cases;
  for (unsigned i = 1; i < gimple_switch_num_labels(choice); i++) {
    tree one = gimple_switch_label(choice, i);
    const std::string range = CASE_HIGH(one) ? ".." + names.of(CASE_HIGH(one)) : "";
    cases.push_back(
        {label_to_block(cfun, CASE_LABEL(one)), "case " + names.of(CASE_LOW(one)) + range});
  }
  cases.push_back({gimple_switch_default_bb(cfun, choice), "default"});
  return cases;
}

std::vector<case_label> handlers_of(const eh_region_d &region) {
  std::vector<case_label> cases;
  for (eh_catch handler = region.type == ERT_TRY ? region.u.eh_try.first_catch : nullptr; handler;
       handler = handler->next_catch) {
    const std::string type =
        handler->type_list ? type_as_string(TREE_VALUE(handler->type_list), 0) : "...";
    cases.push_back({label_to_block(cfun, handler->label), "catch " + type});
  }
  return cases;
}

std::vector<case_label> outcomes_of(const gcond *test) {
  edge if_true = nullptr, if_false = nullptr;
  extract_true_false_edges_from_block(gimple_bb(test), &if_true, &if_false);
  if (!has_swapped_arms(test, if_true->dest, if_false->dest))
    return {};
  return {{if_true->dest, "false"}, {if_false->dest, "true"}};
}

} // namespace

std::vector<case_label> cases_after(basic_block block) {
  gimple *last = block->index < NUM_FIXED_BLOCKS ? nullptr : gsi_stmt(gsi_last_bb(block));
  if (const auto *test = safe_dyn_cast<gcond *>(last))
    return outcomes_of(test);
  if (auto *choice = safe_dyn_cast<gswitch *>(last))
    return cases_of(choice);
  if (const auto *dispatch = safe_dyn_cast<geh_dispatch *>(last); dispatch && type_as_string)
    return handlers_of(*get_eh_region_from_number(gimple_eh_dispatch_region(dispatch)));
  return {};
}

void append_case(std::string &label, const std::string &text) {
  /* npos + 1 is 0: "default" is kept whole. */
  label += label.empty() ? text : ", " + text.substr(text.find(' ') + 1);
}

} // namespace papiinstr
