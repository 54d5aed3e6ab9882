/* Starts a child in the way that its argument names. */
#include "testsuite/lib/workload.h"

#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

static struct pages pages;

static void before(void) {}

static void in_parent(void) {}

static void in_child(void) {
  touch(&pages);
}

static void start(char *program, const char *way) {
  char *arguments[] = {program, "child", NULL};
  pid_t child;
  if (strcmp(way, "fork") == 0) {
    if (fork() == 0) {
      in_child();
      exit(0);
    }
  } else if (strcmp(way, "vfork") == 0) {
    if (vfork() == 0) {          /* NOLINT(clang-analyzer-unix.Vfork): it is what is tested */
      execv(program, arguments); /* NOLINT(clang-analyzer-unix.Vfork) */
      _exit(1);
    }
  } else if (strcmp(way, "spawn") == 0) {
    posix_spawn(&child, program, NULL, NULL, arguments, environ);
  } else if (daemon(0, 1) == 0) {
    in_child();
    exit(0);
  }
  int status;
  wait(&status);
  printf("%d\n", status);
}

int main(int argc, char **argv) {
  pages = fresh_pages(25);
  if (strcmp(argv[argc - 1], "child") == 0) {
    in_child();
    return 0;
  }
  before();
  start(argv[0], argv[argc - 1]);
  in_parent();
}
