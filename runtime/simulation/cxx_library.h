/* What the compiled part of libstdc++ touches, for the members of std::string and the steps through
 * a std::map that programs call most. Its ABI fixes the layouts. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_CXX_LIBRARY_H
#define PAPIINSTR_RUNTIME_SIMULATION_CXX_LIBRARY_H

#include "runtime/simulation/toucher.h"

struct pi_tree_node;
struct pi_string;

/* Before an iterator moves on, or back. */
void pi_step_in_tree(struct pi_toucher to, const struct pi_tree_node *node, bool backwards);

/* Around a member that may give the string a new block. It has then copied `size` bytes from
 * `source` to the end. With no source or size, it has written what the string has gained. */
void pi_string_may_grow(struct pi_toucher to, const struct pi_string *string);
void pi_string_grown(struct pi_toucher to, const struct pi_string *string, const char *source,
                     uint64_t size);
void pi_string_assigned(struct pi_toucher to, const struct pi_string *string,
                        const struct pi_string *source);
void pi_string_ends(struct pi_toucher to, const struct pi_string *string);

#endif
