#include "plugin/simulate/code.h"

#include "plugin/machine.h"
#include "plugin/rare_calls.h"
#include "plugin/simulate/clock.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

#define MODULE PI_SIMULATION_SYMBOL

/* The texts are printf formats for templates of asm statements, so an operand has two % and a named
 * register four. The operands are:
 *
 *   access  0 the clock, 2 the address, 3 the filter
 *   branch  0 the clock, 1 and 2 what it compares */
#ifdef I386_OPTS_H

#define R10 "%%%%r10"
#define R11 "%%%%r11"

constexpr const char *scratch[] = {"r10", "r11", "cc"};
constexpr char idle_code[] = "endbr64\n\tlea .Lpapiinstr_filter(%rip), %rax\n"
                             ".Lpapiinstr_idle:\n\tendbr64\n\tret";
constexpr char in_our_dialect[] = "{|.att_syntax noprefix\n\t}%s{|\n\t.intel_syntax noprefix}";
constexpr char fetch_text[] = "mov " MODULE "(%%%%rip), %%0\n\ttest %%0, %%0\n\tjz 1f\n\t"
                              "mov %%%%fs:(%%0), %%0\n1:";
constexpr char field_text[] = "mov " MODULE "+%zu(%%%%rip), %%0";
constexpr char address_text[] = "lea %s(%%%%rip), %%0";

/* What is rare goes to the end of the section. The function has calls, so it keeps nothing below
 * the stack pointer, which the call here would overwrite. */
#define RARELY(setup)                                                                              \
  "\n\t.subsection 1\n2:\t" setup "\n\tcall *" MODULE "+%zu(%%%%rip)\n\t.byte 0xe9\n\t"            \
  ".long 1b-.-4,%s-.,%s\n\t.subsection 0"
constexpr char access_text[] =
    "mov %%k2," R11 "d\n\tshr $2," R11 "d\n\tand $0x3fff0," R11 "d\n\tmov %%2," R10 "\n\t"
    "sub 16(%%3," R11 ")," R10 "\n\tcmp $%u," R10 "\n\tja 2f\n\tmov %%0,24(%%3," R11 ")\n"
    "1:\tadd $64,%%0" RARELY("mov %%2," R11 "\n\tmov %%0,(%%3)");
constexpr char branch_text[] = "test $%d,%%b0\n\tjnz 2f\n1:" RARELY("%s");
constexpr char two_words_text[] = "%u,%u";
constexpr char outcome_text[] = "mov $%d," R11 "d";
constexpr char comparison_text[] = "cmp %s,%%1\n\tset%s " R11 "b";
constexpr char immediate_text[] = "$%ld", register_text[] = "%2";
constexpr long least_immediate = INT32_MIN, most_immediate = INT32_MAX;
constexpr const char *conditions[2][6] = {{"l", "le", "g", "ge", "e", "ne"},
                                          {"b", "be", "a", "ae", "e", "ne"}};
constexpr unsigned narrowest_comparison = 32;

#else

constexpr const char *scratch[] = {"x16", "x17", "x30", "cc"};
constexpr char idle_code[] =
    "hint 34\n\tadrp x0, .Lpapiinstr_filter\n\t"
    "add x0, x0, :lo12:.Lpapiinstr_filter\n.Lpapiinstr_idle:\n\thint 34\n\tret";
constexpr char in_our_dialect[] = "%s";
constexpr char fetch_text[] =
    "adrp %%0, " MODULE "\n\tldr %%0, [%%0, :lo12:" MODULE "]\n\tcbz %%0, 1f\n\t"
    "mrs x16, tpidr_el0\n\tldr %%0, [x16, %%0]\n1:";
constexpr char field_text[] = "adrp %%0, " MODULE "\n\tldr %%0, [%%0, :lo12:" MODULE "+%zu]";
constexpr char address_text[] = "adrp %%0, %1$s\n\tadd %%0, %%0, :lo12:%1$s";

/* GCC takes each line for four bytes, so a second word of the record has its own. */
#define RARELY(setup, onward)                                                                      \
  "\n\t" setup "\n\tadrp x17, " MODULE "\n\tldr x17, [x17, :lo12:" MODULE "+%zu]\n\tblr x17\n\t"   \
  "b " onward "\n\t.word %s - .\n\t.word %s\n"
constexpr char access_text[] =
    "ubfx x16, %%2, 6, 14\n\tadd x16, %%3, x16, lsl 4\n\tldr x17, [x16, 16]\n\t"
    "sub x17, %%2, x17\n\tcmp x17, %u\n\tb.ls 1f" RARELY(
        "mov x16, %%2\n\tstr %%0, [%%3]", "2f") "1:\tstr %%0, [x16, 24]\n2:\tadd %%0, %%0, 64";
