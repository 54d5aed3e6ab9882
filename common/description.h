/* The description of a site, as the plugin stores it in the object file. It is a byte string
 * without pointers, so it needs no relocations and is cheap to compile. */
#ifndef PAPIINSTR_COMMON_DESCRIPTION_H
#define PAPIINSTR_COMMON_DESCRIPTION_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum pi_site_kind {
  PI_SITE_BODY,
  PI_SITE_CALL,
  PI_SITE_REGION,
};

enum pi_linkage {
  PI_LINKAGE_LOCAL,  /* static, or a copy of an inline function that is defined elsewhere */
  PI_LINKAGE_HIDDEN, /* reachable from the same executable or shared object */
  PI_LINKAGE_PUBLIC,
};

/* The first byte of a value_type. Names of values may follow, each as " 7=NAME", with the number
 * that pi_token.value holds. */
enum pi_value_kind {
  PI_VALUE_SIGNED = 'i',
  PI_VALUE_UNSIGNED = 'u',
  PI_VALUE_ADDRESS = 'p',
  PI_VALUE_STRING = 's', /* a const char * */
};

/* The pi_token.value of a call that has not returned the result that by= names. No address is like
 * it, and as a number it has no use. */
#define PI_NO_VALUE UINT64_C(0x8a5b3c6d1e9f7042)

/* No string is null. */
struct pi_site_description {
  uint32_t kind;    /* enum pi_site_kind */
  uint32_t profile; /* enum pi_profile bits */
  uint32_t linkage; /* enum pi_linkage */
  uint32_t line;    /* of the definition; for a call site, of the declaration */
  uint32_t call_line;
  uint32_t calls_counter; /* counts the calls, under PI_COUNT_ONLY with PI_PROFILE_FUNCTION */
  uint32_t graph_size, sources_size;
  const char *name; /* qualified, without parameters or template arguments */
  const char *symbol;
  const char *signature;      /* empty if it says no more than the name */
  const char *declaration;    /* as GCC's messages spell it; empty if that is the name */
  const char *aliases;        /* a body's other non-local symbols, space-separated */
  const char *file;           /* absolute; goes with `line` */
  const char *call_file;      /* empty unless this is a call site */
  const char *value_type;     /* empty without PI_HAS_VALUE */
  const unsigned char *graph; /* as common/graph/ encodes it; graph_size bytes */
  /* In a unit's first site only: the strings of each pi_source that the unit's sites and nodes are
   * in; sources_size bytes. */
  const char *sources;
};

struct pi_source {
  const char *file;
  const char *hash; /* "m" and its MD5 in hexadecimal; empty if the compiler could not read it */
};

/* Returns the size of the encoding, and writes it unless `out` is null. Empty strings and strings
 * that repeat those of `previous`, the site before this one (null for the first), take one byte. */
size_t pi_site_encode(const struct pi_site_description *site,
                      const struct pi_site_description *previous, unsigned char *out);

/* `site` holds the previous site on entry, and points into the encoding afterwards. Returns the
 * start of the next site. */
const unsigned char *pi_site_decode(const unsigned char *in, struct pi_site_description *site);

/* Returns how many sources the site lists, and writes them unless `sources` is null. */
size_t pi_site_sources(const struct pi_site_description *site, struct pi_source *sources);

#ifdef __cplusplus
}
#endif
#endif
