/* mock-pmu ROOT [SETTING=VALUE]... PROGRAM [ARG]...
 *
 * Runs PROGRAM, with its threads and children, under ptrace on the machine of pmu.c:
 * - perf_event_open of a hardware event opens a file, which is its mmap page; read and ioctl on it
 *   are answered here. Software events stay the kernel's.
 * - rdpmc, which faults, is emulated. So is ud2, as cpuid, for a copy of libpfm that has the one in
 *   place of the other.
 * - Files under ROOT hide those of the same name in /sys and /proc.
 * ROOT/opens gets the number of hardware events opened, and of reservations of the PMU. */
#include "control.h"
#include "pmu.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>

enum {
  PAGE = 4096,
  MOST_TASKS = 1024,
  RDPMC = 0x330f,
  UD2 = 0x0b0f,
};

typedef struct user_regs_struct registers;

struct tracee {
  struct task task;
  bool has_stopped, in_call, is_changed, is_answered;
  registers at_entry;
  long answer;
};

struct open_event {
  struct event event;
  struct open_event *next;
  ino_t inode;
  int fd, watch;
  char path[PATH_MAX];
};

static const char *root;
static long paranoid = 2, forced_errno, amd, family, model, start_kind;
static struct tracee tracees[MOST_TASKS];
static unsigned tracee_count;
static struct open_event *open_events;
static int closings;

static void copy(bool to_tracee, int id, uint64_t address, void *bytes, size_t size) {
  struct iovec local = {bytes, size}, remote = {(void *)address, size};
  (to_tracee ? process_vm_writev : process_vm_readv)(id, &local, 1, &remote, 1, 0);
}

/* Below the red zone. */
static uint64_t push_path(int id, const registers *now, char *path) {
  uint64_t address = now->rsp - 128 - strlen(path) - 1;
  copy(true, id, address, path, strlen(path) + 1);
  return address;
}

static void discard(struct open_event *file) {
  inotify_rm_watch(closings, file->watch);
  munmap(file->event.page, PAGE);
  unlink(file->path);
  close(file->fd);
  free(file);
}

/* A file is closed when its last fd and its last mapping have gone, just as an event is. */
static void drop_closed_events(void) {
  for (struct inotify_event note; read(closings, &note, sizeof note) > 0;)
    for (struct open_event **link = &open_events; *link; link = &(*link)->next)
      if ((*link)->watch == note.wd) {
        struct open_event *file = *link;
        *link = file->next;
        pmu_remove(&file->event);
        discard(file);
        break;
      }
}

static struct event *event_at(int id, uint64_t fd) {
  char path[64];
  struct stat status;
  snprintf(path, sizeof path, "/proc/%d/fd/%d", id, (int)fd);
  for (struct open_event *file = stat(path, &status) ? NULL : open_events; file; file = file->next)
    if (file->inode == status.st_ino && S_ISREG(status.st_mode) && status.st_size == PAGE)
      return &file->event;
  return NULL;
}

static struct open_event *new_event(void) {
  struct open_event *file = calloc(1, sizeof *file);
  struct stat status;
  snprintf(file->path, sizeof file->path, "%s/event-XXXXXX", root);
  file->fd = mkstemp(file->path);
  if (file->fd < 0 || ftruncate(file->fd, PAGE) != 0 || fstat(file->fd, &status) != 0)
    err(99, "%s", file->path);
  file->inode = status.st_ino;
  file->event.page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file->fd, 0);
  file->watch = inotify_add_watch(closings, file->path, IN_CLOSE);
  return file;
}

static void answer(struct tracee *tracee, long result) {
  tracee->is_answered = true;
  tracee->answer = result;
}

static void open_event(struct tracee *tracee, registers *now) {
  int id = tracee->task.id, cpu = (int)now->rdx;
  struct perf_event_attr attr = {0};
  copy(false, id, now->rdi, &attr, PERF_ATTR_SIZE_VER1);
  if (forced_errno || paranoid > 2 || (paranoid > 0 && cpu >= 0)) {
    answer(tracee, forced_errno ? -forced_errno : -EACCES);
    return;
  }
  if (attr.type == PERF_TYPE_SOFTWARE || attr.type == PERF_TYPE_TRACEPOINT)
    return;
  struct open_event *file = new_event();
  struct event *event = &file->event;
  event->attr = attr;
  event->task = now->rsi ? (int)now->rsi : id;
  event->cpu = cpu;
  event->leader = (int)now->r10 < 0 ? event : event_at(id, now->r10);
  int error = event->leader ? pmu_add(event) : EINVAL;
  if (error) {
    discard(file);
    answer(tracee, -error);
    return;
  }
  file->next = open_events;
  open_events = file;
  now->orig_rax = SYS_open;
  now->rdi = push_path(id, now, file->path);
  now->rsi = O_RDWR | (now->r8 & PERF_FLAG_FD_CLOEXEC ? O_CLOEXEC : 0);
}

