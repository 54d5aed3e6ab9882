/* PAPI 7.8, made of the installed one. It insists on its own version, has a longer
 * PAPI_event_info_t as 7.2 has, and defines PAPI_DP_OPS for any CPU. */
#include <dlfcn.h>
#include <papi.h>
#include <string.h>

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

int PAPI_library_init(int version) {
  if (version != PAPI_VERSION_NUMBER(7, 8, 0, 0))
    return PAPI_EINVAL;
  return NEXT(PAPI_library_init)(PAPI_VER_CURRENT) == PAPI_VER_CURRENT ? version : PAPI_ESYS;
}

int PAPI_get_event_info(int EventCode, PAPI_event_info_t *info) {
  memset(info + 1, 0xff, 16 << 10);
  int status = NEXT(PAPI_get_event_info)(EventCode, info);
  if (EventCode == PAPI_DP_OPS) {
    info->count = 1;
    stpcpy(info->name[0], "r1203");
    stpcpy(info->derived, "NOT_DERIVED");
  }
  return status;
}
