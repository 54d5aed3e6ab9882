#include "plugin/operand.h"

#include "common/profile.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

unsigned position_of(unsigned source) {
  return source & PI_MOST_ARGUMENTS;
}

std::string setting_text(call_operand::use purpose, unsigned source) {
  const std::string key = purpose == call_operand::ITEMS ? "items=" : "by=";
  if (source == PI_OPERAND_THIS)
    return key + "this";
  if (source < PI_OPERAND_ARGUMENT)
    return key + (source == PI_OPERAND_RETURN ? "return" : "nonnull");
  return key + (source & PI_OPERAND_OUTPUT ? "out" : "arg") + std::to_string(position_of(source));
}

const char *kind_of(tree type) {
  switch (TREE_CODE(type)) {
  case VOID_TYPE:
    return "void";
  case ENUMERAL_TYPE:
    return "an enum";
  case POINTER_TYPE:
    return "a pointer";
  case REFERENCE_TYPE:
    return "a reference to something else than an integer";
  case ARRAY_TYPE:
    return "an array or a string";
  case RECORD_TYPE:
  case UNION_TYPE:
    return lang_GNU_Fortran() ? "an array or of a derived type" : "a structure, union or class";
  default:
    if (INTEGRAL_TYPE_P(type))
      return TYPE_PRECISION(type) > 64 ? "wider than 64 bits" : "an integer";
    return FLOAT_TYPE_P(type) ? "a floating-point number" : "no integer, enum or pointer";
  }
}

bool is_scalar(tree type) {
  return INTEGRAL_TYPE_P(type) || TREE_CODE(type) == POINTER_TYPE;
}

/* gfortran marks the type of an array's descriptor with this flag. */
bool has_identity(tree type) {
  if (!lang_GNU_Fortran())
    return !is_scalar(type) && !FLOAT_TYPE_P(type);
  return VOID_TYPE_P(type) || FUNC_OR_METHOD_TYPE_P(type) ||
         (RECORD_OR_UNION_TYPE_P(type) && !TYPE_LANG_FLAG_1(type));
}

struct parameter {
  tree value, type;
  bool is_written; /* in the source, unlike `this` or the length of a Fortran string */
};

std::vector<parameter> own_parameters() {
  std::vector<parameter> found;
  for (tree next = DECL_ARGUMENTS(cfun->decl); next; next = DECL_CHAIN(next)) {
    const bool is_copied_class = DECL_BY_REFERENCE(next) && !lang_GNU_Fortran();
    found.push_back({next, is_copied_class ? TREE_TYPE(TREE_TYPE(next)) : TREE_TYPE(next),
                     !DECL_ARTIFICIAL(next)});
  }
  return found;
}

/* An argument has lost its enum and may have been promoted, so the prototype's type comes first.
 * Fortran's prototypes are guesses from other calls. */
std::vector<parameter> arguments_of(gcall *call) {
  std::vector<parameter> found;
  tree types = TYPE_ARG_TYPES(gimple_call_fntype(call));
  tree declared = DECL_ARGUMENTS(gimple_call_fndecl(call));
  for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
    tree value = gimple_call_arg(call, i);
    tree type = types && !VOID_TYPE_P(TREE_VALUE(types)) ? TREE_VALUE(types) : TREE_TYPE(value);
    if (lang_GNU_Fortran() && POINTER_TYPE_P(type) != POINTER_TYPE_P(TREE_TYPE(value)))
      type = TREE_TYPE(value);
    const bool is_this = i == 0 && TREE_CODE(gimple_call_fntype(call)) == METHOD_TYPE;
    found.push_back({value, type, !is_this && !(declared && DECL_ARTIFICIAL(declared))});
    types = types ? TREE_CHAIN(types) : NULL_TREE;
    declared = declared ? DECL_CHAIN(declared) : NULL_TREE;
  }
  return found;
}

