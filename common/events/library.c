#include "common/events/library.h"

#include <dlfcn.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>

static struct pi_pfm pfm;
static struct pi_papi papi;
static bool pfm_ready, papi_ready, papi_kept;
static int papi_version = PAPI_VER_CURRENT;
static char error[384];

static _Thread_local const char *forbidden;

void pi_library_forbid(const char *reason) {
  forbidden = reason;
}

const char *pi_library_error(void) {
  return forbidden ? forbidden : error;
}

#ifdef PI_STATIC_RUNTIME

static bool papi_was_idle;

#define LINK_PFM(name) pfm.name = pfm_##name;
#define LINK_PAPI(name) papi.name = PAPI_##name;

static bool load_pfm(void) {
  PI_PFM_FUNCTIONS(LINK_PFM)
  return true;
}

static bool load_papi(void) {
  PI_PAPI_FUNCTIONS(LINK_PAPI)
  papi_was_idle = PAPI_is_initialized() == PAPI_NOT_INITED;
  return true;
}

static void prepare_thread(void) {}

void pi_library_release(void) {
  if (papi_kept)
    return;
  if (papi_ready && papi_was_idle)
    PAPI_shutdown();
  pfm_ready = papi_ready = false;
}

#else

enum {
  LAST_MINOR_VERSION = 9
};

static Lmid_t private_namespace = LM_ID_NEWLM;
static locale_t (*private_uselocale)(locale_t);

static void *checked(void *result) {
  if (!result)
    snprintf(error, sizeof error, "%s; install it, or add its directory to LD_LIBRARY_PATH",
             dlerror());
  return result;
}

#define LOAD_PFM(name) found = found && (*(void **)&pfm.name = checked(dlsym(file, "pfm_" #name)));
#define LOAD_PAPI(name)                                                                            \
  found = found && (*(void **)&papi.name = checked(dlsym(file, "PAPI_" #name)));

static bool load_pfm(void) {
  void *file = checked(dlmopen(private_namespace, "libpfm.so.4", RTLD_LAZY));
  bool found = file && dlinfo(file, RTLD_DI_LMID, &private_namespace) == 0 &&
               (*(void **)&private_uselocale = checked(dlsym(file, "uselocale")));
  PI_PFM_FUNCTIONS(LOAD_PFM)
  return found;
}

/* Each minor version has a soname of its own. The newest is taken, as it knows the most CPUs. */
static void *open_newest_papi(void) {
  const int major = PAPI_VERSION_MAJOR(PAPI_VERSION), oldest = PAPI_VERSION_MINOR(PAPI_VERSION);
  for (int minor = LAST_MINOR_VERSION;; minor--) {
    char soname[32];
    snprintf(soname, sizeof soname, "libpapi.so.%d.%d", major, minor);
    papi_version = PAPI_VERSION_NUMBER(major, minor, 0, 0);
    void *file = dlmopen(private_namespace, soname, RTLD_LAZY);
    if (file || minor == oldest)
      return checked(file);
  }
}

static bool load_papi(void) {
  void *file = pi_pfm() ? open_newest_papi() : NULL;
  bool found = file != NULL;
  PI_PAPI_FUNCTIONS(LOAD_PAPI)
  return found;
}

/* The private libc did not start this thread, so its ctype tables are null until now. */
static void prepare_thread(void) {
  private_uselocale(LC_GLOBAL_LOCALE);
}

void pi_library_release(void) {}

#endif

void pi_library_keep(void) {
  papi_kept = true;
}

const struct pi_pfm *pi_pfm(void) {
  if (forbidden)
    return NULL;
  if (!pfm_ready && !error[0] && load_pfm()) {
    int status = pfm.initialize();
    pfm_ready = status == PFM_SUCCESS;
    if (!pfm_ready)
      snprintf(error, sizeof error, "pfm_initialize: %s", pfm.strerror(status));
  }
  if (!pfm_ready)
    return NULL;
  prepare_thread();
  return &pfm;
}

static unsigned long thread_id(void) {
  return (unsigned long)pthread_self();
}

static bool start_papi(void) {
  int status = papi.library_init(papi_version);
  if (status == papi_version)
    status = papi.thread_init(thread_id);
  if (status != PAPI_OK)
    snprintf(error, sizeof error, "PAPI_library_init failed with code %d", status);
  return status == PAPI_OK;
}

const struct pi_papi *pi_papi(void) {
  if (forbidden)
    return NULL;
  if (!papi_ready && !error[0] && load_papi())
    papi_ready = start_papi();
  if (!papi_ready)
    return NULL;
  prepare_thread();
  return &papi;
}

/* PAPI_library_init starts afresh when the process ID has changed, and otherwise does nothing. */
void pi_library_after_fork(void) {
  if (papi_ready) {
    prepare_thread();
    papi_ready = start_papi();
  }
}

bool pi_papi_event_info(int code, PAPI_event_info_t *info) {
  /* PAPI 7.2 appends 16 KB, too much for the stack of a small thread. */
  const size_t room = 256 << 10;
  PAPI_event_info_t *whole =
      mmap(NULL, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (whole == MAP_FAILED)
    return false;
  bool found = papi.get_event_info(code, whole) == PAPI_OK;
  if (found)
    *info = *whole;
  munmap(whole, room);
  return found;
}

/* PAPI's own enumeration gives up when the perf_event component is disabled. */
void pi_each_preset(pi_event_visitor *visit, void *context) {
  PAPI_event_info_t info;
  for (int index = 0; index < PAPI_MAX_PRESET_EVENTS; index++)
    if (pi_papi_event_info(PAPI_PRESET_MASK | index, &info))
      visit(&info, context);
}

void pi_each_native_event(int component, pi_event_visitor *visit, void *context) {
  PAPI_event_info_t info;
  int code = PAPI_NATIVE_MASK;
  for (int step = PAPI_ENUM_FIRST; papi.enum_cmp_event(&code, step, component) == PAPI_OK;
       step = PAPI_ENUM_EVENTS)
    if (pi_papi_event_info(code, &info))
      visit(&info, context);
}
