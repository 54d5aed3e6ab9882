#include "runtime/record/sites.h"

#include "runtime/base/check.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/base/modules.h"
#include "runtime/base/options.h"
#include "common/filter/filter.h"

#include <setjmp.h>
#include <string.h>

enum {
  MOST_REGIONS = 1000000
};

/* Ties a symbol's call sites to its bodies, so that a call with probes on both sides counts once.
 */
struct symbol {
  struct pi_named named;
  struct pi_site *callers;
  struct body *bodies;
};

struct body {
  struct body *next;
  const struct pi_site *site;
};

struct pi_sites pi_sites = {.regions = PI_EMPTY_TABLE};

static jmp_buf out_of_memory;

static void give_up(void) {
  pi_warn_out_of_memory();
  longjmp(out_of_memory, 1);
}

static struct pi_arena arena = {.exhausted = give_up};
static struct pi_table symbols = PI_EMPTY_TABLE, functions = PI_EMPTY_TABLE;
static struct pi_unit_record *unloaded;
static size_t counted_units, site_count;
static struct pi_filter *filter;
static volatile bool adding; /* for a child that is forked just then */

void pi_sites_start(void) {
  if (!pi_options.filter)
    return;
  if (setjmp(out_of_memory))
    return;
  struct pi_filter *rules = pi_filter_new(&arena, PI_PROFILE_FUNCTION);
  struct pi_filter_error error;
  if (pi_filter_add_file(rules, pi_options.filter, &error))
    filter = rules;
  else if (error.line)
    pi_warn("PAPIINSTR_FILTER is ignored: %s:%u: %s", pi_options.filter, error.line, error.cause);
  else
    pi_warn("PAPIINSTR_FILTER is ignored: %s: %s", pi_options.filter, error.cause);
}

/* Whatever was compiled in was chosen once already, so no rule's default leaves it out again. */
static bool filtered_out(const struct pi_site_description *site) {
  struct pi_filter_subject subject = {.name = site->name,
                                      .symbol = site->symbol,
                                      .signature = site->signature,
                                      .file = site->file,
                                      .declaration = site->declaration};
  return filter && !pi_filter_decide(filter, &subject).selected;
}

static struct symbol *symbol_named(const char *text) {
  return pi_table_get_named(&symbols, &arena, &symbols, text, sizeof(struct symbol));
}

static struct pi_function *function_of(struct symbol *symbol, const struct pi_site *site) {
  struct pi_function *function =
      pi_table_get_named(&functions, &arena, symbol, site->description.file, sizeof *function);
  if (!function->description)
    function->description = &site->description;
  return function;
}

static bool can_reach(const struct pi_site *caller, const struct pi_site *body) {
  return body->description.linkage == PI_LINKAGE_PUBLIC ||
         caller->unit->module == body->unit->module;
}

/* A library starts before those that call it. So a body that comes after its caller, from another
 * module, may be a mere namesake that dlopen brought in. */
static bool is_namesake(const char *symbol, const struct pi_site *caller,
                        const struct pi_site *body) {
  return caller->unit->module != body->unit->module &&
         pi_defined_elsewhere(symbol, body->unit->loaded);
}

static void switch_off(const struct pi_site *site) {
  if (!pi_is_gated(site))
    __atomic_store_n(&site->slot->why_off, site->filtered ? PI_FILTERED : PI_CALLEE_COUNTS,
                     __ATOMIC_RELAXED);
  __atomic_store_n(&site->slot->hash, 0, __ATOMIC_RELAXED);
}

static bool is_overridden(const struct symbol *symbol, const struct pi_unit *unit) {
  for (const struct pi_weak_symbol *weak = unit->weak_symbols; weak && weak->symbol; weak++)
    if (weak->bound != weak->own && strcmp(weak->symbol, symbol->named.text) == 0)
      return true;
  return false;
}

static void add_body(struct symbol *symbol, const struct pi_site *site) {
  if (is_overridden(symbol, site->unit->loaded))
    return;
  struct body *body = PI_NEW(&arena, struct body, 1);
  *body = (struct body){symbol->bodies, site};
  symbol->bodies = body;
  for (struct pi_site *caller = symbol->callers; caller; caller = caller->next_caller) {
    if (caller->off || !can_reach(caller, site) || is_namesake(symbol->named.text, caller, site))
      continue;
    caller->off = true;
    if (caller->slot)
      switch_off(caller);
  }
}

static void add_aliases(const struct pi_site *site) {
  if (!*site->description.aliases)
    return;
  char *rest = pi_arena_string(&arena, site->description.aliases);
  for (char *alias; (alias = strsep(&rest, " "));)
    add_body(symbol_named(alias), site);
}

