/* What is recorded for a function: set by plugin arguments and by `@` lines in a filter. */
#ifndef PAPIINSTR_COMMON_PROFILE_H
#define PAPIINSTR_COMMON_PROFILE_H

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
  /* In a loop's description: the counter after its calls_counter has its rounds. */
  PI_COUNTS_ROUNDS = 1 << 10,
  /* In a description: the site stores pi_token.items, or pi_token.value. */
  PI_HAS_ITEMS = 1 << 11,
  PI_HAS_VALUE = 1 << 12,
  /* These bits are loop-depth, or 0 for the default. */
  PI_ONE_LOOP_LEVEL = 1 << 24,
  PI_LOOP_DEPTH = 127 * PI_ONE_LOOP_LEVEL,
  PI_DEFAULT_LOOP_DEPTH = 2,
};

#endif
