/* Polls, of which each fifth has items; then requests on a thread with a name. */
#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

static int poll_queue(int round) {
  return round % 5 ? 0 : 8;
}

static void request(int micros) {
  usleep(micros);
}

static void *serve(void *unused) {
  prctl(PR_SET_NAME, "<b>io");
  request(1);
  request(20000);
  return unused;
}

int main(void) {
  int items = 0;
  for (int round = 0; round < 100; round++)
    items += poll_queue(round);
  pthread_t thread;
  return pthread_create(&thread, NULL, serve, NULL) || pthread_join(thread, NULL) || items != 160;
}
