/* Sorting without qsort, which calls malloc. */
#ifndef PAPIINSTR_RUNTIME_BASE_SORT_H
#define PAPIINSTR_RUNTIME_BASE_SORT_H

#include "runtime/base/table.h"

typedef bool pi_comes_first(const void *one, const void *other);

/* The table's entries, oldest first unless `comes_first` says otherwise. It may be null. */
void **pi_sorted_entries(const struct pi_table *table, struct pi_arena *arena,
                         pi_comes_first *comes_first);

#endif