static void use_event(struct tracee *tracee, const registers *now) {
  struct event *event = event_at(tracee->task.id, now->rdi);
  uint64_t words[64];
  if (!event)
    return;
  answer(tracee, 0);
  if (now->orig_rax == SYS_read) {
    size_t size = pmu_read(&tracee->task, event, words) * sizeof *words;
    copy(true, tracee->task.id, now->rsi, words, size <= now->rdx ? size : 0);
    answer(tracee, size <= now->rdx ? (long)size : -ENOSPC);
  } else if ((uint32_t)now->rsi == (uint32_t)PERF_EVENT_IOC_ID) {
    copy(true, tracee->task.id, now->rdx, &event->born, sizeof event->born);
  } else if (now->rsi == PERF_EVENT_IOC_ENABLE || now->rsi == PERF_EVENT_IOC_DISABLE) {
    event->enabled = now->rsi == PERF_EVENT_IOC_ENABLE;
    pmu_advance(&tracee->task, 1);
  }
}

static void redirect(int id, const registers *now, unsigned long long *argument) {
  char path[256] = "", hidden[PATH_MAX];
  struct stat status;
  copy(false, id, *argument, path, sizeof path - 1);
  snprintf(hidden, sizeof hidden, "%s%s", root, path);
  if (strncmp(path, "/sys/bus/event_source", strlen("/sys/bus/event_source")) == 0 ||
      ((strncmp(path, "/sys/", 5) == 0 || strncmp(path, "/proc/", 6) == 0) &&
       stat(hidden, &status) == 0 && S_ISREG(status.st_mode)))
    *argument = push_path(id, now, hidden);
}

static void obey(struct tracee *tracee, const registers *now) {
  if (now->orig_rax == MOCK_PMU_MOVE)
    tracee->task.kind = (unsigned)now->rdi;
  if (now->orig_rax == MOCK_PMU_OCCUPY)
    machine.occupied = (long)now->rdi;
  pmu_advance(&tracee->task, now->orig_rax == MOCK_PMU_ADVANCE ? now->rdi : 0);
  answer(tracee, 0);
}

static void enter_call(struct tracee *tracee, registers *now) {
  tracee->at_entry = *now;
  tracee->is_answered = false;
  drop_closed_events();
  if (now->orig_rax == SYS_perf_event_open)
    open_event(tracee, now);
  else if (now->orig_rax == SYS_read || now->orig_rax == SYS_ioctl)
    use_event(tracee, now);
  else if (now->orig_rax == SYS_openat)
    redirect(tracee->task.id, now, &now->rsi);
  else if (now->orig_rax == SYS_open || now->orig_rax == SYS_access)
    redirect(tracee->task.id, now, &now->rdi);
  else if (now->orig_rax >= MOCK_PMU_ADVANCE && now->orig_rax <= MOCK_PMU_OCCUPY)
    obey(tracee, now);
  if (tracee->is_answered)
    now->orig_rax = SYS_getpid;
  tracee->is_changed = memcmp(now, &tracee->at_entry, sizeof *now) != 0;
}

static void stop_at_call(struct tracee *tracee) {
  registers now;
  tracee->in_call = !tracee->in_call;
  if ((!tracee->in_call && !tracee->is_changed) || ptrace(PTRACE_GETREGS, tracee->task.id, 0, &now))
    return;
  if (tracee->in_call) {
    enter_call(tracee, &now);
  } else {
    tracee->at_entry.rax = tracee->is_answered ? (uint64_t)tracee->answer : now.rax;
    now = tracee->at_entry;
  }
  if (tracee->is_changed)
    ptrace(PTRACE_SETREGS, tracee->task.id, 0, &now);
}

static void emulate_cpuid(registers *now) {
  uint32_t leaf = (uint32_t)now->rax, vendor[3];
  memcpy(vendor, amd ? "AuthenticAMD" : "GenuineIntel", sizeof vendor);
  now->rax = now->rbx = now->rcx = now->rdx = 0;
  if (leaf == 0) {
    now->rax = 0x20;
    now->rbx = vendor[0];
    now->rdx = vendor[1];
    now->rcx = vendor[2];
  } else if (leaf == 1) {
    long base = family < 15 ? family : 15;
    now->rax = (uint64_t)((family - base) << 20 | model >> 4 << 16 | base << 8 | (model & 15) << 4);
  } else if (leaf == 0xa) {
    now->rax = 4 | machine.kinds->general << 8 | 48 << 16 | 7 << 24;
    now->rdx = machine.kinds->fixed | 48 << 5;
  }
}

