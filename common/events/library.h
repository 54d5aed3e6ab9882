/* PAPI and libpfm, loaded when first needed. They live in a link-map namespace of their own: a
 * shared copy would make the program's PAPI_start fail, and its PAPI_shutdown would crash us. */
#ifndef PAPIINSTR_COMMON_EVENTS_LIBRARY_H
#define PAPIINSTR_COMMON_EVENTS_LIBRARY_H

#include <linux/perf_event.h> /* first, or libpfm declares its own perf_event_attr */
#include <papi.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdbool.h>

#define PI_PFM_FUNCTIONS(X) X(initialize) X(get_os_event_encoding) X(get_pmu_info) X(strerror)
#define PI_PAPI_FUNCTIONS(X)                                                                       \
  X(library_init)                                                                                  \
  X(is_initialized)                                                                                \
  X(thread_init)                                                                                   \
  X(unregister_thread)                                                                             \
  X(shutdown)                                                                                      \
  X(strerror)                                                                                      \
  X(event_name_to_code)                                                                            \
  X(get_event_info)                                                                                \
  X(enum_cmp_event)                                                                                \
  X(num_components)                                                                                \
  X(get_component_info)                                                                            \
  X(get_hardware_info)                                                                             \
  X(create_eventset)                                                                               \
  X(add_named_event)                                                                               \
  X(start)                                                                                         \
  X(read)                                                                                          \
  X(stop)                                                                                          \
  X(cleanup_eventset)                                                                              \
  X(destroy_eventset)

#define PI_PFM_FIELD(name) __typeof__(pfm_##name) *(name);
#define PI_PAPI_FIELD(name) __typeof__(PAPI_##name) *(name);

struct pi_pfm {
  PI_PFM_FUNCTIONS(PI_PFM_FIELD)
};

struct pi_papi {
  PI_PAPI_FUNCTIONS(PI_PAPI_FIELD)
};

/* Each returns the library ready for the calling thread, or null, and then pi_library_error says
 * why. Two threads must not make the first call at once. */
const struct pi_pfm *pi_pfm(void);
const struct pi_papi *pi_papi(void);
const char *pi_library_error(void);
/* Unless `reason` is null, the calling thread gets neither from now on. */
void pi_library_forbid(const char *reason);

/* PAPI_get_event_info, whose structure grows from one version of PAPI to the next. Of
 * PAPI_component_info_t, only the fields up to `disabled` stay in their places. */
bool pi_papi_event_info(int code, PAPI_event_info_t *info);

/* Called once names are resolved. A -static program has only one PAPI, which this leaves
 * uninitialized again, unless pi_library_keep was called. */
void pi_library_release(void);
void pi_library_keep(void);

/* In a forked child: makes PAPI forget the parent's event sets without stopping them. */
void pi_library_after_fork(void);

/* These need a successful pi_papi. */
typedef void pi_event_visitor(const PAPI_event_info_t *info, void *context);
void pi_each_preset(pi_event_visitor *visit, void *context);
void pi_each_native_event(int component, pi_event_visitor *visit, void *context);

#endif
