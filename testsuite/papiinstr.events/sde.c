/* Software-defined events, registered only after main has begun. */
#include <pthread.h>
#include <sde_lib.h>

static _Thread_local long long packets;
static long long starts;

static long long read_packets(void *unused) {
  (void)unused;
  return packets;
}

__attribute__((noipa)) static void receive(void) {
  packets += 7;
}

static void *run_thread(void *unused) {
  for (int i = 0; i < 100; i++)
    receive();
  return unused;
}

int main(void) {
  papi_handle_t library = papi_sde_init("Net");
  int mode = PAPI_SDE_RO | PAPI_SDE_DELTA;
  papi_sde_register_counter_cb(library, "packets", mode, PAPI_SDE_long_long, read_packets, NULL);
  papi_sde_register_counter_cb(library, "in, or out", mode, PAPI_SDE_long_long, read_packets, NULL);
  papi_sde_register_counter(library, "starts", mode, PAPI_SDE_long_long, &starts);
  starts += 5;
  pthread_t thread;
  pthread_create(&thread, NULL, run_thread, NULL);
  run_thread(NULL);
  return pthread_join(thread, NULL);
}