tree as_register(gimple_seq *code, tree value) {
  return is_gimple_val(value) ? value : load(code, unshare_expr(value));
}

tree is_nonzero(gimple_seq *code, tree value) {
  tree answer = temporary(boolean_type_node);
  gimple_seq_add_stmt(
      code, gimple_build_assign(answer, NE_EXPR, value, build_zero_cst(TREE_TYPE(value))));
  return answer;
}

/* An optional argument that is left out is a null pointer, and reads as 0. */
tree dereferenced(gimple_seq *code, tree type, tree pointer) {
  constexpr char zeros[sizeof(uint64_t)] = {};
  tree given = converted(code, ptr_type_node, pointer), address = temporary(ptr_type_node);
  tree stand_in = converted(code, ptr_type_node, build_string_literal(sizeof zeros, zeros));
  tree is_given = is_nonzero(code, given);
  gimple_seq_add_stmt(code, gimple_build_assign(address, COND_EXPR, is_given, given, stand_in));
  tree may_alias = build_pointer_type_for_mode(void_type_node, ptr_mode, true);
  tree object = build2(MEM_REF, build_aligned_type(TYPE_MAIN_VARIANT(type), BITS_PER_UNIT), address,
                       build_zero_cst(may_alias));
  TREE_THIS_NOTRAP(object) = 1;
  suppress_warnings_about(object);
  return load(code, object);
}

pi_value_kind value_kind_of(tree type) {
  if (!POINTER_TYPE_P(type))
    return TYPE_UNSIGNED(type) ? PI_VALUE_UNSIGNED : PI_VALUE_SIGNED;
  tree target = TREE_TYPE(type);
  return TYPE_MAIN_VARIANT(target) == char_type_node && TYPE_READONLY(target) ? PI_VALUE_STRING
                                                                              : PI_VALUE_ADDRESS;
}

std::string enumerators_of(tree type) {
  std::string text;
  for (tree next = TYPE_VALUES(TYPE_MAIN_VARIANT(type)); next; next = TREE_CHAIN(next)) {
    tree value = TREE_VALUE(next);
    value = TREE_CODE(value) == CONST_DECL ? DECL_INITIAL(value) : value;
    if (value && TREE_CODE(value) == INTEGER_CST)
      text += " " + std::to_string(tree_to_uhwi(fold_convert(uint64_type_node, value))) + "=" +
              IDENTIFIER_POINTER(TREE_PURPOSE(next));
  }
  return text;
}

} // namespace

bool call_operand::is_result() const {
  return source == PI_OPERAND_RETURN || source == PI_OPERAND_NONNULL;
}

bool call_operand::is_output() const {
  return source & PI_OPERAND_OUTPUT;
}

/* Sets `argument` and `type`, or says why it cannot. */
std::string call_operand::locate(gcall *call) {
  tree function = call ? gimple_call_fntype(call) : TREE_TYPE(cfun->decl);
  if (is_result()) {
    type = TREE_TYPE(function);
    return VOID_TYPE_P(type) ? "it returns nothing" : "";
  }
  if (source == PI_OPERAND_THIS && TREE_CODE(function) != METHOD_TYPE)
    return "it is not a member function, or is a static one";
  unsigned written = 0;
  for (const parameter &next : call ? arguments_of(call) : own_parameters()) {
    written += next.is_written;
    if (source == PI_OPERAND_THIS || written == position_of(source)) {
      argument = next.value;
      type = next.type;
      return "";
    }
  }
  const std::string count = written == 0   ? "no arguments"
                            : written == 1 ? "1 argument"
                                           : std::to_string(written) + " arguments";
  return "it has " + count + (TREE_CODE(function) == METHOD_TYPE ? ", not counting 'this'" : "");
}

