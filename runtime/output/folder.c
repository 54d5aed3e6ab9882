#include "runtime/output/folder.h"

#include "common/results/schema.h"
#include "runtime/base/check.h"
#include "runtime/base/identity.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/base/open.h"
#include "runtime/base/options.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  MOST_NAME_TRIES = 1000,
  LABEL_SIZE = 200,
  RUN_PATH_SIZE = PATH_MAX + 4 * PI_FILE_NAME_SIZE,
};

struct run_directory {
  char name[PI_FILE_NAME_SIZE]; /* empty until it is made */
  struct pi_kept kept;
};

static struct pi_folder results, *folders = &results;
static struct run_directory run;
static char run_path[RUN_PATH_SIZE];
static struct {
  char name[PI_FILE_NAME_SIZE]; /* empty while there is none */
  struct pi_directory folder;
} draft;
/* An ancestor's that was given to a new user, who may be unable to write to the folder itself. */
static struct run_directory haven;
static bool is_in_haven;
static uid_t holder = PI_SAME_USER;

/* As mkdir -p. True if it made the last part. */
static bool make_directories(const char *path) {
  static char partial[PATH_MAX];
  if (pi_make_directory(AT_FDCWD, path) == 0)
    return true;
  if (errno != ENOENT || strlen(path) >= sizeof partial)
    return false;
  for (const char *slash = path; (slash = strchr(slash + 1, '/')) && slash[strspn(slash, "/")];) {
    *(char *)mempcpy(partial, path, (size_t)(slash - path)) = '\0';
    pi_make_directory(AT_FDCWD, partial);
  }
  return pi_make_directory(AT_FDCWD, path) == 0;
}

static void report_folder(const char *path, int error_number) {
  if (!pi_was_closed_by_program(error_number))
    pi_warn("cannot write results to %s: %s; %s", path, pi_error_text(error_number),
            error_number == EMFILE ? "keep the soft limit on open files below the hard one"
                                   : "set PAPIINSTR_DIR to a writable folder");
}

struct pi_directory pi_open_folder(struct pi_folder *folder) {
  PI_CHECK(pi_holds_lock());
  int fd = pi_kept_fd(&folder->kept);
  if (fd >= 0)
    return (struct pi_directory){fd, folder->path, true};
  fd = pi_open_directory(folder->path);
  if (fd < 0 && errno == ENOENT &&
      ((folder->is_our_own = make_directories(folder->path)) || errno == EEXIST))
    fd = pi_open_directory(folder->path);
  if (fd < 0)
    report_folder(folder->path, errno);
  else if (folder->kept.is_open && !pi_is_kept_file(&folder->kept, fd))
    pi_warn("the program closed our descriptor for %s; results go to what now has that path, which "
            "after chroot is under the new root",
            folder->path);
  return (struct pi_directory){fd, folder->path, false};
}

void pi_close_directory(struct pi_directory directory) {
  if (directory.fd >= 0 && !directory.is_kept)
    close(directory.fd);
}

void pi_report_file(struct pi_directory directory, const char *name, int error_number) {
  if (!pi_was_closed_by_program(error_number))
    pi_warn("cannot write %s/%s: %s", directory.path, name, pi_error_text(error_number));
}

void pi_folder_add(struct pi_folder *folder) {
  folder->next = folders;
  folders = folder;
}

void pi_folders_start(void) {
  results.path = pi_options.directory;
  for (struct pi_folder *folder = folders; folder; folder = folder->next) {
    struct pi_directory directory = pi_open_folder(folder);
    if (directory.fd >= 0 && !folder->is_our_own &&
        faccessat(directory.fd, ".", W_OK | X_OK, AT_EACCESS) != 0)
      report_folder(folder->path, errno);
    pi_close_directory(directory);
  }
}

/* The directory of the haven's children. */
static int open_haven(int folder) {
  int kept = pi_kept_fd(&haven.kept);
  int parent = kept >= 0 ? kept : pi_open_subdirectory(folder, haven.name);
  int fd = parent < 0 ? -1 : pi_open_or_make_subdirectory(parent, PI_CHILDREN);
  int error_number = errno;
  if (parent != kept && parent >= 0)
    close(parent);
  errno = error_number;
  return fd;
}

/* A process that execs itself keeps its name and id, so the name may be taken. */
static int take_run_name(int parent, int (*take)(int parent, const char *name)) {
  pi_process_label(run.name, LABEL_SIZE);
  size_t length = strlen(run.name);
  int result;
  for (int tries = 2; (result = take(parent, run.name)) < 0; tries++) {
    if (errno != EEXIST || tries > MOST_NAME_TRIES) {
      if (errno != EBADF)
        *run.name = '\0';
      break;
    }
    snprintf(run.name + length, sizeof run.name - length, ".%d", tries);
  }
  return result;
}

/* EBADF: the program has just closed `parent`, which says nothing about the name. */
static int open_or_make_run_directory(int parent) {
  int fd = *run.name ? pi_open_subdirectory(parent, run.name) : -1;
  if (fd >= 0 || (*run.name && errno == EBADF))
    return fd;
  return take_run_name(parent, pi_make_subdirectory);
}

static int find_run_directory(void) {
  struct pi_directory folder = pi_open_folder(&results);
  int fd = folder.fd < 0 || is_in_haven ? -1 : open_or_make_run_directory(folder.fd);
  if (fd < 0 && *haven.name && (is_in_haven || errno != EBADF)) {
    int parent = open_haven(folder.fd);
    is_in_haven = parent >= 0 && (fd = open_or_make_run_directory(parent)) >= 0;
    if (parent >= 0)
      close(parent);
  }
  if (fd < 0 && folder.fd >= 0)
    report_folder(folder.path, errno);
  pi_close_directory(folder);
  return fd;
}

