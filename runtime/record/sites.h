/* What was compiled in: units, their sites, and the functions that the sites stand for. Records
 * are copies and are never freed, so they outlive a library that is unloaded. Everything here
 * needs the lock. */
#ifndef PAPIINSTR_RUNTIME_RECORD_SITES_H
#define PAPIINSTR_RUNTIME_RECORD_SITES_H

#include "common/abi.h"
#include "common/description.h"
#include "common/profile.h"
#include "runtime/base/table.h"

/* One row of functions.csv. Several sites can share it: call sites, and the copies of an inline
 * function in different units. */
struct pi_function {
  struct pi_named by_file;
  const struct pi_site_description *description;
  unsigned profiles; /* the pi_profile bits that any of its sites has */
};

struct pi_site {
  uint64_t hash; /* never 0 */
  /* PI_PROFILE_NODE and PI_PROFILE_PATH, where the runtime measures them. */
  unsigned timed_pieces;
  unsigned pieces; /* those, and PI_HAS_VALUE: its calls need a pi_graph_call if any is set */
  bool off;        /* by PAPIINSTR_FILTER, or a call site whose callee counts for itself */
  bool filtered;   /* the first of those */
  /* Its gate has been closed at some time, so only its inline counter has all its calls. Set
   * without the lock. */
  bool has_untimed_calls;
  /* How many more calls than the fewest to time before its gate may close again. Likewise. */
  uint16_t doubt;
  bool misuse_reported; /* regions only; set without the lock */
  struct pi_function *function;
  struct pi_unit_record *unit; /* null for a region */
  struct pi_site *next_caller; /* other call sites of the same symbol */
  struct pi_site *older;
  struct pi_site *forked;    /* `f [forked]`, once it is needed; that site's is itself */
  struct pi_slot *slot;      /* null for a region, and while its unit is not loaded */
  uint64_t unmeasured_calls; /* besides the slot's; added to atomically */
  struct pi_site_description description;
};

struct pi_unit_record {
  struct pi_unit_record *next, *next_unloaded;
  struct pi_unit *loaded; /* null after it was unloaded */
  const void *module;
  const unsigned char *description;
  size_t description_size, site_count, counter_count;
  struct pi_site *sites;
  size_t counters_index; /* in each thread's table of counters; 0 if it has none */
  unsigned timed_pieces; /* the union over its sites, as bits 1 << site->timed_pieces */
  bool valued;           /* it has a site that pi_is_valued */
  bool measured;         /* it has a site that reads the clock */
};

struct pi_region {
  struct pi_named named;
  struct pi_site *site;
};

struct pi_sites {
  struct pi_unit_record *units;
  struct pi_table regions; /* of struct pi_region, owned by pi_sites */
  struct pi_site *newest;
};

PI_SHARED struct pi_sites pi_sites;

enum {
  PI_MOST_COUNTED_UNITS = 32767
};

/* Reads PAPIINSTR_FILTER. */
void pi_sites_start(void);
/* Null if memory ran out. The unit's sites stay off until pi_sites_connect. */
struct pi_unit_record *pi_sites_load(struct pi_unit *unit);
void pi_sites_connect(struct pi_unit_record *record);
void pi_sites_unload(struct pi_unit *unit);
/* Null if memory ran out. */
struct pi_site *pi_sites_region(const char *name);

/* The site for the rest of a call that was open when the process was forked. */
const struct pi_site *pi_sites_forked(const struct pi_site *site);

/* Warns of each function whose calls through a pointer are lost. Only at the end have all bodies
 * had their chance to load. */
void pi_report_pointer_calls(void);

/* These two need no lock. Each region's misuse is reported once. */
void pi_report_unopened_region(const struct pi_site *region);
void pi_report_open_region(const struct pi_site *region);

/* In the slot of a site whose hash is 0. */
enum pi_why_off {
  PI_GATE_IS_CLOSED, /* for whatever reason; or the unit is not connected yet */
  PI_CALLEE_COUNTS,
  PI_FILTERED,
};

/* Whether its calls pass the gate of measure=auto. */
PI_INLINE bool pi_is_gated(const struct pi_site *site) {
  return site->description.profile & PI_MEASURE_AUTO;
}

/* Whether its probes are enter_valued and leave_valued, unless it has timed pieces. */
PI_INLINE bool pi_is_valued(const struct pi_site *site) {
  return site->description.profile & (PI_HAS_ITEMS | PI_HAS_VALUE);
}

/* Sampling passes such a site by: its probes count more than its calls. */
PI_INLINE bool pi_measures_every_call(const struct pi_site *site) {
  return site->timed_pieces || pi_is_valued(site);
}

/* Null if the site is off. */
PI_INLINE const struct pi_site *pi_slot_site(const struct pi_slot *slot) {
  return __atomic_load_n(&slot->hash, __ATOMIC_ACQUIRE) ? slot->record : NULL;
}

PI_INLINE void pi_add_unmeasured_call(const struct pi_site *site) {
  __atomic_fetch_add(&((struct pi_site *)site)->unmeasured_calls, 1, __ATOMIC_RELAXED);
}

uint64_t pi_site_unmeasured_calls(const struct pi_site *site);
/* In a forked child: the parent reports what was counted so far. */
void pi_sites_restart(void);

#endif
