#include "runtime/simulation/model.h"

#include "runtime/simulation/layout.h"

enum {
  ENTRY_WORDS = PI_GRANULE / sizeof(uint64_t),
  MISSES_BETWEEN_UPDATES = 4096,
};

struct pi_model_needs pi_model_needs;
_Thread_local struct pi_model *pi_model;

PI_INLINE void count(struct pi_model *model, struct pi_code_place *place,
                     enum pi_simulated counter) {
  model->counts[counter]++;
  model->results->lines[(uint64_t)pi_place_number(place) * pi_model_needs.columns +
                        pi_model_needs.column_of[counter]]++;
}

PI_INLINE void forget(struct pi_model *model, uint64_t entries) {
  for (; entries; entries &= entries - 1)
    model->filter[(size_t)__builtin_ctzll(entries) * ENTRY_WORDS] = 0;
}

void pi_model_clear_filter(struct pi_model *model) {
  forget(model, UINT64_MAX);
}

/* A level sees only what missed the one before it. */
static __attribute__((noinline)) void follow_miss(struct pi_model *model,
                                                  struct pi_code_place *place, uint64_t line,
                                                  bool full_cache_hit) {
  bool is_first = pi_model_needs.any_causes && pi_see_line(model->seen, line);
  for (enum pi_level level = PI_L1;;) {
    count(model, place, pi_misses(level, PI_ANY_CAUSE));
    if (pi_model_needs.causes[level])
      count(model, place,
            pi_misses(level, is_first         ? PI_FIRST_TOUCH
                             : full_cache_hit ? PI_CONFLICT
                                              : PI_CAPACITY));
    if (++level == pi_model_needs.cache_levels)
      break;
    const struct pi_cache *cache = &model->caches[level];
    full_cache_hit = pi_model_needs.causes[level] && pi_full_cache_use(&model->full[level], line);
    if (pi_cache_use(cache, pi_cache_set(cache, line), line) != PI_MISS)
      break;
  }
  if (++model->until_update % MISSES_BETWEEN_UPDATES == 0)
    pi_unseen_update(&model->results->unseen);
}

PI_INLINE void use_page(struct pi_model *model, struct pi_code_place *place, uint64_t page,
                        unsigned entry) {
  uint64_t set = pi_cache_set(&model->caches[PI_TLB], page);
  enum pi_lookup found = pi_cache_use(&model->caches[PI_TLB], set, page);
  model->tlb_entries[model->tlb_set_of_entry[entry]] &= ~(UINT64_C(1) << entry);
  if (found != PI_MOST_RECENT) {
    forget(model, model->tlb_entries[set]);
    model->tlb_entries[set] = 0;
  }
  model->tlb_entries[set] |= UINT64_C(1) << entry;
  model->tlb_set_of_entry[entry] = (uint32_t)set;
  if (found == PI_MISS)
    count(model, place, pi_misses(PI_TLB, PI_ANY_CAUSE));
}

PI_INLINE void use_line(struct pi_model *model, struct pi_code_place *place, uint64_t line,
                        unsigned entry) {
  uint64_t set = pi_cache_set(&model->caches[PI_L1], line), bit = UINT64_C(1) << entry;
  enum pi_lookup found = pi_cache_use(&model->caches[PI_L1], set, line);
  uint64_t entries = model->l1_entries[set];
  if (found != PI_MOST_RECENT)
    forget(model, entries & ~bit);
  model->l1_entries[set] = found == PI_MOST_RECENT ? entries | bit : bit;
  bool full_cache_hit =
      PI_UNLIKELY(pi_model_needs.causes[PI_L1]) && pi_full_cache_use(&model->full[PI_L1], line);
  if (found == PI_MISS)
    follow_miss(model, place, line, full_cache_hit);
}

PI_INLINE void touch(struct pi_model *model, struct pi_code_place *place, uintptr_t address,
                     uint64_t size) {
  uint64_t step =
      pi_model_needs.line_bits < 6 ? UINT64_C(1) << pi_model_needs.line_bits : PI_GRANULE;
  uintptr_t last = (address + size - 1) & -step;
  for (uintptr_t at = address & -step;; at += step) {
    uint64_t steady = pi_steady_address(at);
    unsigned entry = at / PI_GRANULE % PI_FILTER_ENTRIES;
    if (pi_model_needs.tlb)
      use_page(model, place, steady >> PI_MODEL_PAGE_BITS, entry);
    if (pi_model_needs.cache_levels)
      use_line(model, place, steady >> pi_model_needs.line_bits, entry);
    model->filter[(size_t)entry * ENTRY_WORDS] = pi_model_needs.filters ? -at : 0;
    if (!PI_UNLIKELY(at != last))
      return;
  }
}

