/* A test and its rare call of a hook, as one asm statement. The call is made from a stub at the end
 * of the section, through a routine that saves the integer registers. GCC thus sees no new blocks
 * and no call: it compiles in half the time, and a leaf function stays one.
 *
 * Only x86-64 has them. Where there can be none, the same is written as a branch and a call. */
#ifndef PAPIINSTR_PLUGIN_DETOURS_H
#define PAPIINSTR_PLUGIN_DETOURS_H

#include "plugin/trees.h"

namespace papiinstr {

/* Parts of an asm's template, whose operand %0 is its first output, and which names the hook's
 * address in memory with its last input. */
struct detour_text {
  const char *test;      /* ends in a conditional jump, less its target */
  const char *arguments; /* puts the first in %r11 and any second in %r10 */
  const char *result;    /* takes it from %r11; `1b` is the way back */
};

/* Belongs to the function that is current when it is made, and knows the statements it has then. */
class detours {
public:
  detours();

  /* A detour changes every floating-point and vector register, even when it is not taken, so it
   * does not suit a place where they hold values. */
  bool suit(const gimple *place) const;
  /* For places that will get probes: what comes before one is also done before it. */
  void keep_work_before(const std::vector<gimple *> &places) const;
  void put_before(gimple *place, const detour_text &text, std::initializer_list<operand> outputs,
                  std::initializer_list<operand> inputs) const;

private:
  std::vector<int> floating_values; /* live before each statement, by its uid; empty if none suit */
  std::vector<const char *> clobbers;
};

} // namespace papiinstr

#endif
