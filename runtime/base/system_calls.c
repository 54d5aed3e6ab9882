/* The system calls of the runtime and of the code that it shares with the command, under libc's
 * names. These definitions are hidden, so the linker binds the runtime's calls to them and the
 * program never sees them. Unlike libc's, none can be replaced or wrapped, none is a cancellation
 * point, and all obey the program's seccomp filters. */
#include "runtime/base/modules.h"
#include "runtime/base/own_memory.h"
#include "runtime/base/seccomp.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#if !PI_SANITIZED
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

static long call(const struct pi_system_call *system_call) {
  if (pi_seccomp_allows(system_call))
    return pi_kernel(system_call);
  errno = EPERM;
  return -1;
}

#define WORDS(a, b, c, d, e, f, ...)                                                               \
  (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f)
#define NUMBERED_CALL(number, ...)                                                                 \
  call(PI_SYSTEM_CALL(number, WORDS(__VA_ARGS__, 0, 0, 0, 0, 0, 0)))
#define CALL(name, ...) NUMBERED_CALL(SYS_##name, __VA_ARGS__)
#define DEFINE(type, declarator, result)                                                           \
  type declarator {                                                                                \
    return (type)(result);                                                                         \
  }

// clang-format off
DEFINE(ssize_t, read(int fd, void *to, size_t size), CALL(read, fd, to, size))
DEFINE(ssize_t, write(int fd, const void *from, size_t size), CALL(write, fd, from, size))
DEFINE(int, close(int fd), CALL(close, fd))
DEFINE(off_t, lseek(int fd, off_t offset, int from), CALL(lseek, fd, offset, from))
DEFINE(int, ftruncate(int fd, off_t size), CALL(ftruncate, fd, size))
DEFINE(int, fchown(int fd, uid_t user, gid_t group), CALL(fchown, fd, user, group))
DEFINE(int, fchownat(int at, const char *path, uid_t user, gid_t group, int flags),
       CALL(fchownat, at, path, user, group, flags))
DEFINE(int, symlinkat(const char *target, int at, const char *path),
       CALL(symlinkat, target, at, path))
DEFINE(int, fchmod(int fd, mode_t mode), CALL(fchmod, fd, mode))
DEFINE(int, fstatat(int at, const char *path, struct stat *status, int flags),
       CALL(newfstatat, at, path, status, flags))
DEFINE(int, stat(const char *path, struct stat *status), fstatat(AT_FDCWD, path, status, 0))
DEFINE(int, lstat(const char *path, struct stat *status),
       fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW))
DEFINE(int, mkdirat(int at, const char *path, mode_t mode), CALL(mkdirat, at, path, mode))
DEFINE(int, unlinkat(int at, const char *path, int flags), CALL(unlinkat, at, path, flags))
DEFINE(int, unlink(const char *path), unlinkat(AT_FDCWD, path, 0))
DEFINE(int, linkat(int at, const char *path, int new_at, const char *new_path, int flags),
       CALL(linkat, at, path, new_at, new_path, flags))
DEFINE(int, link(const char *path, const char *new_path),
       linkat(AT_FDCWD, path, AT_FDCWD, new_path, 0))
DEFINE(int, renameat2(int at, const char *path, int new_at, const char *new_path, unsigned flags),
       CALL(renameat2, at, path, new_at, new_path, flags))
DEFINE(int, renameat(int at, const char *path, int new_at, const char *new_path),
       CALL(renameat, at, path, new_at, new_path))
DEFINE(int, rename(const char *path, const char *new_path),
       renameat(AT_FDCWD, path, AT_FDCWD, new_path))
DEFINE(ssize_t, readlink(const char *path, char *to, size_t size),
       CALL(readlinkat, AT_FDCWD, path, to, size))
DEFINE(char *, getcwd(char *to, size_t size), CALL(getcwd, to, size) > 0 && *to == '/' ? to : NULL)
DEFINE(pid_t, getpid(void), CALL(getpid, 0))
DEFINE(pid_t, getppid(void), CALL(getppid, 0))
DEFINE(pid_t, gettid(void), CALL(gettid, 0))
DEFINE(uid_t, geteuid(void), CALL(geteuid, 0))
DEFINE(int, getrlimit(__rlimit_resource_t resource, struct rlimit *limit),
       CALL(prlimit64, 0, resource, NULL, limit))
DEFINE(int, setrlimit(__rlimit_resource_t resource, const struct rlimit *limit),
       CALL(prlimit64, 0, resource, limit, NULL))
DEFINE(int, getrusage(__rusage_who_t who, struct rusage *usage), CALL(getrusage, who, usage))
DEFINE(int, madvise(void *start, size_t size, int advice), CALL(madvise, start, size, advice))
DEFINE(int, mprotect(void *start, size_t size, int access), CALL(mprotect, start, size, access))
DEFINE(int, sched_yield(void), CALL(sched_yield, 0))
DEFINE(int, nanosleep(const struct timespec *time, struct timespec *left),
       CALL(clock_nanosleep, CLOCK_REALTIME, 0, time, left))
