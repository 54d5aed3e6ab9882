#include "uncompiled.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

static int answer(void) {
  return 9;
}

int main(void) {
  if (raw_fork() == 0)
    exit(answer());
  int status;
  wait(&status);
  printf("%d\n", status);
}
