#include "common/description.h"

#include "common/varint.h"

#include <string.h>

#define FIELD(name) offsetof(struct pi_site_description, name)
static const size_t numbers[] = {FIELD(kind),       FIELD(profile),     FIELD(linkage),
                                 FIELD(line),       FIELD(call_line),   FIELD(calls_counter),
                                 FIELD(graph_size), FIELD(sources_size)};
static const size_t strings[] = {FIELD(name),        FIELD(symbol),    FIELD(signature),
                                 FIELD(declaration), FIELD(aliases),   FIELD(file),
                                 FIELD(call_file),   FIELD(value_type)};

/* No text starts with this byte: it is not valid in UTF-8, and file names start with a slash. */
enum {
  SAME_AS_PREVIOUS = 0xff
};

static const char *string_at(const struct pi_site_description *site, size_t offset) {
  return *(const char *const *)((const char *)site + offset);
}

size_t pi_site_encode(const struct pi_site_description *site,
                      const struct pi_site_description *previous, unsigned char *out) {
  size_t at = 0;
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    at = pi_varint_put(out, at, *(const uint32_t *)((const char *)site + numbers[i]));
  for (size_t i = 0; i < sizeof strings / sizeof *strings; i++) {
    const char *text = string_at(site, strings[i]);
    if (previous && strcmp(text, string_at(previous, strings[i])) == 0)
      at = pi_bytes_put(out, at, &(unsigned char){SAME_AS_PREVIOUS}, 1);
    else
      at = pi_bytes_put(out, at, text, strlen(text) + 1);
  }
  at = pi_bytes_put(out, at, site->sources, site->sources_size);
  return pi_bytes_put(out, at, site->graph, site->graph_size);
}

const unsigned char *pi_site_decode(const unsigned char *in, struct pi_site_description *site) {
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    *(uint32_t *)((char *)site + numbers[i]) = (uint32_t)pi_varint_take(&in);
  for (size_t i = 0; i < sizeof strings / sizeof *strings; i++) {
    if (*in != SAME_AS_PREVIOUS) {
      *(const char **)((char *)site + strings[i]) = (const char *)in;
      in += strlen((const char *)in);
    }
    in++;
  }
  site->sources = (const char *)in;
  site->graph = in + site->sources_size;
  return site->graph + site->graph_size;
}

size_t pi_site_sources(const struct pi_site_description *site, struct pi_source *sources) {
  size_t count = 0;
  for (const char *file = site->sources; file < site->sources + site->sources_size; count++) {
    const char *hash = file + strlen(file) + 1;
    if (sources)
      sources[count] = (struct pi_source){file, hash};
    file = hash + strlen(hash) + 1;
  }
  return count;
}
