#include "runtime/simulation/places.h"

#include <sys/mman.h>

enum {
  TEXT_SIZE = 128 << 20
};

static struct {
  struct pi_known_place known[PI_MOST_PLACES];
  char text[TEXT_SIZE];
} * all;

static uint64_t numbers_taken = PI_OTHER_PLACES + 1, text_taken;

void *pi_reserve_zeros(size_t size) {
  void *memory =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    return NULL;
  madvise(memory, size, MADV_NOHUGEPAGE);
  return memory;
}

bool pi_places_start(void) {
  if ((all = pi_reserve_zeros(sizeof *all)))
    all->known[PI_OTHER_PLACES] =
        (struct pi_known_place){"[other lines]", "[other lines]", "", "", 0};
  return all != NULL;
}

/* Copies the string at *text and moves past it. Null if there is no room. */
static const char *keep(const char **text) {
  uint64_t size = 1;
  while ((*text)[size - 1])
    size++;
  uint64_t at = __atomic_fetch_add(&text_taken, size, __ATOMIC_RELAXED);
  for (uint64_t i = 0; at + size <= TEXT_SIZE && i < size; i++)
    all->text[at + i] = (*text)[i];
  *text += size;
  return at + size <= TEXT_SIZE ? all->text + at : NULL;
}

/* Two threads may give one place a number each. Their rows are joined by their text. */
uint32_t pi_number_place(struct pi_code_place *place) {
  uint64_t number = __atomic_fetch_add(&numbers_taken, 1, __ATOMIC_RELAXED);
  if (number < PI_MOST_PLACES) {
    struct pi_known_place *known = &all->known[number];
    const char *text = (const char *)&place->function + place->function;
    known->function = keep(&text);
    known->symbol = keep(&text);
    known->file = keep(&text);
    text = (const char *)&place->source_file + place->source_file;
    known->source_file = keep(&text);
    known->line = place->line;
  }
  if (number >= PI_MOST_PLACES || !all->known[number].source_file)
    number = PI_OTHER_PLACES;
  __atomic_store_n(&place->id, (uint32_t)number, __ATOMIC_RELEASE);
  return (uint32_t)number;
}

uint32_t pi_places_end(void) {
  uint64_t end = __atomic_load_n(&numbers_taken, __ATOMIC_RELAXED);
  return end < PI_MOST_PLACES ? (uint32_t)end : PI_MOST_PLACES;
}

const struct pi_known_place *pi_known_place(uint32_t number) {
  return &all->known[number];
}
