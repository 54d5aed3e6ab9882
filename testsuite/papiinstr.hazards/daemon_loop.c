/* Runs until it is killed, or with an argument until its last thread has ended. */
#include <pthread.h>
#include <unistd.h>

static void serve(void) {
  usleep(1000);
}

int main(int argc, char **argv) {
  (void)argv;
  for (int turn = 0; argc == 1 || turn < 20; turn++)
    serve();
  pthread_exit(NULL);
}
