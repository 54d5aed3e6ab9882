#include "runtime/process/launch.h"

#include "runtime/base/identity.h"
#include "runtime/base/modules.h"
#include "runtime/base/options.h"
#include "runtime/process/job.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define VARIABLE "PAPIINSTR_LAUNCH="
#define SIGN_NAME "papiinstr:"
#define SIGN_LINK "/memfd:" SIGN_NAME

enum {
  /* Below every executable and Valgrind's, and in what the sanitizers leave to the program. */
  FIRST_SIGN = 0x20000,
  SIGN_TEXT_SIZE = 232, /* a memfd's name has at most 249 bytes */
  MOST_ANCESTORS = 32,
  /* The text is the job, a digest of the folder as the user gave it, and the folder as resolved. */
  SETTING_AT = PI_DIGEST_LENGTH,
  FOLDER_AT = 2 * PI_DIGEST_LENGTH,
  TEXT_SIZE = FOLDER_AT + PATH_MAX,
};

static char variable[sizeof VARIABLE - 1 + TEXT_SIZE] = VARIABLE;
static char *const text = variable + sizeof VARIABLE - 1;
/* The working directory from which the folder was resolved; empty if it was inherited. */
static char home[PATH_MAX];
static pid_t session;

static uintptr_t sign_address(size_t index) {
  return FIRST_SIGN + index * pi_auxiliary_value(AT_PAGESZ);
}

/* The last sign is one that is not full. */
static void put_up_signs(void) {
  for (size_t index = 0; index * SIGN_TEXT_SIZE <= strlen(text); index++) {
    char name[sizeof SIGN_NAME + SIGN_TEXT_SIZE];
    snprintf(name, sizeof name, SIGN_NAME "%.*s", SIGN_TEXT_SIZE, text + index * SIGN_TEXT_SIZE);
    int fd = (int)syscall(SYS_memfd_create, name, MFD_CLOEXEC);
    if (fd < 0)
      return;
    (void)mmap((void *)sign_address(index), 1, PROT_NONE, MAP_PRIVATE, fd, 0);
    close(fd);
  }
}

/* Another user's process does not get to choose where we write. */
static bool read_signs(pid_t process, char *found) {
  for (size_t index = 0; (index + 1) * SIGN_TEXT_SIZE < TEXT_SIZE; index++) {
    char path[96], name[sizeof SIGN_LINK + SIGN_TEXT_SIZE + sizeof " (deleted)"];
    snprintf(path, sizeof path, "/proc/%d/map_files/%lx-%lx", process, sign_address(index),
             sign_address(index + 1));
    ssize_t length = readlink(path, name, sizeof name) - (ssize_t)strlen(SIGN_LINK " (deleted)");
    struct stat link;
    if (length < 0 || strncmp(name, SIGN_LINK, strlen(SIGN_LINK)) != 0 || lstat(path, &link) != 0 ||
        link.st_uid != geteuid())
      return false;
    memcpy(found + index * SIGN_TEXT_SIZE, name + strlen(SIGN_LINK), (size_t)length);
    found[index * SIGN_TEXT_SIZE + (size_t)length] = '\0';
    if (length < SIGN_TEXT_SIZE)
      return true;
  }
  return false;
}

static bool find_in_ancestors(char *found) {
  pid_t ancestor = 0;
  for (int i = 0;
       i < MOST_ANCESTORS && ancestor != 1 && (ancestor = pi_lineage_of(ancestor).parent); i++)
    if (read_signs(ancestor, found))
      return true;
  return false;
}

/* Not unsetenv, which shells define for themselves. */
static bool take_variable(char *found) {
  for (char **entry = __environ; entry && *entry; entry++) {
    if (strncmp(*entry, VARIABLE, strlen(VARIABLE)) != 0)
      continue;
    snprintf(found, TEXT_SIZE, "%s", *entry + strlen(VARIABLE));
    for (; *entry; entry++)
      entry[0] = entry[1];
    return true;
  }
  return false;
}

static bool is_well_formed(void) {
  return strspn(text, "0123456789abcdef") == FOLDER_AT && text[FOLDER_AT] == '/';
}

/* A process that was given another folder than its ancestor keeps that. */
void pi_launch_join(void) {
  const char *given = pi_options.given_directory;
  char setting[PI_DIGEST_LENGTH + 1];
  pi_digest(setting, given ? given : "");
  bool is_child = !pi_auxiliary_value(AT_SECURE) &&
                  (take_variable(text) || find_in_ancestors(text)) && is_well_formed();
  if (!pi_job_of_ranks(pi_process.job) && !is_child)
    pi_job_of_process(pi_process.job, 0);
  if (!*pi_process.job)
    memcpy(pi_process.job, text, PI_DIGEST_LENGTH);
  if (!is_child || (given && memcmp(text + SETTING_AT, setting, PI_DIGEST_LENGTH) != 0)) {
    snprintf(text + SETTING_AT, TEXT_SIZE - SETTING_AT, "%s%s", setting, pi_options.directory);
    if (!getcwd(home, sizeof home))
      *home = '\0';
  } else {
    pi_options.directory = text + FOLDER_AT;
  }
  memcpy(text, pi_process.job, PI_DIGEST_LENGTH);
  session = (pid_t)syscall(SYS_getsid, 0);
  put_up_signs();
}

/* A process that has left its session is a daemon, whose ancestors are about to go. */
static bool needs_variable(void) {
  static char scratch[TEXT_SIZE]; /* guarded by the lock */
  if (pi_options.given_directory && *pi_options.given_directory == '/')
    return false;
  if (getcwd(scratch, sizeof scratch) && strcmp(scratch, home) == 0)
    return false;
  return syscall(SYS_getsid, 0) != session || !find_in_ancestors(scratch);
}

char *const *pi_with_variable(char *const *variables, const char *added, struct pi_arena *arena) {
  size_t count = 0, name_length = strcspn(added, "=") + 1;
  for (; variables && variables[count]; count++)
    if (strncmp(variables[count], added, name_length) == 0)
      return variables;
  char **copy = PI_NEW(arena, char *, count + 2);
  if (!copy)
    return variables;
  for (size_t i = 0; i < count; i++)
    copy[i] = variables[i];
  copy[count] = (char *)added;
  return copy;
}

char *const *pi_launch_pass_on(char *const *variables, struct pi_arena *arena) {
  return *text && needs_variable() ? pi_with_variable(variables, variable, arena) : variables;
}
