/* What is recorded for a function: set by plugin arguments and by `@` lines in a filter. */
#ifndef PAPIINSTR_COMMON_PROFILE_H
#define PAPIINSTR_COMMON_PROFILE_H

#include <stdint.h>

enum pi_profile {
  PI_PROFILE_FUNCTION = 1 << 0,
  PI_PROFILE_NODE = 1 << 1,
  PI_PROFILE_EDGE = 1 << 2,
  PI_PROFILE_PATH = 1 << 3,
  PI_PROFILE_GRAPH = PI_PROFILE_NODE | PI_PROFILE_EDGE | PI_PROFILE_PATH,
  PI_COLLAPSE_LOOPS = 1 << 4,
  PI_COUNT_ONLY = 1 << 5,
  /* At most one of these two; with neither, the rule that picks the function decides. A description
   * has only PI_MEASURE_AUTO, and then the site's calls pass the gate in common/abi.h. */
  PI_MEASURE_AUTO = 1 << 6,
  PI_MEASURE_EVERY = 1 << 7,
  PI_MEASURE = PI_MEASURE_AUTO | PI_MEASURE_EVERY,
  /* Alone, in the description of a call site with no probes: the source takes the address there. */
  PI_ADDRESS_TAKEN = 1 << 8,
  PI_PROFILE_LOOP = 1 << 9,
  /* In a description: the counter after its calls_counter has its items, such as a loop's rounds.
   */
  PI_COUNTS_ROUNDS = 1 << 10,
  /* In a description: the site stores pi_token.items, or pi_token.value. */
  PI_HAS_ITEMS = 1 << 11,
  PI_HAS_VALUE = 1 << 12,
  /* In a description: a rule picked the function by its name. */
  PI_NAMED = 1 << 13,
  /* These bits are loop-depth, or 0 for the default. */
  PI_ONE_LOOP_LEVEL = 1 << 24,
  PI_LOOP_DEPTH = 127 * PI_ONE_LOOP_LEVEL,
  PI_DEFAULT_LOOP_DEPTH = 2,
};

/* What items= or by= names. */
enum pi_operand {
  PI_OPERAND_NONE,
  PI_OPERAND_RETURN,
  PI_OPERAND_NONNULL, /* 1 unless the result is null or 0 */
  PI_OPERAND_THIS,
  /* To these two the argument's position is added. */
  PI_OPERAND_ARGUMENT = 1 << 6,
  PI_OPERAND_OUTPUT = 1 << 7, /* what it points to when the call returns */
  PI_MOST_ARGUMENTS = PI_OPERAND_ARGUMENT - 1,
  PI_OPERAND_MASK = 0xff,
};

/* A profile in the lower half. The upper, which no description has, holds two operands, and
 * whether one that does not fit a function is left out in silence. */
typedef uint64_t pi_settings;
#define PI_ITEMS_UNIT (UINT64_C(1) << 32)
#define PI_BY_UNIT (UINT64_C(1) << 40)
#define PI_SKIP_MISFIT (UINT64_C(1) << 48)

#endif
