/* A small stand-in for a data-plane API in the style of OpenDataPlane, with one pool, one queue
 * and one simulated port. As in ODP, part of the API is in a library, and part is inline functions
 * named __odp_* behind macros. */
#ifndef MINI_ODP_H
#define MINI_ODP_H

#include <stddef.h>
#include <stdint.h>

enum {
  ODP_BUFFER_CAPACITY = 1536
};

typedef struct odp_buffer {
  struct odp_buffer *next;
  size_t size;
  uint8_t data[ODP_BUFFER_CAPACITY];
} * odp_buffer_t;

void odp_init_global(void);
/* Gives the calling thread the next id, counting from 0. */
void odp_init_local(void);
int odp_thread_id(void);

/* Waits until a buffer is free. */
odp_buffer_t odp_buffer_alloc(void);
void odp_buffer_free(odp_buffer_t buffer);

/* The port makes up the packets that it receives, and counts the bytes that it sends. A poll fills
 * up to `most` buffers and returns how many; as on a real port, that is usually none. */
int odp_pktin_recv(odp_buffer_t buffers[], int most);
void odp_pktout_send(odp_buffer_t buffer);
uint64_t odp_pktout_bytes(void);

void odp_queue_enq(odp_buffer_t buffer);
void odp_queue_close(void);
/* Waits for the next buffer; null when the queue is closed and empty. */
odp_buffer_t odp_schedule(void);

#define odp_buffer_addr __odp_buffer_addr
#define odp_buffer_size __odp_buffer_size

static inline uint8_t *odp_buffer_addr(odp_buffer_t buffer) {
  return buffer->data;
}

static inline size_t odp_buffer_size(odp_buffer_t buffer) {
  return buffer->size;
}

#endif
