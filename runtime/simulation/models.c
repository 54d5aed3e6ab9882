#include "runtime/simulation/models.h"

#include "common/arena.h"
#include "runtime/base/check.h"
#include "runtime/base/lock.h"
#include "runtime/simulation/allocator.h"
#include "runtime/simulation/layout.h"

#include <sys/mman.h>

enum {
  FEWEST_HINTS = 1024,
  /* A model takes a multiple of this, so that the events which are chosen do not change the sets
   * that the program's later mappings fall in. */
  LARGEST_WAY = 2 << 20,
};

struct known_model {
  struct known_model *next, *next_free;
  struct pi_model *model;
  struct pi_model_results *results;
};

static struct pi_arena arena;
static struct known_model *known, *free_models;
static _Thread_local struct known_model *own;

static void note_needs(uint32_t wanted) {
  struct pi_model_needs *needs = &pi_model_needs;
  for (enum pi_level level = PI_L1; level <= PI_L3; level++) {
    uint32_t causes = wanted >> pi_misses(level, PI_ANY_CAUSE) & ((1U << PI_CAUSES) - 1);
    needs->cache_levels = causes ? level + 1 : needs->cache_levels;
    needs->any_causes |= needs->causes[level] = causes >> 1;
  }
  needs->tlb = wanted >> pi_misses(PI_TLB, PI_ANY_CAUSE) & 1;
  needs->predictor = wanted >> PI_MISPREDICTIONS & 1;
  needs->branches = needs->predictor || wanted >> PI_BRANCHES & 1;
  needs->disguise = wanted & (1U << PI_LOADS | 1U << PI_STORES) ? UINT64_C(1) << 55 : 0;
  needs->line_bits = (unsigned)__builtin_ctzll(needs->geometry.line);
  needs->step = needs->geometry.line < PI_GRANULE ? needs->geometry.line : PI_GRANULE;
  needs->filters = !needs->causes[PI_L1] && needs->geometry.line >= PI_GRANULE;
  unsigned others = (unsigned)__builtin_popcount(wanted);
  for (enum pi_simulated counter = 0; counter < PI_SIMULATED_COUNT; counter++)
    needs->column_of[counter] = (unsigned char)(wanted >> counter & 1 ? needs->columns++ : others);
  needs->columns++;
}

/* With no memory, only adds up how much is needed. */
struct carver {
  char *memory;
  size_t size;
};

static void *carve(struct carver *from, size_t size) {
  size_t at = from->size;
  from->size += (size + PI_GRANULE - 1) / PI_GRANULE * PI_GRANULE;
  return from->memory ? from->memory + at : NULL;
}

static void lay_out_level(struct pi_model *model, struct carver *from, enum pi_level level) {
  uint64_t entries = pi_geometry_entries(&pi_model_needs.geometry, level);
  uint64_t width = pi_model_needs.geometry.levels[level].ways, sets = entries / width;
  struct pi_cache *cache = &model->caches[level];
  *cache = (struct pi_cache){.sets = sets,
                             .reciprocal = UINT64_MAX / sets,
                             .width = width,
                             .set_mask = sets & (sets - 1) ? 0 : sets - 1};
  if (level == PI_L1) {
    model->l1 = carve(from, entries * sizeof *model->l1);
    model->spare_entries = carve(from, entries * sizeof *model->spare_entries);
    for (uint64_t way = 0; model->l1 && way < entries; way++)
      model->l1[way].entry = &model->spare_entries[way];
  } else {
    cache->ways = carve(from, entries * sizeof *cache->ways);
    cache->hint_mask =
        UINT64_MAX >> __builtin_clzll(entries < FEWEST_HINTS ? FEWEST_HINTS : entries);
    cache->hints = carve(from, cache->hint_mask + 1);
  }
  if (level == PI_TLB)
    model->pages = carve(from, entries * sizeof *model->pages);
  void *full = pi_model_needs.causes[level] ? carve(from, pi_full_cache_size(entries)) : NULL;
  if (full)
    model->full[level] = pi_full_cache_at(full, entries);
}

/* Returns the size. `memory` is zeros, or null. */
static size_t lay_out(void *memory) {
  const struct pi_model_needs *needs = &pi_model_needs;
  static struct pi_model unused;
  struct carver from = {memory, 0};
  struct pi_model *model = memory ? memory : &unused;
  carve(&from, sizeof *model);
  for (enum pi_level level = 0; level < PI_LEVELS; level++)
    if (level == PI_TLB ? needs->tlb : level < needs->cache_levels)
      lay_out_level(model, &from, level);
  model->allocator = carve(&from, sizeof *model->allocator);
  model->predictor = carve(&from, (size_t)needs->predictor << PI_PREDICTOR_BITS);
  model->seen = carve(&from, needs->any_causes ? sizeof *model->seen : 0);
  model->filter.clock = PI_TICKS_OF_ACCESS | (needs->branches ? PI_WANTS_BRANCHES : 0);
  return (from.size + LARGEST_WAY - 1) / LARGEST_WAY * LARGEST_WAY;
}

bool pi_models_start(const struct pi_geometry *geometry, uint32_t wanted) {
  pi_model_needs.geometry = *geometry;
  note_needs(wanted);
  pi_model_choose_code();
  if (!pi_places_start())
    return false;
  pi_layout_start();
  pi_unseen_add_module(&known);
  return true;
}

static struct known_model *new_model(void) {
  size_t results_size = sizeof(struct pi_model_results) +
                        (size_t)PI_MOST_PLACES * pi_model_needs.columns * sizeof(uint64_t);
  struct known_model *made = PI_NEW(&arena, struct known_model, 1);
  if (!made || !(made->model = pi_reserve_zeros(lay_out(NULL))) ||
      !(made->results = pi_reserve_zeros(results_size)))
    return NULL;
  madvise(made->results, results_size, MADV_WIPEONFORK);
  made->next = known;
  return known = made;
}

struct pi_model *pi_model_get(void) {
  PI_CHECK(pi_holds_lock());
  if (pi_model)
    return pi_model;
  if ((own = free_models))
    free_models = own->next_free;
  else if (!(own = new_model()))
    return NULL;
  lay_out(own->model);
  own->model->results = own->results;
  pi_unseen_open(&own->results->unseen);
  return pi_model = own->model;
}

/* A fiber that began here may still read the filter, so the memory stays mapped. */
void pi_model_retire(void) {
  PI_CHECK(pi_holds_lock());
  if (!pi_model)
    return;
  pi_model = NULL;
  pi_unseen_close(&own->results->unseen);
  if (madvise(own->model, lay_out(NULL), MADV_DONTNEED) != 0)
    return;
  own->model->results = own->results;
  own->next_free = free_models;
  free_models = own;
}

void pi_models_visit(void (*visit)(const struct pi_model *model, void *context), void *context) {
  for (const struct known_model *each = known; each; each = each->next)
    visit(each->model, context);
}
