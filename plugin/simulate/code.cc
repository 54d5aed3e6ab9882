#include "plugin/simulate/code.h"

#include "plugin/machine.h"
#include "plugin/rare_calls.h"
#include "plugin/trees.h"

namespace papiinstr {
namespace {

#define MODULE PI_SIMULATION_SYMBOL

/* The texts are printf formats for templates of asm statements, so each % is doubled twice. */
#ifdef I386_OPTS_H

constexpr const char *scratch[] = {"r11", "cc"};
constexpr char idle_code[] = "endbr64\n\tlea .Lpapiinstr_filter(%rip), %rax\n"
                             ".Lpapiinstr_idle:\n\tendbr64\n\tret";
constexpr char in_our_dialect[] = "{|.att_syntax\n\t}%s{|\n\t.intel_syntax noprefix}";
constexpr char fetch_text[] =
    "mov " MODULE "(%%%%rip), %%%%%%V0\n\ttest %%%%%%V0, %%%%%%V0\n\tjz 1f\n\t"
    "mov %%%%fs:(%%%%%%V0), %%%%%%V0\n1:";
constexpr char field_text[] = "mov " MODULE "+%zu(%%%%rip), %%%%%%V0";
constexpr char address_text[] = "lea %s(%%%%rip), %%%%%%V0";

/* What is rare goes to the end of the section. The function has calls, so it keeps nothing below
 * the stack pointer, which the call here would overwrite. */
#define RARELY(jump, setup)                                                                        \
  jump " 2f\n1:\n\t.subsection 1\n2:\t" setup "call *" MODULE "+%zu(%%%%rip)\n\t.byte 0xe9\n\t"    \
       ".long 1b - . - 4, %s - ., %u, %u\n\t.subsection 0"
constexpr char access_text[] =
    "mov %%%%%%V1, %%%%r11\n\tand $%d, %%%%r11d\n\tmov (%%%%%%V0,%%%%r11), %%%%r11\n\t"
    "add %%%%%%V1, %%%%r11\n\tcmp $%u, %%%%r11\n\t" RARELY("ja", "mov %%%%%%V1, %%%%r11\n\t");
constexpr char run_text[] = "cmpb $0, %d(%%%%%%V0)\n\t" RARELY("jne", "");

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

/* GCC takes each line for four bytes. */
#define RARELY(skip, setup)                                                                        \
  skip " 1f\n\t" setup "adrp x17, " MODULE "\n\tldr x17, [x17, :lo12:" MODULE                      \
       "+%zu]\n\tblr x17\n\t"                                                                      \
       "b 1f\n\t.word %s - .\n\t.word %u\n\t.word %u\n1:"
constexpr char access_text[] = "and x16, %%1, %d\n\tldr x16, [%%0, x16]\n\tadd x16, x16, %%1\n\t"
                               "cmp x16, %u\n\t" RARELY("b.ls", "mov x16, %%1\n\t");
constexpr char run_text[] = "ldrb w16, [%%0, %d]\n\t" RARELY("cbz w16,", "");

#endif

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
          "\t.balign 8\n.Lpapiinstr_filter:\n\t.zero %d\n\t.popsection\n"
          "\t.pushsection .text." MODULE ",\"axG\",%%progbits," MODULE ",comdat\n"
          "\t.balign 4\n%s.Lpapiinstr_attach:\n\t%s\n%s\t.popsection\n"
          "\t.pushsection .data." MODULE ",\"awG\",%%progbits," MODULE ",comdat\n"
          "\t.balign 8\n\t.weak " MODULE "\n\t.hidden " MODULE "\n" MODULE ":\n"
          "\t.quad 0, .Lpapiinstr_attach, .Lpapiinstr_idle, .Lpapiinstr_idle, .Lpapiinstr_idle\n"
          "\t.popsection\n"
          "\t.pushsection .note.papiinstr,\"a\",%%note\n"
          "\t.balign 4\n\t.long %zu, 0, 1\n\t.asciz \"" PI_SIMULATION_NOTE "\"\n\t.balign 4\n"
          "\t.popsection\n",
          PI_FILTER_SIZE, uses_intel_syntax() ? "\t.att_syntax\n" : "", idle_code,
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

} // namespace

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

feeder::feeder() : filter(create_tmp_reg(ptr_type_node)), first(gimple_build_nop()) {
  define_simulation();
  insert_at_entry(first);
  gimple_seq code = nullptr;
  const bool is_main =
      DECL_NAME(cfun->decl) && MAIN_NAME_P(DECL_NAME(cfun->decl)) && TREE_PUBLIC(cfun->decl);
  gcall *attach = call_of(&code, offsetof(pi_simulation, attach), filter,
                          {is_main ? aligned_local() : null_pointer_node});
  if (is_main) {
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

gimple *feeder::access(tree address, unsigned size, const std::string &place) const {
  return instructions(formatted(access_text, PI_FILTER_MASK, PI_GRANULE - size,
                                offsetof(pi_simulation, access), place.c_str(), size, 0U),
                      {}, {{"r", filter}, {"r", address}});
}

gimple *feeder::run(const pi_run &figures, const std::string &place) const {
  const auto both = [](unsigned low, unsigned high) { return low | high << 16; };
  return instructions(formatted(run_text, PI_WANTS_RUNS, offsetof(pi_simulation, run),
                                place.c_str(), both(figures.loads, figures.stores),
                                both(figures.id, figures.if_true)),
                      {}, {{"r", filter}});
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