/* Looks through a reference, or says why the type does not fit. */
std::string call_operand::check_type() {
  std::string subject = is_result() ? "its result"
                        : source == PI_OPERAND_THIS
                            ? "'this'"
                            : "argument " + std::to_string(position_of(source));
  if (is_output()) {
    if (!POINTER_TYPE_P(type))
      return subject + " is " + kind_of(type) + ", not a pointer or a reference";
    subject = "what " + subject + " points to";
    is_indirect = true;
  } else if (TREE_CODE(type) == REFERENCE_TYPE ||
             (lang_GNU_Fortran() && POINTER_TYPE_P(type) && !is_result())) {
    is_indirect = !has_identity(TREE_TYPE(type));
  }
  if (is_indirect)
    type = TREE_TYPE(type);
  const bool is_integer = INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) <= 64;
  if (purpose == VALUE || source == PI_OPERAND_NONNULL)
    return is_integer || POINTER_TYPE_P(type)
               ? ""
               : subject + " is " + kind_of(type) + "; an integer, an enum or a pointer is needed";
  if (is_integer && TREE_CODE(type) != ENUMERAL_TYPE)
    return "";
  const bool may_be_one_item = is_result() && TREE_CODE(type) == POINTER_TYPE;
  return subject + " is " + kind_of(type) + "; an amount of work must be an integer" +
         (may_be_one_item ? " (items=nonnull counts each result that is not null)" : "");
}

std::optional<call_operand> call_operand::find(const site &of, use purpose, gcall *call) {
  call_operand found(purpose, purpose == ITEMS ? of.asked.items : of.asked.by);
  if (found.source == PI_OPERAND_NONE)
    return std::nullopt;
  std::string misfit = found.locate(call);
  if (misfit.empty())
    misfit = found.check_type();
  if (misfit.empty())
    return found;
  static std::set<std::string> reported; /* once for all call sites */
  const location_t where = call ? gimple_location(call) : location_of(cfun->decl);
  const std::string setting = setting_text(purpose, found.source);
  if (of.asked.skips_misfit || !reported.insert(of.symbol + setting).second)
    return std::nullopt;
  error_at(where, "papiinstr: %s does not fit %qs: %s", setting.c_str(), of.name.c_str(),
           misfit.c_str());
  inform(where, "papiinstr: %s; misfit=skip would measure it without that setting",
         of.asked.grounds.c_str());
  return std::nullopt;
}

std::string call_operand::describe() const {
  if (source == PI_OPERAND_NONNULL)
    return {PI_VALUE_UNSIGNED};
  const std::string kind(1, value_kind_of(type));
  if (TREE_CODE(type) == BOOLEAN_TYPE)
    return kind + " 0=false 1=true";
  return TREE_CODE(type) == ENUMERAL_TYPE ? kind + enumerators_of(type) : kind;
}

tree call_operand::read(gimple_seq *code, tree from) const {
  tree value = as_register(code, from);
  if (is_indirect)
    value = dereferenced(code, type, value);
  if (source == PI_OPERAND_NONNULL)
    return converted(code, uint64_type_node, is_nonzero(code, value));
  value = converted(code, TYPE_MAIN_VARIANT(type), value);
  /* As a signed number, so that (size_t)-1 is no amount either. */
  if (purpose == ITEMS)
    value = compute(code, MAX_EXPR, converted(code, long_long_integer_type_node, value),
                    build_zero_cst(long_long_integer_type_node));
  return converted(code, uint64_type_node, value);
}

tree call_operand::read_on_entry(gimple_seq *code) {
  if (!comes_with_return())
    return read(code, argument);
  if (is_output()) {
    tree address = as_register(code, argument);
    argument = create_tmp_reg(ptr_type_node);
    gimple_seq_add_stmt(code, gimple_build_assign(argument, NOP_EXPR, address));
  }
  return NULL_TREE;
}

tree call_operand::read_on_return(gimple_seq *code, tree result) const {
  tree from = is_output() ? argument : is_result() ? result : NULL_TREE;
  return from ? read(code, from) : NULL_TREE;
}

} // namespace papiinstr