static void format_run_path(char *path, const char *folder, const char *name) {
  snprintf(path, RUN_PATH_SIZE, "%s/%s%s%s%s%s", folder, is_in_haven ? haven.name : "",
           is_in_haven ? "/" PI_CHILDREN "/" : "", run.name, *name ? "/" : "", name);
}

struct pi_directory pi_open_run_directory(void) {
  int kept = pi_kept_fd(&run.kept);
  struct stat status;
  if (kept >= 0 && fstat(kept, &status) == 0 && status.st_nlink == 0) { /* it was removed */
    pi_kept_close(&run.kept);
    kept = -1;
  }
  int fd = kept >= 0 ? kept : find_run_directory();
  format_run_path(run_path, results.path, "");
  return (struct pi_directory){fd, run_path, kept >= 0};
}

struct pi_directory pi_open_draft(void) {
  if (*run.name || *haven.name)
    return (struct pi_directory){.fd = -1};
  char label[LABEL_SIZE];
  pi_process_label(label, sizeof label);
  draft.folder = pi_open_folder(&results);
  int fd = pi_make_subdirectory(draft.folder.fd, pi_hidden_name(draft.name, label));
  if (fd < 0) {
    *draft.name = '\0';
    pi_close_directory(draft.folder);
  }
  snprintf(run_path, sizeof run_path, "%s/%s", results.path, label);
  return (struct pi_directory){fd, run_path, false};
}

static int rename_draft(int folder, const char *name) {
  int result = renameat(folder, draft.name, folder, name);
  if (result != 0 && (errno == ENOTEMPTY || errno == ENOTDIR))
    errno = EEXIST;
  return result;
}

bool pi_reveal_draft(void) {
  if (!*draft.name)
    return true;
  bool is_named = take_run_name(draft.folder.fd, rename_draft) == 0;
  if (!is_named)
    pi_report_file(draft.folder, draft.name, errno);
  *draft.name = '\0';
  pi_close_directory(draft.folder);
  format_run_path(run_path, results.path, "");
  return is_named;
}

bool pi_look_in_run_directory(const char *name, struct stat *status) {
  char path[RUN_PATH_SIZE];
  struct pi_guard guard;
  pi_lock(&guard);
  int at = pi_kept_fd(&run.kept);
  if (at >= 0)
    snprintf(path, sizeof path, "%s", name);
  else if (is_in_haven && (at = pi_kept_fd(&haven.kept)) >= 0)
    snprintf(path, sizeof path, PI_CHILDREN "/%s/%s", run.name, name);
  else
    format_run_path(path, (at = pi_kept_fd(&results.kept)) >= 0 ? "." : results.path, name);
  bool is_made = *run.name;
  pi_unlock(&guard);
  return is_made && fstatat(at >= 0 ? at : AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW) == 0;
}

/* Traces have to be opened again if the program closes them, and old snapshots removed. */
static void give_entries(int directory, uid_t user) {
  static _Alignas(struct dirent64) char entries[4096];
  int listing = pi_open_file_at(directory, ".", O_RDONLY | O_DIRECTORY);
  for (long size; (size = syscall(SYS_getdents64, listing, entries, sizeof entries)) > 0;) {
    for (long at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
      const char *name = entries + at + offsetof(struct dirent64, d_name);
      if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
          fchownat(directory, name, user, (gid_t)-1, AT_SYMLINK_NOFOLLOW) != 0)
        break;
    }
  }
  if (listing >= 0)
    close(listing);
}

/* Once another user has had the directory, what is in it may be a hard link to anything. */
static void give(struct pi_directory directory, uid_t user, bool with_entries) {
  struct stat status;
  if (user == PI_SAME_USER || fstat(directory.fd, &status) != 0 || status.st_uid == user)
    return;
  if (with_entries && status.st_uid == geteuid() && holder == PI_SAME_USER) {
    int history = pi_open_subdirectory(directory.fd, PI_SNAPSHOTS);
    if (history >= 0) {
      give_entries(history, user);
      close(history);
    }
    give_entries(directory.fd, user);
  }
  /* A process that has given up CAP_CHOWN can still share what it owns with its own group. */
  if (fchownat(directory.fd, "", user, (gid_t)-1, AT_EMPTY_PATH) != 0 && geteuid() == 0 &&
      fchownat(directory.fd, "", (uid_t)-1, (gid_t)syscall(SYS_getegid), AT_EMPTY_PATH) == 0)
    pi_permit(directory.fd, ".", S_IRWXG);
  errno = 0;
}

static void hold(struct pi_directory directory, struct pi_kept *kept) {
  if (directory.fd >= 0 && !directory.is_kept)
    pi_keep(kept, directory.fd);
}

void pi_folder_hold(uid_t next_user) {
  pi_lock_await_lender();
  struct pi_directory directory = pi_open_run_directory();
  give(directory, next_user, true);
  hold(directory, &run.kept);
  for (struct pi_folder *folder = folders; folder; folder = folder->next) {
    directory = pi_open_folder(folder);
    if (folder->is_our_own)
      give(directory, next_user, false);
    hold(directory, &folder->kept);
  }
  if (next_user != PI_SAME_USER)
    pi_files_give_to(holder = next_user);
}

void pi_forget_run_directory(void) {
  if (holder != PI_SAME_USER && !is_in_haven && *run.name) {
    pi_kept_close(&haven.kept);
    haven = run;
  } else {
    pi_kept_close(&run.kept);
  }
  run = (struct run_directory){0};
  *draft.name = '\0';
  is_in_haven = false;
}