static void add_caller(struct symbol *symbol, struct pi_site *site) {
  /* One function, however many files declare it. */
  site->function = symbol->callers ? symbol->callers->function : function_of(symbol, site);
  site->next_caller = symbol->callers;
  symbol->callers = site;
  for (const struct body *body = symbol->bodies; body && !site->off; body = body->next)
    site->off = can_reach(site, body->site);
}

static void add_site(struct pi_site *site) {
  const struct pi_site_description *description = &site->description;
  PI_CHECK(pi_holds_lock());
  struct symbol *symbol = symbol_named(description->symbol);
  site->hash = pi_scramble(++site_count);
  site->off = site->filtered = filtered_out(description);
  if (!(description->profile & PI_COUNT_ONLY))
    site->timed_pieces = description->profile & (PI_PROFILE_NODE | PI_PROFILE_PATH);
  site->pieces = site->timed_pieces | (description->profile & PI_HAS_VALUE);
  if (description->kind == PI_SITE_CALL)
    add_caller(symbol, site);
  else
    site->function = function_of(symbol, site);
  site->function->profiles |= description->profile;
  site->older = pi_sites.newest;
  pi_sites.newest = site;
  /* With a graph profile of inline counters alone, a body does not count its calls. */
  bool counts_calls = (description->profile & PI_PROFILE_FUNCTION) || site->timed_pieces;
  if (description->kind == PI_SITE_BODY && description->linkage != PI_LINKAGE_LOCAL &&
      counts_calls) {
    add_body(symbol, site);
    add_aliases(site);
  }
}

static size_t next_counters_index(void) {
  if (counted_units < PI_MOST_COUNTED_UNITS)
    return ++counted_units;
  pi_warn("more than %d units have inline counters; threads share those of the rest, and may lose "
          "counts there",
          PI_MOST_COUNTED_UNITS);
  return 0;
}

static struct pi_unit_record *new_record(struct pi_unit *unit) {
  struct pi_unit_record *record = PI_NEW(&arena, struct pi_unit_record, 1);
  *record = (struct pi_unit_record){
      .next = pi_sites.units,
      .loaded = unit,
      .module = unit->module,
      .description = pi_arena_copy(&arena, unit->description, unit->description_size),
      .description_size = unit->description_size,
      .site_count = unit->slot_count,
      .counter_count = unit->counter_count,
      .sites = PI_NEW(&arena, struct pi_site, unit->slot_count),
      .counters_index = unit->counter_count ? next_counters_index() : 0,
  };
  const unsigned char *next = record->description;
  struct pi_site_description description = {0};
  for (size_t i = 0; i < record->site_count; i++) {
    struct pi_site *site = &record->sites[i];
    next = pi_site_decode(next, &description);
    site->description = description;
    site->unit = record;
    add_site(site);
    record->measured |=
        site->timed_pieces ||
        (description.profile & (PI_PROFILE_FUNCTION | PI_COUNT_ONLY)) == PI_PROFILE_FUNCTION;
    record->valued |= pi_is_valued(site);
    record->timed_pieces |= 1U << site->timed_pieces;
  }
  __atomic_store_n(&pi_sites.units, record, __ATOMIC_RELEASE); /* a writer reads it unlocked */
  return record;
}

/* A library that is loaded again and again goes on with its first record. */
static struct pi_unit_record *take_unloaded(struct pi_unit *unit) {
  for (struct pi_unit_record **link = &unloaded; *link; link = &(*link)->next_unloaded) {
    struct pi_unit_record *record = *link;
    if (record->description_size == unit->description_size &&
        record->counter_count == unit->counter_count &&
        (!unit->description_size ||
         memcmp(record->description, unit->description, unit->description_size) == 0)) {
      *link = record->next_unloaded;
      record->loaded = unit;
      record->module = unit->module;
      return record;
    }
  }
  return NULL;
}

struct pi_unit_record *pi_sites_load(struct pi_unit *unit) {
  if (setjmp(out_of_memory))
    return NULL;
  adding = true;
  struct pi_unit_record *record = take_unloaded(unit);
  if (!record)
    record = new_record(unit);
  adding = false;
  return record;
}

void pi_sites_connect(struct pi_unit_record *record) {
  for (size_t i = 0; i < record->site_count; i++) {
    struct pi_site *site = &record->sites[i];
    site->slot = &record->loaded->slots[i];
    site->slot->record = site;
    if (site->off)
      switch_off(site);
    else
      __atomic_store_n(&site->slot->hash, site->hash, __ATOMIC_RELEASE);
  }
}

void pi_sites_unload(struct pi_unit *unit) {
  struct pi_unit_record *record = unit->record;
  for (size_t i = 0; i < record->site_count; i++) {
    __atomic_fetch_add(&record->sites[i].unmeasured_calls, unit->slots[i].unmeasured_calls,
                       __ATOMIC_RELAXED);
    record->sites[i].slot = NULL;
  }
  record->loaded = NULL;
  record->next_unloaded = unloaded;
  unloaded = record;
}