/* Returns the signal that the tracee is to get. */
static int emulate(struct tracee *tracee, int signal_number) {
  registers now;
  uint16_t instruction = 0;
  uint64_t value;
  if (ptrace(PTRACE_GETREGS, tracee->task.id, 0, &now) != 0)
    return signal_number;
  copy(false, tracee->task.id, now.rip, &instruction, sizeof instruction);
  drop_closed_events();
  if (signal_number == SIGILL && instruction == UD2) {
    emulate_cpuid(&now);
  } else if (signal_number == SIGSEGV && instruction == RDPMC &&
             pmu_rdpmc(&tracee->task, (uint32_t)now.rcx, &value)) {
    now.rax = (uint32_t)value;
    now.rdx = value >> 32;
  } else {
    return signal_number;
  }
  now.rip += sizeof instruction;
  ptrace(PTRACE_SETREGS, tracee->task.id, 0, &now);
  return 0;
}

static struct tracee *tracee_of(int id) {
  for (unsigned i = tracee_count; i--;)
    if (tracees[i].task.id == id)
      return &tracees[i];
  if (tracee_count == MOST_TASKS)
    errx(99, "too many threads");
  tracees[tracee_count].task.id = id;
  return &tracees[tracee_count++];
}

/* A new task may stop before its parent tells of it, and then waits. */
static void adopt_child(const struct tracee *parent) {
  unsigned long id = 0;
  ptrace(PTRACE_GETEVENTMSG, parent->task.id, 0, &id);
  struct tracee *child = tracee_of((int)id);
  child->task =
      (struct task){(int)id, parent->task.kind, &parent->task, ++sequence, parent->task.last_exec};
  if (child->has_stopped)
    ptrace(PTRACE_SYSCALL, id, 0, 0);
}

static void handle_stop(struct tracee *tracee, int status) {
  long signal_number = 0;
  int cause = status >> 16;
  if (WSTOPSIG(status) == (SIGTRAP | 0x80)) {
    stop_at_call(tracee);
  } else if (cause == PTRACE_EVENT_EXEC) {
    tracee->in_call = true;
    tracee->task.last_exec = ++sequence;
    pmu_advance(&tracee->task, 1);
  } else if (cause == 0) {
    signal_number = emulate(tracee, WSTOPSIG(status));
  } else if (cause != PTRACE_EVENT_STOP) {
    adopt_child(tracee);
  }
  tracee->has_stopped = true;
  if (tracee->task.born)
    ptrace(PTRACE_SYSCALL, tracee->task.id, 0, signal_number);
}

static void take_setting(char *text) {
  static const struct {
    const char *name;
    long *value;
  } settings[] = {{"paranoid", &paranoid},
                  {"errno", &forced_errno},
                  {"amd", &amd},
                  {"family", &family},
                  {"model", &model},
                  {"read_cost", &machine.read_cost},
                  {"watchdog", &machine.watchdog},
                  {"weigh", &machine.weigh},
                  {"wander", &machine.wander},
                  {"from_top", &machine.from_top},
                  {"start_kind", &start_kind},
                  {"no_rdpmc", &machine.no_rdpmc}};
  const char *name = strsep(&text, "=");
  for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
    if (strcmp(name, settings[i].name) == 0) {
      *settings[i].value = strtol(text, NULL, 0);
      return;
    }
  if (strcmp(name, "kind") != 0 || machine.kind_count == MOST_KINDS)
    errx(99, "bad setting %s", name);
  struct kind *kind = &machine.kinds[machine.kind_count++];
  kind->type = (unsigned)strtoul(text, &text, 10);
  kind->general = (unsigned)strtoul(text + 1, &text, 10);
  kind->fixed = (unsigned)strtoul(text + 1, &text, 10);
}

static int start(char **command) {
  int go[2];
  int child = pipe2(go, O_CLOEXEC) == 0 ? fork() : -1;
  if (child == 0) {
    close(go[1]);
    if (read(go[0], &child, 1) == 1)
      execvp(command[0], command);
    _exit(127);
  }
  long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL | PTRACE_O_TRACEEXEC |
                 PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK;
  if (child < 0 || ptrace(PTRACE_SEIZE, child, 0, options) != 0 || write(go[1], "", 1) != 1)
    err(99, "cannot trace");
  tracee_of(child)->task = (struct task){child, (unsigned)start_kind, .born = ++sequence};
  return child;
}

static void write_opens(void) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/opens", root);
  FILE *file = fopen(path, "w");
  if (!file || fprintf(file, "%ld %ld", machine.opens, machine.reservations) < 0 || fclose(file))
    err(99, "%s", path);
}

int main(int argc, char **argv) {
  int first = 2, status = 0;
  for (; first < argc && strchr(argv[first], '='); first++)
    take_setting(argv[first]);
  if (first >= argc)
    errx(99, "no program");
  root = argv[1];
  int program = start(argv + first);
  closings = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  for (int id; (id = waitpid(-1, &status, __WALL)) > 0 && (id != program || WIFSTOPPED(status));)
    if (WIFSTOPPED(status))
      handle_stop(tracee_of(id), status);
  drop_closed_events();
  write_opens();
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
