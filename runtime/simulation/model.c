#include "runtime/simulation/model.h"

#include "runtime/simulation/layout.h"

enum {
  PAGE = 1 << PI_MODEL_PAGE_BITS,
  MISSES_BETWEEN_UPDATES = 4096,
};

struct pi_model_needs pi_model_needs;
_Thread_local struct pi_model *pi_model;

PI_INLINE uint64_t bit_in_page(const struct pi_page_entries *page, uintptr_t granule) {
  return UINT64_C(1) << (granule - page->start) % PAGE / PI_GRANULE;
}

PI_INLINE struct pi_entry_owners *owners_of(struct pi_model *model,
                                            const struct pi_filter_entry *entry) {
  return &model->owners[entry - model->filter.entries];
}

PI_INLINE uint64_t later(uint64_t one, uint64_t other, uint64_t now) {
  return now - one < now - other ? one : other;
}

PI_INLINE struct pi_page_entries *entries_of(struct pi_model *model, const struct pi_way *page) {
  return &model->pages[page - model->caches[PI_TLB].ways];
}

/* These two hand the time in an entry back to its page or its line, before the entry is emptied. */
PI_INLINE void leave_page(struct pi_model *model, const struct pi_filter_entry *entry,
                          uint64_t now) {
  uint32_t number = owners_of(model, entry)->page;
  struct pi_way *page = &model->caches[PI_TLB].ways[number];
  page->used = later(page->used, entry->used, now);
  model->pages[number].granules &= ~bit_in_page(&model->pages[number], entry->granule);
}

PI_INLINE void leave_line(struct pi_model *model, const struct pi_filter_entry *entry) {
  uint32_t number = owners_of(model, entry)->line;
  model->spare_entries[number].used = entry->used;
  model->l1[number].entry = &model->spare_entries[number];
}

static __attribute__((noinline)) void empty_entry(struct pi_model *model,
                                                  struct pi_filter_entry *entry) {
  if (pi_model_needs.tlb)
    leave_page(model, entry, model->filter.clock);
  if (pi_model_needs.cache_levels)
    leave_line(model, entry);
  entry->granule = 0;
}

void pi_model_clear_filter(struct pi_model *model) {
  for (size_t i = 0; i < PI_FILTER_ENTRIES; i++)
    if (model->filter.entries[i].granule)
      empty_entry(model, &model->filter.entries[i]);
}

PI_INLINE struct pi_filter_entry *
first_entry(struct pi_model *model, const struct pi_page_entries *page, uint64_t granules) {
  return pi_entry_of(model, page->start + (uint64_t)__builtin_ctzll(granules) * PI_GRANULE);
}

/* A page's own time may be behind that of its entries, which matters only if it seems oldest. */
PI_INLINE struct pi_way *oldest_page(struct pi_model *model, struct pi_way *set, uint64_t number,
                                     uint64_t now) {
  for (;;) {
    struct pi_way *page = pi_cache_oldest(&model->caches[PI_TLB], set, number, now);
    const struct pi_page_entries *entries = entries_of(model, page);
    uint64_t known = page->used;
    for (uint64_t left = entries->granules; left; left &= left - 1)
      page->used = later(page->used, first_entry(model, entries, left)->used, now);
    if (page->used == known)
      return page;
  }
}

static __attribute__((noinline)) struct pi_way *replace_page(struct pi_model *model,
                                                             struct pi_way *set, uintptr_t address,
                                                             uint64_t steady, uint64_t now) {
  struct pi_way *page = oldest_page(model, set, steady / PAGE, now);
  struct pi_page_entries *entries = entries_of(model, page);
  for (uint64_t left = entries->granules; left; left &= left - 1) {
    struct pi_filter_entry *entry = first_entry(model, entries, left);
    if (pi_model_needs.cache_levels)
      leave_line(model, entry);
    entry->granule = 0;
  }
  *entries = (struct pi_page_entries){address - steady % PAGE, 0};
  page->block = steady / PAGE;
  return page;
}

PI_INLINE void use_page(struct pi_model *model, struct pi_code_place *place, uintptr_t address,
                        uint64_t steady, uint64_t now) {
  const struct pi_cache *tlb = &model->caches[PI_TLB];
  struct pi_way *set = tlb->ways + pi_cache_set(tlb, steady / PAGE);
  struct pi_way *page = pi_cache_find(tlb, set, steady / PAGE);
  if (PI_UNLIKELY(!page)) {
    page = replace_page(model, set, address, steady, now);
    pi_model_count(model, place, pi_misses(PI_TLB, PI_ANY_CAUSE));
  }
  page->used = now;
  owners_of(model, pi_entry_of(model, address))->page = (uint32_t)(page - tlb->ways);
  if (pi_model_needs.filters)
    entries_of(model, page)->granules |= UINT64_C(1) << steady % PAGE / PI_GRANULE;
}

