/* GCC only: a task copies an array of variable length.
 * Constructs whose data or whose end the plugin touches. What it prints must not change. */
#include <cstdio>
#include <numeric>
#include <omp.h>
#include <stdexcept>
#include <vector>

static void cancelled() {
  int reached = 0;
  for (int canceller = 0; canceller < 3; canceller++) {
#pragma omp parallel num_threads(3) shared(reached)
    {
#pragma omp cancel parallel if (omp_get_thread_num() == canceller)
#pragma omp barrier
#pragma omp atomic
      reached++;
    }
#pragma omp parallel num_threads(3)
    {
#pragma omp for schedule(dynamic)
      for (int i = 0; i < 100; i++) {
#pragma omp cancel for if (i == 5)
      }
    }
  }
  std::printf("past the cancellation: %d\n", reached);
}

static void copied_data(int count) {
  std::vector<int> values(count, 2);
  int lengths[count], sum = 0;
  std::iota(lengths, lengths + count, 1);
#pragma omp parallel num_threads(2) default(none) shared(values, lengths, sum, count)
#pragma omp single
  {
#pragma omp task firstprivate(values, lengths) depend(out : sum)
    sum = values[count - 1] + lengths[count - 1];
#pragma omp taskwait depend(in : sum)
#pragma omp taskloop simd reduction(+ : sum) num_tasks(3)
    for (int i = 0; i < count; i++)
      sum += i;
  }
  std::printf("copied: %d\n", sum);
}

static void reductions(int count) {
  int sum = 0, last = 0, running = 0;
  std::vector<int> scanned(count);
#pragma omp parallel num_threads(3) reduction(task, + : sum)
#pragma omp task in_reduction(+ : sum)
  sum += 7;
#pragma omp parallel for reduction(inscan, + : running) num_threads(2)
  for (int i = 0; i < count; i++) {
    running += i;
#pragma omp scan inclusive(running)
    scanned[i] = running;
  }
#pragma omp teams distribute parallel for simd num_teams(2) lastprivate(last) reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += last = i;
#pragma omp target teams distribute parallel for map(sum) reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += i;
  std::printf("reduced: %d %d %d\n", sum, last, scanned[count / 2]);
}

static void nested() {
  int caught = 0;
  omp_set_max_active_levels(2);
#pragma omp parallel sections num_threads(2) reduction(+ : caught)
  {
#pragma omp parallel num_threads(2) reduction(+ : caught)
    try {
      throw std::runtime_error("inside");
    } catch (const std::exception &) {
      caught++;
    }
#pragma omp section
    caught += 10;
  }
  std::printf("caught: %d\n", caught);
}

int main() {
  cancelled();
  copied_data(9);
  reductions(9);
  nested();
}
