#include "plugin/graph/blocks.h"

namespace papiinstr {
namespace {

/* Bounds the search, which could otherwise circle in an empty loop. */
constexpr int most_empty_blocks = 16;

bool is_empty(basic_block block) {
  if (block->index < NUM_FIXED_BLOCKS || !single_succ_p(block) || bb_has_abnormal_pred(block))
    return false;
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
    if (is_code(gsi_stmt(at)))
      return false;
  return true;
}

bool falls_through(basic_block block) {
  if (block->index < NUM_FIXED_BLOCKS || !single_succ_p(block) ||
      !(single_succ_edge(block)->flags & EDGE_FALLTHRU))
    return false;
  gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
  return !last || !stmt_ends_bb_p(last);
}

} // namespace

bool is_code(const gimple *statement) {
  const enum gimple_code code = gimple_code(statement);
  return code != GIMPLE_LABEL && code != GIMPLE_DEBUG && code != GIMPLE_PREDICT &&
         code != GIMPLE_NOP && !gimple_clobber_p(statement) &&
         !gimple_call_internal_p(statement, IFN_ASAN_MARK);
}

bool only_forwards(basic_block block) {
  int passed = 0;
  for (; passed < most_empty_blocks && is_empty(block); passed++)
    block = single_succ(block);
  return passed > 0 && passed < most_empty_blocks;
}

bool continues_predecessor(basic_block block) {
  do {
    if (!single_pred_p(block))
      return false;
    block = single_pred(block);
  } while (only_forwards(block));
  return falls_through(block);
}

basic_block continuation_of(basic_block block) {
  if (!falls_through(block))
    return nullptr;
  do {
    block = single_succ(block);
    if (!single_pred_p(block))
      return nullptr;
  } while (only_forwards(block));
  return block;
}

} // namespace papiinstr
