/* One thread polls a port for bursts of packets, and two workers checksum and forward them. */
#include "mini_odp.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
  PACKETS = 100000,
  BURST = 32,
  WORKERS = 2
};
enum {
  TIME_TO_LIVE = 8,
  CHECKSUM = 10
}; /* offsets in the packet */

static uint16_t checksum(const uint8_t *bytes, size_t size) {
  uint32_t sum = 0;
  for (size_t i = 0; i + 1 < size; i += 2)
    sum += (uint32_t)bytes[i] << 8 | bytes[i + 1];
  while (sum >> 16)
    sum = (sum & 0xffff) + (sum >> 16);
  return (uint16_t)~sum;
}

static int receive_burst(odp_buffer_t spare[BURST]) {
  int count = odp_pktin_recv(spare, BURST);
  for (int i = 0; i < count; i++) {
    odp_queue_enq(spare[i]);
    spare[i] = odp_buffer_alloc();
  }
  return count;
}

/* One packet in ten has no time to live left, and is dropped. */
static void process_packet(odp_buffer_t buffer) {
  uint8_t *packet = odp_buffer_addr(buffer);
  if (packet[TIME_TO_LIVE] > 0) {
    packet[TIME_TO_LIVE]--;
    uint16_t sum = checksum(packet, odp_buffer_size(buffer));
    packet[CHECKSUM] = (uint8_t)(sum >> 8);
    packet[CHECKSUM + 1] = (uint8_t)sum;
    odp_pktout_send(buffer);
  }
  odp_buffer_free(buffer);
}

static void *work(void *unused) {
  odp_init_local();
  for (odp_buffer_t buffer; (buffer = odp_schedule());)
    process_packet(buffer);
  return unused;
}

int main(void) {
  odp_init_global();
  odp_init_local();
  pthread_t workers[WORKERS];
  for (int i = 0; i < WORKERS; i++) {
    int error = pthread_create(&workers[i], NULL, work, NULL);
    if (error) {
      fprintf(stderr, "pipeline: cannot start a worker: %s\n", strerror(error));
      return 1;
    }
  }
  odp_buffer_t spare[BURST];
  for (int i = 0; i < BURST; i++)
    spare[i] = odp_buffer_alloc();
  for (int received = 0; received < PACKETS;)
    received += receive_burst(spare);
  odp_queue_close();
  for (int i = 0; i < WORKERS; i++)
    pthread_join(workers[i], NULL);
  printf("received %d packets, sent %" PRIu64 " bytes\n", PACKETS, odp_pktout_bytes());
  return 0;
}
