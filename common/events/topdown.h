/* Intel's topdown events. From Ice Lake on, the P-cores keep them as fractions of one counter of
 * issue slots. Only the kernel can turn those into counts, in a group that the slots lead. */
#ifndef PAPIINSTR_COMMON_EVENTS_TOPDOWN_H
#define PAPIINSTR_COMMON_EVENTS_TOPDOWN_H

#include "common/events/plan.h"

bool pi_is_topdown_slots(const struct pi_term *term);
bool pi_is_topdown_fraction(const struct pi_term *term);
/* The slots, in the modes in which the fraction is counted. */
struct pi_term pi_topdown_slots_of(const struct pi_term *fraction);

#endif