/* A level sees only what missed the one before it. */
PI_INLINE void follow_miss(struct pi_model *model, struct pi_code_place *place, uint64_t line,
                           bool with_causes, bool full_cache_hit) {
  bool is_first = with_causes && pi_see_line(model->seen, line);
  uint64_t now = ++model->misses;
#pragma GCC unroll 3
  for (enum pi_level level = PI_L1; level <= PI_L3; level++) {
    pi_model_count(model, place, pi_misses(level, PI_ANY_CAUSE));
    if (with_causes && pi_model_needs.causes[level])
      pi_model_count(model, place,
                     pi_misses(level, is_first         ? PI_FIRST_TOUCH
                                      : full_cache_hit ? PI_CONFLICT
                                                       : PI_CAPACITY));
    if (level == PI_L3 || level + 1 == pi_model_needs.cache_levels)
      break;
    full_cache_hit = with_causes && pi_model_needs.causes[level + 1] &&
                     pi_full_cache_use(&model->full[level + 1], line);
    if (pi_cache_use(&model->caches[level + 1], line, now))
      break;
  }
  if (PI_UNLIKELY(now % MISSES_BETWEEN_UPDATES == 0))
    pi_unseen_update(&model->results->unseen);
}

static __attribute__((noinline)) void
follow_causes(struct pi_model *model, struct pi_code_place *place, uint64_t line, bool hit) {
  bool full_cache_hit =
      pi_model_needs.causes[PI_L1] && pi_full_cache_use(&model->full[PI_L1], line);
  if (!hit)
    follow_miss(model, place, line, true, full_cache_hit);
}

/* The way that has the line, or else the oldest. */
PI_INLINE struct pi_l1_way *way_for(struct pi_l1_way *set, uint64_t width, uint64_t line,
                                    uint64_t now, bool *hit) {
  struct pi_oldest even = {0, 0}, odd = {0, 0}; /* two searches, which can run side by side */
#pragma GCC unroll 12
  for (uint64_t way = 0; way < width; way++) {
    if (PI_UNLIKELY(*hit = set[way].line == line))
      return &set[way];
    if (way % 2)
      odd = pi_older(odd, now - set[way].entry->used, way);
    else
      even = pi_older(even, now - set[way].entry->used, way);
  }
  return &set[pi_older(even, odd.age, odd.way).way];
}

/* For a granule, or a smaller line, that the filter does not have. `usual_width` is a constant:
 * L1's in a model of the usual kind, or 0 for code that suits any. */
PI_INLINE void use(struct pi_model *model, struct pi_code_place *place, uintptr_t address,
                   uint64_t now, uint64_t usual_width) {
  const struct pi_model_needs *needs = &pi_model_needs;
  bool filters = usual_width || needs->filters, hit = false;
  struct pi_filter_entry *entry = pi_entry_of(model, address);
  if (PI_UNLIKELY(entry->granule))
    empty_entry(model, entry);
  uint64_t steady = pi_steady_address(address);
  if (needs->tlb)
    use_page(model, place, address, steady, now);
  *entry = (struct pi_filter_entry){filters ? address ^ needs->disguise : 0, now};
  if (!usual_width && !needs->cache_levels)
    return;
  const struct pi_cache *cache = &model->caches[PI_L1];
  uint64_t line = steady >> (usual_width ? PI_GRANULE_BITS : needs->line_bits);
  uint64_t set = usual_width ? (line & cache->set_mask) * usual_width : pi_cache_set(cache, line);
  struct pi_l1_way *way =
      way_for(model->l1 + set, usual_width ? usual_width : cache->width, line, now, &hit);
  struct pi_filter_entry *before = way->entry;
  if (needs->tlb && before->granule)
    leave_page(model, before, now);
  before->granule = 0;
  *way = (struct pi_l1_way){line, filters ? entry : before};
  owners_of(model, entry)->line = (uint32_t)(way - model->l1);
  if (!filters)
    before->used = now;
  if (!usual_width && needs->any_causes)
    follow_causes(model, place, line, hit);
  else if (!PI_UNLIKELY(hit))
    follow_miss(model, place, line, false, false);
}

#define USE(name, usual_width)                                                                     \
  static void name(struct pi_model *model, struct pi_code_place *place, uintptr_t address,         \
                   uint64_t now) {                                                                 \
    use(model, place, address, now, usual_width);                                                  \
  }

USE(use_8_ways, 8)
USE(use_12_ways, 12)
USE(use_any, 0)

void pi_model_choose_code(void) {
  struct pi_model_needs *needs = &pi_model_needs;
  uint64_t width = needs->geometry.levels[PI_L1].ways;
  uint64_t sets = pi_geometry_entries(&needs->geometry, PI_L1) / width;
  bool is_usual = needs->cache_levels && !needs->any_causes && needs->geometry.line == PI_GRANULE &&
                  !(sets & (sets - 1));
  needs->use = is_usual && width == 8    ? use_8_ways
               : is_usual && width == 12 ? use_12_ways
                                         : use_any;
}