void pi_model_touch(struct pi_model *model, struct pi_code_place *place, uintptr_t address,
                    uint64_t size) {
  if (size)
    touch(model, place, address, size);
}

static struct pi_code_place *place_at(const int32_t *distance) {
  return (struct pi_code_place *)((uintptr_t)distance + (uintptr_t)(intptr_t)*distance);
}

static __attribute__((used)) void on_access(const struct pi_access *access, uintptr_t address) {
  struct pi_model *model = pi_model;
  if (!pi_model_enter(model))
    return;
  touch(model, place_at(&access->place), address, access->size);
  pi_model_leave(model);
}

/* gshare: a two-bit counter, chosen by the branch and the outcomes of the last few. */
PI_INLINE void predict(struct pi_model *model, const struct pi_run *branch, bool outcome) {
  unsigned char *counter =
      &model->predictor[(branch->id ^ model->history << (PI_PREDICTOR_BITS - PI_HISTORY_BITS)) %
                        (1 << PI_PREDICTOR_BITS)];
  unsigned state = *counter;
  *counter = (unsigned char)(state + (outcome & (state < 3)) - (!outcome & (state > 0)));
  model->history = model->history << 1 | outcome;
  if (outcome != state >> 1)
    count(model, place_at(&branch->place), PI_MISPREDICTIONS);
}

/* A branch's outcome shows in the run that comes next. */
static __attribute__((used)) void on_run(const struct pi_run *run) {
  struct pi_model *model = pi_model;
  if (!pi_model_enter(model))
    return;
  model->counts[PI_LOADS] += run->loads;
  model->counts[PI_STORES] += run->stores;
  model->counts[PI_BRANCHES] += run->if_true != 0;
  const struct pi_run *branch = model->branch;
  model->branch = run->if_true && pi_model_needs.predictor ? run : NULL;
  if (branch)
    predict(model, branch, run->id == branch->if_true);
  pi_model_leave(model);
}

/* Each passes on the address after the jump that it returns to, and the caller's scratch register.
 */
// clang-format off
#if defined(__x86_64__)
#define ENTRY_BODY(work)                                                                           \
  "endbr64\n"                                                                                      \
  ".irp r,ax,cx,dx,si,di,8,9,10\n push %r\\r\n .endr\n"                                            \
  "mov 64(%rsp), %rdi\n add $5, %rdi\n mov %r11, %rsi\n call " work "\n"                           \
  ".irp r,10,9,8,di,si,dx,cx,ax\n pop %r\\r\n .endr\n ret\n"
#else
#define PAIRS(operation)                                                                           \
  operation " x2, x3, [sp, 16]\n" operation " x4, x5, [sp, 32]\n" operation " x6, x7, [sp, 48]\n"  \
  operation " x8, x9, [sp, 64]\n" operation " x10, x11, [sp, 80]\n"                                \
  operation " x12, x13, [sp, 96]\n" operation " x14, x15, [sp, 112]\n"                             \
  operation " x18, x30, [sp, 128]\n"
#define ENTRY_BODY(work)                                                                           \
  "hint 34\n stp x0, x1, [sp, -144]!\n" PAIRS("stp")                                               \
  "add x0, x30, 4\n mov x1, x16\n bl " work "\n"                                                   \
  PAIRS("ldp") "ldp x0, x1, [sp], 144\n ret\n"
#endif

#define ENTRY(name, work)                                                                          \
  __asm__(".pushsection .text\n .balign 64\n .globl " name "\n .hidden " name "\n"                 \
          ".type " name ", %function\n" name ":\n" ENTRY_BODY(work)                                \
          ".size " name ", . - " name "\n .popsection")
// clang-format on

ENTRY("pi_access_entry", "on_access");
ENTRY("pi_run_entry", "on_run");
