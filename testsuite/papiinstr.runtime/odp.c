/* Two threads call an API that is inline behind a macro, as ODP's is. A third calls nothing. */
#include "testsuite/lib/workload.h"

#include <pthread.h>

static _Thread_local int id;
static _Thread_local struct pages pages;

int odp_thread_id(void) {
  return id;
}

static inline void __odp_schedule_multi(int turn) {
  if (turn == 60000)
    touch(&pages);
}
#define odp_schedule_multi __odp_schedule_multi

static void *worker(void *turns) {
  id = 7 + (*(int *)turns == 3);
  pages = fresh_pages(12);
  for (int turn = 0; turn < *(int *)turns; turn++)
    odp_schedule_multi(turn);
  return NULL;
}

int main(void) {
  int turns[] = {100001, 3, 0};
  for (int i = 0; i < 3; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, &turns[i]);
    pthread_join(thread, NULL);
  }
}