constexpr char branch_text[] = "tst %%0, %d\n\tb.eq 1f" RARELY("%s", "1f") "1:";
constexpr char two_words_text[] = "%u\n\t.word %u";
constexpr char outcome_text[] = "mov x16, %d";
constexpr char comparison_text[] = "cmp %%1, %s\n\tcset x16, %s";
constexpr char immediate_text[] = "%ld", register_text[] = "%2";
constexpr long least_immediate = 0, most_immediate = 4095;
constexpr const char *conditions[2][6] = {{"lt", "le", "gt", "ge", "eq", "ne"},
                                          {"lo", "ls", "hi", "hs", "eq", "ne"}};
constexpr unsigned narrowest_comparison = 64;

#endif

static_assert(PI_GRANULE_BITS == 6 && PI_FILTER_BITS == 14 && PI_TICKS_OF_ACCESS == 64 &&
                  offsetof(pi_filter, entries) == 16 && sizeof(pi_filter::entries[0]) == 16,
              "access_text has these");

/* In the order of `conditions`, whose second row is for unsigned types. */
constexpr tree_code comparisons[] = {LT_EXPR, LE_EXPR, GT_EXPR, GE_EXPR, EQ_EXPR, NE_EXPR};

size_t comparison_of(const gcond *branch) {
  return std::find(std::begin(comparisons), std::end(comparisons), gimple_cond_code(branch)) -
         comparisons;
}

template <typename... Values> std::string formatted(const char *format, Values... values) {
  std::string text(snprintf(nullptr, 0, format, values...), ' ');
  snprintf(text.data(), text.size() + 1, format, values...);
  return text;
}

gasm *instructions(const std::string &text, std::initializer_list<operand> outputs,
                   std::initializer_list<operand> inputs) {
  return assembly(formatted(in_our_dialect, text.c_str()).c_str(), outputs, inputs,
                  {std::begin(scratch), std::end(scratch)});
}

tree computed_by(gimple_seq *code, tree type, const std::string &text) {
  tree value = temporary(type);
  gimple_seq_add_stmt(code, instructions(text, {{"=r", value}}, {}));
  return value;
}

gcall *call_of(gimple_seq *code, size_t field, tree result, std::initializer_list<tree> arguments) {
  tree type = function_type(result ? TREE_TYPE(result) : void_type_node, arguments);
  auto_vec<tree, 5> values;
  for (tree argument : arguments)
    values.safe_push(argument);
  gcall *call = gimple_build_call_vec(
      computed_by(code, build_pointer_type(type), formatted(field_text, field)), values);
  if (result)
    gimple_call_set_lhs(call, result);
  gimple_call_set_nothrow(call, true);
  gimple_seq_add_stmt(code, call);
  return call;
}

/* As text, since only the late pass knows that it is needed, and that runs in the link-time
 * compiler when no variable can be added any more. The linker keeps one group for each module. */
void define_simulation() {
  static bool defined;
  if (std::exchange(defined, true))
    return;
  fprintf(asm_out_file,
          "\t.pushsection .bss." MODULE ",\"awG\",%%nobits," MODULE ",comdat\n"
          "\t.balign 8\n.Lpapiinstr_filter:\n\t.zero %zu\n\t.popsection\n"
          "\t.pushsection .text." MODULE ",\"axG\",%%progbits," MODULE ",comdat\n"
          "\t.balign 4\n%s.Lpapiinstr_attach:\n\t%s\n%s\t.popsection\n"
          "\t.pushsection .data." MODULE ",\"awG\",%%progbits," MODULE ",comdat\n"
          "\t.balign 8\n\t.weak " MODULE "\n\t.hidden " MODULE "\n" MODULE ":\n"
          "\t.quad 0, .Lpapiinstr_attach, .Lpapiinstr_idle, .Lpapiinstr_idle, .Lpapiinstr_idle\n"
          "\t.popsection\n"
          "\t.pushsection .note.papiinstr,\"a\",%%note\n"
          "\t.balign 4\n\t.long %zu, 0, 1\n\t.asciz \"" PI_SIMULATION_NOTE "\"\n\t.balign 4\n"
          "\t.popsection\n",
          sizeof(pi_filter), uses_intel_syntax() ? "\t.att_syntax\n" : "", idle_code,
          uses_intel_syntax() ? "\t.intel_syntax noprefix\n" : "", sizeof PI_SIMULATION_NOTE);
}

/* The kernel starts the stack at any multiple of 16 bytes. With this in main's frame, every frame
 * below falls on the lines in the same way in each run. */
tree aligned_local() {
  tree local = create_tmp_var(char_type_node);
  SET_DECL_ALIGN(local, PI_GRANULE * BITS_PER_UNIT);
  DECL_USER_ALIGN(local) = TREE_ADDRESSABLE(local) = 1;
  return build_fold_addr_expr(local);
}

