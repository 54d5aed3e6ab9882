/* Every way to wait in OpenMP. A line that says "waits N" is a site of [omp wait] with N calls. */
#include <omp.h>
#include <stdio.h>

static int total;

static void add(int amount) {
  __atomic_fetch_add(&total, amount, __ATOMIC_RELAXED);
}

static void orphaned(void) {
#pragma omp barrier /* waits 3 */
}

static void shared_work(int count) {
#pragma omp parallel num_threads(3) /* waits 3 */
  {
#pragma omp for /* waits 3 */
    for (int i = 0; i < count; i++)
      add(i);
#pragma omp for nowait
    for (int i = 0; i < count; i++)
      add(i);
#pragma omp for schedule(dynamic) /* waits 3 */
    for (int i = 0; i < count; i++) {
#pragma omp critical /* waits 10 */
      add(1);
    }
#pragma omp for simd collapse(2) /* waits 3 */
    for (int i = 0; i < count; i++)
      for (int j = 0; j < count; j++)
        add(j);
#pragma omp sections /* waits 3 */
    {
      add(2);
#pragma omp section
      add(3);
    }
#pragma omp single /* waits 3 */
    {
#pragma omp task
      add(4);
#pragma omp taskwait /* waits 1 */
    }
    orphaned();
  }
}

static void cancelled(void) {
  for (int canceller = 0; canceller < 4; canceller++) {
#pragma omp parallel num_threads(3) /* waits 12 */
    {
#pragma omp cancel parallel if (omp_get_thread_num() == canceller)
    }
  }
}

static void alone(void) {
  omp_nest_lock_t lock;
  omp_init_nest_lock(&lock);
#pragma omp parallel num_threads(1) /* waits 1 */
  {
    for (int i = 0; i < 100; i++)
      omp_set_nest_lock(&lock); /* waits 100 */
    for (int i = 0; i < 100; i++)
      omp_unset_nest_lock(&lock);
  }
  omp_destroy_nest_lock(&lock);
}

static void locks(int count) {
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel for ordered schedule(dynamic) num_threads(2) /* waits 2 */
  for (int i = 0; i < count; i++) {
    omp_set_lock(&lock); /* waits 10 */
    omp_unset_lock(&lock);
#pragma omp ordered /* waits 10 */
    printf("%d ", i);
  }
  omp_destroy_lock(&lock);
}

int main(void) {
  shared_work(10);
  locks(10);
  cancelled();
  alone();
  printf("%d\n", total);
  return 0;
}
