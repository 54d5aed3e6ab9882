/* A request handler with five ways through it, each with its own cost. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum {
  PAGE = 4096,
  RECORDS = 4096,
  FIELDS = 4,
  SWEEPS = 8,
  INDEX_PAGES = 4,
  JOURNAL_PAGES = 2,
  REQUESTS = 20,
};

/* An update stores to the same fields of the same records in every variant. Only the distance
 * between records and the order of the two inner loops differ. */
#if defined VARIANT_fewest
#define RECORD_SIZE (FIELDS * sizeof(long))
#define FIELD_BY_FIELD false
#elif defined VARIANT_most
#define RECORD_SIZE PAGE
#define FIELD_BY_FIELD true
#else
#define RECORD_SIZE 256
#define FIELD_BY_FIELD false
#endif

/* Volatile, so that the compiler keeps each access and their order. */
struct store {
  volatile char index[INDEX_PAGES][PAGE];
  volatile char journal[JOURNAL_PAGES][PAGE];
  volatile long records[RECORDS][RECORD_SIZE / sizeof(long)];
};

enum kind {
  PING,
  LOOKUP,
  UPDATE,
};

static long func(struct store *store, enum kind kind, bool logged) {
  long accesses = 0;
  if (kind == PING)
    return accesses;
  if (kind == UPDATE) {
    for (int sweep = 0; sweep < SWEEPS; sweep++)
      for (int i = 0; i < (FIELD_BY_FIELD ? FIELDS : RECORDS); i++)
        for (int j = 0; j < (FIELD_BY_FIELD ? RECORDS : FIELDS); j++, accesses++)
          store->records[FIELD_BY_FIELD ? j : i][FIELD_BY_FIELD ? i : j] = sweep;
  } else {
    for (int page = 0; page < INDEX_PAGES; page++, accesses++)
      store->index[page][0] = 1;
  }
  if (logged)
    for (int page = 0; page < JOURNAL_PAGES; page++, accesses++)
      store->journal[page][0] = 1;
  return accesses;
}

/* Each request gets new memory, so it takes one page fault for each page that it touches. */
static long serve(enum kind kind, bool logged) {
  struct store *store =
      mmap(NULL, sizeof *store, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (store == MAP_FAILED)
    return -1;
  madvise(store, sizeof *store, MADV_NOHUGEPAGE);
  const long accesses = func(store, kind, logged);
  munmap(store, sizeof *store);
  return accesses;
}

int main(int argc, char **argv) {
  if (argc != 2 || (strcmp(argv[1], "updates") != 0 && strcmp(argv[1], "lookups") != 0)) {
    fprintf(stderr, "usage: %s updates|lookups\n", argv[0]);
    return 2;
  }
  const enum kind usual = strcmp(argv[1], "updates") == 0 ? UPDATE : LOOKUP;
  const enum kind unusual = usual == UPDATE ? LOOKUP : UPDATE;
  long total = 0;
  for (int i = 0; i < REQUESTS; i++) {
    const long accesses = serve(i < 14 ? usual : i < 18 ? unusual : PING, i % 4 == 3);
    if (accesses < 0) {
      perror("mmap");
      return 1;
    }
    total += accesses;
  }
  printf("%d requests made %ld accesses\n", REQUESTS, total);
  return 0;
}
