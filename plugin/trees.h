/* Small builders of trees and statements. */
#ifndef PAPIINSTR_PLUGIN_TREES_H
#define PAPIINSTR_PLUGIN_TREES_H

#include "plugin/gcc.h"

namespace papiinstr {

/* A uint64_t constant. */
tree word(uint64_t value);
/* The `type` at `offset` bytes from `address`. It aliases as a uint64_t. */
tree word_at(tree address, size_t offset, tree type);
tree volatile_word_at(tree address, size_t offset);
/* The address of a variable or function, as a `void *`. */
tree address_of(tree decl);
tree function_type(tree result, std::initializer_list<tree> arguments);

/* A variable private to the unit. One of type `uint64_t[]` can be used before its size is known. */
tree declare_variable(const char *name, tree type);
tree declare_words(const char *name);
/* A null `value` is all zeros. */
void define_variable(tree variable, tree value);
void define_words(tree variable, uint64_t count);

/* A register of the current function that is assigned once, close to its uses. */
tree temporary(tree type);
tree volatile_local(tree type);

/* These append a statement to `code` unless it folds away, and return its result. */
tree load(gimple_seq *code, tree source);
tree compute(gimple_seq *code, tree_code operation, tree left, tree right);
tree converted(gimple_seq *code, tree type, tree value);
/* Calls a built-in that takes nothing and returns an address, under a `name` of our own: Fortran
 * lacks it, and the name tells our calls from the program's, even in the link-time compiler. */
tree call_builtin(gimple_seq *code, const char *name, built_in_function builtin);

/* Where the function is defined, or else declared. */
location_t location_of(tree function);

/* An operand of an asm. */
struct operand {
  const char *constraint;
  tree value;
};
/* A volatile asm that touches none of the program's memory. */
gasm *assembly(const char *text, std::initializer_list<operand> outputs,
               std::initializer_list<operand> inputs,
               const std::vector<const char *> &clobbers = {});
/* An empty asm that GCC moves no load or store across. */
gasm *memory_barrier();

/* In the order of the source. */
std::vector<cgraph_node *> functions_with_bodies();

/* Of the current function. `visit` may insert statements before the one it is given. */
void for_each_statement(const std::function<void(gimple *)> &visit);
std::vector<gcall *> calls_in_current_function();
std::vector<gimple *> returns_of_current_function();

/* These give `code` the location of the place where it goes. */
void insert_at_entry(gimple_seq code);
void insert_before(gimple *statement, gimple_seq code);
/* Where `statement` goes on normally; nowhere if it does not. */
void insert_after(gimple *statement, gimple_seq code);

void remove_statement(gimple *statement);

gcond *compare_with_zero(tree_code comparison, tree value);
/* Puts `if (test) taken else otherwise` before `statement`, and returns the block of `taken`. */
basic_block branch_before(gimple *statement, gcond *test, profile_probability chance,
                          gimple_seq taken, gimple_seq otherwise = nullptr);

/* A block that holds `code` and has no edges yet, outside every loop. */
basic_block new_block(basic_block after, gimple_seq code);

} // namespace papiinstr

#endif
