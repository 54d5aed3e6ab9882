/* A thread at one moment: its readings, its open calls, and where its tables ended.
 *
 * While the program goes on, a thread that is making calls makes its own cut at its next probe and
 * waits for nobody. The writer makes that of any other, which it holds for just so long. A cut
 * takes time for each open call, and none for the tables, which are copied afterwards; see
 * saving.h. */
#ifndef PAPIINSTR_RUNTIME_RECORD_CUT_H
#define PAPIINSTR_RUNTIME_RECORD_CUT_H

#include "runtime/record/saving.h"

struct pi_cut {
  struct pi_saving saving; /* has no table for a thread that stays held */
  bool is_taken;           /* somebody has begun to make it */
  bool is_in_probe;        /* the thread was stopped there, so its last call may be missing */
  bool is_idle_worker;     /* of OpenMP, between two regions; see starters.h */
  bool is_abandoned;       /* only its counts hold; see claim.h */
  const struct pi_frame *top;
  struct pi_entry *newest[PI_ENTRY_KINDS];
  uint32_t lost_terms, unread_terms; /* by the thread; and by the readings below */
  uint64_t now[PI_MAX_WIDTH], waits[PI_WAITS];
  uint64_t overhead, overhead_wait_ns, switched_off_calls;
};

/* For a thread that is held, and stays so while the cut is used. */
void pi_cut_held_thread(struct pi_cut *cut, struct pi_thread *thread);

/* These are for the writer, in this order, with the lock lent. The first gives null, and the second
 * false, if memory ran out. After the second the thread runs at its full speed again. */
struct pi_cut *pi_cut_running_thread(struct pi_thread *thread, bool restarts_slowest);
bool pi_cut_complete(struct pi_cut *cut);
/* Ends and frees the cut that is in use, if there is one. */
void pi_cut_free(void);

/* An entry of the thread's, from cut->newest on, as it was then. */
void *pi_as_cut(struct pi_cut *cut, enum pi_entry_kind kind, struct pi_entry *entry);

/* For a thread that has just claimed itself, and is being copied. */
void pi_cut_and_save_top(struct pi_thread *thread);

#endif
