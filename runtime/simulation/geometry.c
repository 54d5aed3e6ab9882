#include "runtime/simulation/geometry.h"

#include "runtime/base/open.h"

#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

enum {
  SHORTEST_LINE = 8,
  LONGEST_LINE = 1 << PI_MODEL_PAGE_BITS,
  MOST_ENTRIES = 1 << 26,
  MOST_CACHES_OF_A_CPU = 8,
  /* With one set, nearly every access would have to go to the model. */
  WAYS_FOR_FULL_TLB = 4,
};

static const char *const names[PI_LEVELS] = {"L1", "L2", "L3", "TLB"};
static const char separators[] = ",; \t\r\n", blanks[] = " \t";

static char upper(char letter) {
  return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

static bool skip(const char **text, const char *word) {
  const char *at = *text + strspn(*text, blanks);
  for (; *word; word++, at++)
    if (upper(*at) != *word)
      return false;
  *text = at;
  return true;
}

static bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

/* Such as 512, 32K or 1.25MiB. 0 if there is none. */
static uint64_t take_amount(const char **text) {
  uint64_t amount = 0, divisor = 1;
  for (*text += strspn(*text, blanks); is_digit(**text); ++*text)
    amount = amount > UINT32_MAX ? amount : amount * 10 + (uint64_t)(**text - '0');
  if (**text == '.')
    for (++*text; is_digit(**text) && divisor <= UINT32_MAX && amount <= UINT32_MAX;
         ++*text, divisor *= 10)
      amount = amount * 10 + (uint64_t)(**text - '0');
  unsigned shift = skip(text, "K") ? 10 : skip(text, "M") ? 20 : skip(text, "G") ? 30 : 0;
  if (!skip(text, "IB"))
    skip(text, "B");
  return amount > UINT32_MAX ? UINT64_MAX : (amount << shift) / divisor;
}

static uint64_t cache_fact(unsigned index, const char *name, char *first_letter) {
  char path[96], text[32];
  snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%u/%s", index, name);
  pi_read_small_file(path, text, sizeof text);
  *first_letter = text[0];
  return take_amount(&(const char *){text});
}

static void read_tlb(struct pi_geometry *geometry) {
  uint64_t entries = 0, ways = 0;
#if defined(__x86_64__)
  unsigned a, b, c, d, last = 0;
  if (__get_cpuid(0x80000005, &a, &b, &c, &d)) { /* AMD's */
    entries = b >> 16 & 0xff;
    ways = b >> 24;
  }
  for (unsigned i = 0; !entries && i <= last && __get_cpuid_count(0x18, i, &a, &b, &c, &d); i++) {
    last = i ? last : a; /* Intel's: a first-level one for data or loads, with pages of 4 KiB */
    if (((d & 0x1f) == 1 || (d & 0x1f) == 4) && (d >> 5 & 7) == 1 && (b & 1)) {
      ways = b >> 16;
      entries = ways * c;
    }
  }
#endif
  if (ways >= entries)
    ways = WAYS_FOR_FULL_TLB;
  if (entries && ways && entries % ways == 0) {
    geometry->levels[PI_TLB].size = entries;
    geometry->levels[PI_TLB].ways = ways;
  }
}

struct pi_geometry pi_geometry_of_cpu(void) {
  struct pi_geometry geometry = {{{32 << 10, 8}, {1 << 20, 16}, {32 << 20, 16}, {64, 4}}, 64};
  for (unsigned index = 0; index < MOST_CACHES_OF_A_CPU; index++) {
    char type, unused;
    uint64_t level = cache_fact(index, "level", &unused) - 1;
    if (level > PI_L3)
      break;
    cache_fact(index, "type", &type);
    uint64_t size = cache_fact(index, "size", &unused);
    uint64_t ways = cache_fact(index, "ways_of_associativity", &unused);
    uint64_t line = cache_fact(index, "coherency_line_size", &unused);
    if (type == 'I' || !size || !ways || !line || size % (ways * line) != 0)
      continue;
    geometry.line = level == PI_L1 ? line : geometry.line;
    geometry.levels[level].size = size;
    geometry.levels[level].ways = ways;
  }
  read_tlb(&geometry);
  return geometry;
}

static const char *take_setting(struct pi_geometry *geometry, const char **text) {
  enum pi_level level = 0;
  while (level < PI_LEVELS && !skip(text, names[level]))
    level++;
  if (level == PI_L1)
    skip(text, "D");
  if ((level == PI_LEVELS && !skip(text, "LINE")) || !skip(text, "="))
    return "a setting starts with L1=, L2=, L3=, TLB= or line=";
  uint64_t amount = take_amount(text);
  if (!amount)
    return "a number above zero must follow, such as 32K";
  if (level == PI_LEVELS)
    geometry->line = amount;
  else
    geometry->levels[level].size = amount;
  if (level < PI_LEVELS && skip(text, "/") && !(geometry->levels[level].ways = take_amount(text)))
    return "the number of ways must follow the /";
  return strchr(separators, **text) ? NULL : "only a size and its ways can follow, such as 32K/8";
}

/* This CPU's number of ways need not suit a size that was given without one. */
static void choose_ways(struct pi_geometry *geometry, const struct pi_geometry *cpu) {
  for (enum pi_level level = 0; level < PI_LEVELS; level++) {
    uint64_t *ways = &geometry->levels[level].ways;
    if (*ways)
      continue;
    for (*ways = cpu->levels[level].ways; pi_geometry_entries(geometry, level) % *ways;)
      --*ways;
  }
}

static const char *check(const struct pi_geometry *geometry, char *why) {
  uint64_t line = geometry->line;
  if (line < SHORTEST_LINE || line > LONGEST_LINE || (line & (line - 1)))
    return "a line must be a power of two from 8 to 4096 bytes";
  for (enum pi_level level = 0; level < PI_LEVELS; level++) {
    uint64_t entries = pi_geometry_entries(geometry, level), ways = geometry->levels[level].ways;
    if (entries > MOST_ENTRIES)
      snprintf(why, PI_GEOMETRY_TEXT_SIZE, "%s has more than %d entries", names[level],
               MOST_ENTRIES);
    else if (!entries || entries % ways || (level != PI_TLB && geometry->levels[level].size % line))
      snprintf(why, PI_GEOMETRY_TEXT_SIZE, "%s is not a whole number of sets of %llu ways",
               names[level], (unsigned long long)ways);
    else
      continue;
    return why;
  }
  return NULL;
}

const char *pi_geometry_parse(struct pi_geometry *geometry, const char *text,
                              char why[PI_GEOMETRY_TEXT_SIZE]) {
  struct pi_geometry parsed = *geometry;
  for (enum pi_level level = 0; level < PI_LEVELS; level++)
    parsed.levels[level].ways = 0;
  while (*(text += strspn(text, separators))) {
    const char *setting = text, *fault = take_setting(&parsed, &text);
    if (fault) {
      snprintf(why, PI_GEOMETRY_TEXT_SIZE, "in \"%.*s\", %s", (int)strcspn(setting, ",;") % 64,
               setting, fault);
      return why;
    }
  }
  choose_ways(&parsed, geometry);
  const char *fault = check(&parsed, why);
  if (!fault)
    *geometry = parsed;
  return fault;
}

void pi_geometry_print(const struct pi_geometry *geometry, char text[PI_GEOMETRY_TEXT_SIZE]) {
  int at = 0;
  for (enum pi_level level = 0; level < PI_LEVELS; level++) {
    unsigned long long size = geometry->levels[level].size, ways = geometry->levels[level].ways;
    unsigned shift = level == PI_TLB || size % (1 << 10) ? 0 : size % (1 << 20) ? 10 : 20;
    at += snprintf(text + at, PI_GEOMETRY_TEXT_SIZE - (size_t)at, "%s=%llu%s/%llu,", names[level],
                   size >> shift,
                   shift == 20 ? "M"
                   : shift     ? "K"
                               : "",
                   ways);
  }
  snprintf(text + at, PI_GEOMETRY_TEXT_SIZE - (size_t)at, "line=%llu",
           (unsigned long long)geometry->line);
}
