#include "cli/measure/description.h"

#include "common/events/generic.h"
#include "common/events/library.h"

#include <glib.h>
#include <string.h>

static const char *generic_description(const char *name) {
  if (!g_str_has_prefix(name, PI_GENERIC_PREFIX))
    return NULL;
  name += strlen(PI_GENERIC_PREFIX);
  g_autofree char *unqualified = g_strndup(name, strcspn(name, ":"));
  const struct pi_generic_event *event = pi_generic_event(unqualified);
  return event ? event->description : NULL;
}

void describe_event(const char *name, PAPI_event_info_t *info) {
  *info = (PAPI_event_info_t){0};
  const char *generic = generic_description(name);
  const struct pi_papi *papi = generic ? NULL : pi_papi();
  int code;
  if (papi && papi->event_name_to_code(name, &code) == PAPI_OK)
    pi_papi_event_info(code, info);
  if (!info->long_descr[0])
    g_strlcpy(info->long_descr, generic ? generic : name, sizeof info->long_descr);
  if (!info->short_descr[0])
    g_strlcpy(info->short_descr, info->long_descr, sizeof info->short_descr);
}