std::string text_of(uint32_t id, const std::string &outcome, const std::string &place) {
  return formatted(branch_text, PI_WANTS_BRANCHES, outcome.c_str(), offsetof(pi_simulation, branch),
                   place.c_str(), std::to_string(id).c_str());
}

} // namespace

bool is_main(tree function) {
  return DECL_NAME(function) && MAIN_NAME_P(DECL_NAME(function)) && TREE_PUBLIC(function);
}

tree simulation_address() {
  tree module = build_decl(UNKNOWN_LOCATION, VAR_DECL, get_identifier(MODULE), uint64_type_node);
  SET_DECL_ASSEMBLER_NAME(module, DECL_NAME(module));
  TREE_PUBLIC(module) = DECL_EXTERNAL(module) = DECL_ARTIFICIAL(module) = TREE_ADDRESSABLE(module) =
      1;
  DECL_VISIBILITY(module) = VISIBILITY_HIDDEN;
  DECL_VISIBILITY_SPECIFIED(module) = 1;
  declare_weak(module);
  varpool_node::get_create(module);
  return address_of(module);
}

feeder::feeder()
    : filter(create_tmp_reg(ptr_type_node)), clock(create_tmp_reg(uint64_type_node)),
      first(gimple_build_nop()) {
  define_simulation();
  insert_at_entry(first);
}

void feeder::finish(const probe_code &ours) const {
  hand_clock_on(clock, volatile_word_at(filter, offsetof(pi_filter, clock)), ours);
  gimple_seq code = nullptr;
  gcall *attach = call_of(&code, offsetof(pi_simulation, attach), filter,
                          {is_main(cfun->decl) ? aligned_local() : null_pointer_node});
  if (is_main(cfun->decl)) {
    insert_before(first, code);
    return;
  }
  mark_as_rare(attach);
  gimple_seq fetch = nullptr;
  tree found = computed_by(&fetch, ptr_type_node, formatted(fetch_text, 0));
  gimple_seq_add_stmt(&fetch, gimple_build_assign(filter, found));
  insert_before(first, fetch);
  branch_before(first, compare_with_zero(EQ_EXPR, found), profile_probability::very_unlikely(),
                code);
}

gimple *feeder::access(tree address, const pi_access &record, const std::string &place) const {
  const std::string words =
      formatted(two_words_text, record.size, record.loads | unsigned(record.stores) << 16);
  return instructions(formatted(access_text, PI_GRANULE - record.size,
                                offsetof(pi_simulation, access), place.c_str(), words.c_str()),
                      {{"=r", clock}}, {{"0", clock}, {"r", address}, {"r", filter}});
}

gimple *feeder::branch(uint32_t id, bool outcome, const std::string &place) const {
  return instructions(text_of(id, formatted(outcome_text, outcome), place), {}, {{"r", clock}});
}

bool feeder::can_repeat(const gcond *branch) {
  tree type = TREE_TYPE(gimple_cond_lhs(branch));
  return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && TYPE_PRECISION(type) <= 64 &&
         comparison_of(branch) < std::size(comparisons);
}

gimple_seq feeder::branch(uint32_t id, const gcond *test, const std::string &place) const {
  tree given = TREE_TYPE(gimple_cond_lhs(test));
  const bool is_unsigned = TYPE_UNSIGNED(given);
  tree type = build_nonstandard_integer_type(
      TYPE_PRECISION(given) <= narrowest_comparison ? narrowest_comparison : 64, is_unsigned);
  gimple_seq code = nullptr;
  tree left = converted(&code, type, gimple_cond_lhs(test));
  tree right = converted(&code, type, gimple_cond_rhs(test));
  const bool is_immediate = TREE_CODE(right) == INTEGER_CST &&
                            int_cst_value(right) >= least_immediate &&
                            int_cst_value(right) <= most_immediate;
  const std::string other =
      is_immediate ? formatted(immediate_text, int_cst_value(right)) : register_text;
  const std::string text = text_of(
      id, formatted(comparison_text, other.c_str(), conditions[is_unsigned][comparison_of(test)]),
      place);
  gimple_seq_add_stmt(
      &code, is_immediate ? instructions(text, {}, {{"r", clock}, {"r", left}})
                          : instructions(text, {}, {{"r", clock}, {"r", left}, {"r", right}}));
  return code;
}

gimple_seq feeder::operation(pi_operation what, tree a, tree b, tree n, const std::string &place) {
  gimple_seq code = nullptr;
  tree where = computed_by(&code, ptr_type_node, formatted(address_text, place.c_str()));
  call_of(&code, offsetof(pi_simulation, describe), NULL_TREE,
          {where, word(what), converted(&code, uint64_type_node, a),
           converted(&code, uint64_type_node, b), converted(&code, uint64_type_node, n)});
  return code;
}

} // namespace papiinstr