static struct pi_site *region_site(const char *name) {
  struct pi_region *region = pi_table_find_named(&pi_sites.regions, &pi_sites, name);
  if (region && region->site)
    return region->site;
  name = pi_arena_string(&arena, name);
  struct pi_site site = {.description = {
                             .kind = PI_SITE_REGION,
                             .profile = PI_PROFILE_FUNCTION,
                             .name = name,
                             .symbol = name,
                             .signature = "",
                             .declaration = "",
                             .aliases = "",
                             .file = "",
                             .call_file = "",
                             .value_type = "",
                         }};
  struct pi_site *added = pi_arena_copy(&arena, &site, sizeof site);
  add_site(added);
  region = pi_table_get_named(&pi_sites.regions, &arena, &pi_sites, name, sizeof *region);
  region->site = added;
  return added;
}

struct pi_site *pi_sites_region(const char *name) {
  if (setjmp(out_of_memory))
    return NULL;
  bool fits = pi_sites.regions.count < MOST_REGIONS ||
              pi_table_find_named(&pi_sites.regions, &pi_sites, name);
  if (!fits)
    pi_warn("more than %d region names; the rest are summed as [other regions]", MOST_REGIONS);
  adding = true;
  struct pi_site *site = region_site(fits ? name : "[other regions]");
  adding = false;
  return site;
}

static const char *marked_as_forked(const char *name) {
  static const char mark[] = " [forked]";
  char *marked = pi_arena_alloc(&arena, strlen(name) + sizeof mark);
  stpcpy(stpcpy(marked, name), mark);
  return marked;
}

static void add_forked(struct pi_site *site) {
  struct pi_site *forked = PI_NEW(&arena, struct pi_site, 1);
  const struct pi_site_description *function = site->function->description;
  struct pi_site_description *description = &forked->description;
  *description = site->description;
  description->name = marked_as_forked(function->name);
  description->symbol = marked_as_forked(function->symbol);
  description->file = function->file;
  description->profile = PI_PROFILE_FUNCTION;
  forked->hash = pi_scramble(++site_count);
  forked->function = function_of(symbol_named(description->symbol), forked);
  forked->off = site->off;
  site->forked = forked->forked = forked;
}

const struct pi_site *pi_sites_forked(const struct pi_site *site) {
  PI_CHECK(pi_holds_lock());
  if (setjmp(out_of_memory))
    return site;
  adding = true;
  if (!site->forked)
    add_forked((struct pi_site *)site);
  adding = false;
  return site->forked;
}

void pi_report_pointer_calls(void) {
  for (const struct pi_site *site = pi_sites.newest; site; site = site->older)
    if ((site->description.profile & PI_ADDRESS_TAKEN) && !site->off)
      pi_warn("the address of '%s' is taken and its definition has no probes; calls through it are "
              "not measured",
              site->description.name);
}

static bool is_first_misuse(const struct pi_site *region) {
  return pi_first_time(&((struct pi_site *)region)->misuse_reported);
}

void pi_report_unopened_region(const struct pi_site *region) {
  if (is_first_misuse(region))
    pi_warn("region \"%s\" was ended where it is not open; that end is ignored",
            region->description.name);
}

/* One that was open at a fork is the parent's to end. */
void pi_report_open_region(const struct pi_site *region) {
  if (region->forked != region && is_first_misuse(region))
    pi_warn("region \"%s\" was not ended; it is closed with the call, region or thread that it "
            "began in",
            region->description.name);
}

uint64_t pi_site_unmeasured_calls(const struct pi_site *site) {
  return __atomic_load_n(&site->unmeasured_calls, __ATOMIC_RELAXED) +
         (site->slot ? __atomic_load_n(&site->slot->unmeasured_calls, __ATOMIC_RELAXED) : 0);
}

/* Another thread of the parent may have been adding a site. Every step of that leaves the records
 * usable, but not the arena or the tables' cells. */
static void mend(void) {
  arena = (struct pi_arena){.exhausted = give_up};
  if (setjmp(out_of_memory))
    return;
  pi_table_mend(&symbols, &arena);
  pi_table_mend(&functions, &arena);
  pi_table_mend(&pi_sites.regions, &arena);
}

/* It writes only where it must, so that the pages stay shared with the parent. */
void pi_sites_restart(void) {
  if (adding)
    mend();
  adding = false;
  for (struct pi_site *site = pi_sites.newest; site; site = site->older) {
    if (!pi_site_unmeasured_calls(site))
      continue;
    site->unmeasured_calls = 0;
    if (site->slot)
      site->slot->unmeasured_calls = 0;
  }
}
