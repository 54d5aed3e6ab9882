#include "mini_odp.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

enum {
  POOL_SIZE = 1024
};

struct fifo {
  pthread_mutex_t lock;
  pthread_cond_t changed;
  odp_buffer_t first, last;
  bool closed;
};

static struct fifo pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
static struct fifo queue = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
static atomic_int thread_count;
static _Thread_local int thread_id;
static _Atomic uint64_t polls, packets_received, bytes_sent;

static void put(struct fifo *fifo, odp_buffer_t buffer) {
  buffer->next = NULL;
  pthread_mutex_lock(&fifo->lock);
  *(fifo->first ? &fifo->last->next : &fifo->first) = buffer;
  fifo->last = buffer;
  pthread_mutex_unlock(&fifo->lock);
  pthread_cond_signal(&fifo->changed);
}

static odp_buffer_t take(struct fifo *fifo) {
  pthread_mutex_lock(&fifo->lock);
  while (!fifo->first && !fifo->closed)
    pthread_cond_wait(&fifo->changed, &fifo->lock);
  odp_buffer_t buffer = fifo->first;
  if (buffer)
    fifo->first = buffer->next;
  pthread_mutex_unlock(&fifo->lock);
  return buffer;
}

void odp_init_global(void) {
  static struct odp_buffer buffers[POOL_SIZE];
  for (int i = 0; i < POOL_SIZE; i++)
    put(&pool, &buffers[i]);
}

void odp_init_local(void) {
  thread_id = thread_count++;
}

int odp_thread_id(void) {
  return thread_id;
}

odp_buffer_t odp_buffer_alloc(void) {
  return take(&pool);
}

void odp_buffer_free(odp_buffer_t buffer) {
  put(&pool, buffer);
}

int odp_pktin_recv(odp_buffer_t buffers[], int most) {
  static const size_t sizes[] = {64, 64, 576, 1500};
  static const int arrivals[20] = {[5] = 2, [12] = 16, [19] = 32};
  int count = arrivals[polls++ % (sizeof arrivals / sizeof *arrivals)];
  count = count < most ? count : most;
  for (int i = 0; i < count; i++) {
    uint64_t number = packets_received++;
    buffers[i]->size = sizes[number % (sizeof sizes / sizeof *sizes)];
    memset(buffers[i]->data, (int)(number % 10), buffers[i]->size);
  }
  return count;
}

void odp_pktout_send(odp_buffer_t buffer) {
  bytes_sent += buffer->size;
}

uint64_t odp_pktout_bytes(void) {
  return bytes_sent;
}

void odp_queue_enq(odp_buffer_t buffer) {
  put(&queue, buffer);
}

void odp_queue_close(void) {
  pthread_mutex_lock(&queue.lock);
  queue.closed = true;
  pthread_mutex_unlock(&queue.lock);
  pthread_cond_broadcast(&queue.changed);
}

odp_buffer_t odp_schedule(void) {
  return take(&queue);
}