DEFINE(int, sigaltstack(const stack_t *stack, stack_t *old), CALL(sigaltstack, stack, old))
DEFINE(int, sigpending(sigset_t *set), CALL(rt_sigpending, set, PI_SIGNAL_SET_SIZE))
DEFINE(int, sigtimedwait(const sigset_t *set, siginfo_t *info, const struct timespec *time),
       CALL(rt_sigtimedwait, set, info, time, PI_SIGNAL_SET_SIZE))
DEFINE(int, pthread_sigmask(int how, const sigset_t *set, sigset_t *old),
       CALL(rt_sigprocmask, how, set, old, PI_SIGNAL_SET_SIZE) == 0 ? 0 : errno)
// clang-format on

/* Versions of libc differ in which of these they call, and so do the filters written for them. */
int fstat(int fd, struct stat *status) {
  if (CALL(fstat, fd, status) == 0)
    return 0;
  return errno == EPERM ? fstatat(fd, "", status, AT_EMPTY_PATH) : -1;
}

/* Before Linux 5.8 there are no flags, and the real user's access has to do. */
int faccessat(int at, const char *path, int mode, int flags) {
  if (NUMBERED_CALL(PI_SYS_FACCESSAT2, at, path, mode, flags) == 0)
    return 0;
  return errno == ENOSYS || errno == EPERM ? (int)CALL(faccessat, at, path, mode) : -1;
}

int gethostname(char *name, size_t size) {
  struct utsname system;
  if (CALL(uname, &system) != 0)
    return -1;
  snprintf(name, size, "%s", system.nodename);
  return 0;
}

#define MODE_AFTER(flags, mode)                                                                    \
  va_list rest;                                                                                    \
  va_start(rest, flags);                                                                           \
  mode_t mode = ((flags)&O_CREAT) || ((flags)&O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;  \
  va_end(rest)

int openat(int at, const char *path, int flags, ...) {
  MODE_AFTER(flags, mode);
  return (int)CALL(openat, at, path, flags, mode);
}

int open(const char *path, int flags, ...) {
  MODE_AFTER(flags, mode);
  return openat(AT_FDCWD, path, flags, mode);
}

int fcntl(int fd, int command, ...) {
  PI_TAKE_WORDS(command, words, 1);
  return (int)CALL(fcntl, fd, command, words[0]);
}

int ioctl(int fd, unsigned long request, ...) {
  PI_TAKE_WORDS(request, words, 1);
  return (int)CALL(ioctl, fd, request, words[0]);
}

int prctl(int option, ...) {
  PI_TAKE_WORDS(option, words, 4);
  return (int)CALL(prctl, option, words[0], words[1], words[2], words[3]);
}

long syscall(long number, ...) {
  PI_TAKE_WORDS(number, words, 6);
  return NUMBERED_CALL(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

/* A mapping that grows keeps its state, so only its first page is ever locked. */
static long map_unlocked(size_t size, int access, int flags) {
  long first = CALL(mmap, NULL, 1, access, flags, -1, 0);
  if (first == -1)
    return -1;
  CALL(munlock, first, 1);
  long grown = CALL(mremap, first, 1, size, MREMAP_MAYMOVE);
  if (grown != -1)
    return grown;
  CALL(munmap, first, 1);
  return CALL(mmap, NULL, size, access, flags, -1, 0);
}

void *mmap(void *hint, size_t size, int access, int flags, int fd, off_t offset) {
  bool unlocks = pi_own_memory_stays_unlocked && (flags & MAP_ANONYMOUS) && !hint;
  void *start = (void *)(unlocks ? map_unlocked(size, access, flags)
                                 : CALL(mmap, hint, size, access, flags, fd, offset));
  if (start != MAP_FAILED)
    pi_own_memory_add(start, size);
  return start;
}

int munmap(void *start, size_t size) {
  pi_own_memory_remove(start);
  return (int)CALL(munmap, start, size);
}

typedef int clock_reader(clockid_t clock, struct timespec *time);

static int read_clock_in_kernel(clockid_t clock, struct timespec *time) {
  return (int)CALL(clock_gettime, clock, time);
}

static clock_reader *find_clock_reader(void) {
#if defined(__x86_64__)
  const char *name = "__vdso_clock_gettime";
#else
  const char *name = "__kernel_clock_gettime";
#endif
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)pi_auxiliary_value(AT_SYSINFO_EHDR);
  if (!header)
    return read_clock_in_kernel;
  struct pi_module vdso = pi_module_at(header);
  const Elf64_Sym *symbol = pi_module_symbol(&vdso, name);
  return symbol ? (clock_reader *)(vdso.base + symbol->st_value) : read_clock_in_kernel;
}

/* For other clocks, the vDSO would make the system call itself. */
int clock_gettime(clockid_t clock, struct timespec *time) {
  static clock_reader *found;
  if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC && clock != CLOCK_MONOTONIC_RAW)
    return read_clock_in_kernel(clock, time);
  clock_reader *reader = __atomic_load_n(&found, __ATOMIC_RELAXED);
  if (!reader)
    __atomic_store_n(&found, reader = find_clock_reader(), __ATOMIC_RELAXED);
  return reader(clock, time) == 0 ? 0 : -1;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#endif
