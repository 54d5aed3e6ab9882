/* Small builders of trees and statements. */
#ifndef PAPIINSTR_PLUGIN_TREES_H
#define PAPIINSTR_PLUGIN_TREES_H

#include "plugin/gcc.h"

namespace papiinstr {

/* A uint64_t constant. */
tree word(uint64_t value);
/* The `type` at `offset` bytes from `address`. It aliases as a uint64_t. */
tree word_at(tree address, size_t offset, tree type);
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

/* These give `code` the location of the place where it goes. */
void insert_at_entry(gimple_seq code);
void insert_before(gimple *statement, gimple_seq code);
/* Where `statement` goes on normally; nowhere if it does not. */
void insert_after(gimple *statement, gimple_seq code);

/* A block that holds `code` and has no edges yet, outside every loop. */
basic_block new_block(basic_block after, gimple_seq code);

} // namespace papiinstr

#endif
