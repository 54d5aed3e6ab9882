/* Calls `work` before and after each step that the arguments name. */
#include <glob.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  NOBODY = 65534,
  SWEEPS = 1500, /* at ever longer intervals, so that some fall into each step of a snapshot */
  CALLS = 10000  /* enough to open the trace */
};

__attribute__((noinline)) void work(void) {
  __asm__ volatile("");
}

static void work_a_while(void) {
  for (int i = 0; i < CALLS; i++)
    work();
}

static const char *only(const char *pattern) {
  glob_t found;
  if (glob(pattern, 0, NULL, &found) != 0)
    exit(2);
  return found.gl_pathv[0];
}

static int replace(const char *path, int (*make_link)(const char *, const char *),
                   const char *victim) {
  char *target = realpath(victim, NULL);
  int failed = rename(path, "moved") || make_link(target, path);
  free(target);
  return failed;
}

static int take(const char *step) {
  if (strcmp(step, "setuid") == 0)
    return setgid(NOBODY) || setuid(NOBODY);
  if (strcmp(step, "chroot") == 0)
    return chroot("jail") || chdir("/");
  if (strcmp(step, "umask") == 0)
    umask(0);
  if (strcmp(step, "exec") == 0)
    execl("/nonexistent", "", (char *)NULL);
  if (strcmp(step, "fork") == 0 && fork()) {
    int status;
    wait(&status);
    exit(status != 0);
  }
  for (int fd = 3; strcmp(step, "close") == 0 && fd < 8192; fd++)
    close(fd);
  for (int i = 0; strcmp(step, "sweep") == 0 && i < SWEEPS; i++) {
    usleep((useconds_t)i);
    closefrom(3);
  }
  while (strcmp(step, "serve") == 0 && poll(&(struct pollfd){0, POLLIN, 0}, 1, 1) == 0)
    work();
  if (strcmp(step, "link-directory") == 0)
    return replace(only("papiinstr-out/*"), symlink, "victims");
  if (strcmp(step, "link-trace") == 0)
    return replace(only("papiinstr-out/*/.trace*"), symlink, "victims/file");
  if (strcmp(step, "hard-link-trace") == 0)
    return replace(only("papiinstr-out/*/.trace*"), link, "victims/file");
  return 0;
}

int main(int argc, char **argv) {
  work_a_while();
  for (int i = 1; i < argc; i++) {
    if (take(argv[i]) != 0) {
      perror(argv[i]);
      return 1;
    }
    work_a_while();
  }
}
