/* One DPDK logical core fills objects from a pool and passes them through a ring, which
 * another polls. */
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>

#include <rte_eal.h>
#include <rte_errno.h>
#include <rte_launch.h>
#include <rte_lcore.h>
#include <rte_mempool.h>
#include <rte_ring.h>

/* The ring has room for the whole pool, so enqueueing always succeeds. */
enum {
  BURSTS = 20000,
  BURST = 32,
  POOL_SIZE = 8191,
  RING_SIZE = 8192
};

static struct rte_mempool *pool;
static struct rte_ring *ring;
static uint64_t total;

static void produce_burst(uint64_t first) {
  void *objects[BURST];
  if (rte_mempool_get_bulk(pool, objects, BURST) != 0)
    rte_exit(1, "the pool is empty\n");
  for (int i = 0; i < BURST; i++)
    *(uint64_t *)objects[i] = first + i;
  rte_ring_enqueue_burst(ring, objects, BURST, NULL);
}

static unsigned consume_burst(void) {
  void *objects[BURST];
  unsigned count = rte_ring_dequeue_burst(ring, objects, BURST, NULL);
  for (unsigned i = 0; i < count; i++)
    total += *(uint64_t *)objects[i];
  if (count > 0)
    rte_mempool_put_bulk(pool, objects, count);
  return count;
}

static int consume(void *unused) {
  (void)unused;
  for (unsigned left = BURSTS * BURST, count; left > 0; left -= count)
    if ((count = consume_burst()) == 0)
      sched_yield(); /* the two logical cores may share a CPU */
  return 0;
}

int main(int argc, char **argv) {
  if (rte_eal_init(argc, argv) < 0 || rte_lcore_count() < 2)
    rte_exit(1, "cannot start DPDK on two logical cores\n");
  pool = rte_mempool_create("objects", POOL_SIZE, sizeof(uint64_t), 0, 0, NULL, NULL, NULL, NULL,
                            SOCKET_ID_ANY, 0);
  ring = rte_ring_create("work", RING_SIZE, SOCKET_ID_ANY, RING_F_SP_ENQ | RING_F_SC_DEQ);
  if (!pool || !ring)
    rte_exit(1, "cannot create the pool and the ring: %s\n", rte_strerror(rte_errno));

  rte_eal_remote_launch(consume, NULL, rte_get_next_lcore(-1, 1, 0));
  for (uint64_t i = 0; i < BURSTS; i++) {
    while (rte_mempool_avail_count(pool) < BURST)
      sched_yield();
    produce_burst(i * BURST);
  }
  rte_eal_mp_wait_lcore();
  if (consume_burst() > 0)
    rte_exit(1, "objects were left in the ring\n");
  printf("passed %d objects; their sum is %" PRIu64 "\n", BURSTS * BURST, total);
  return rte_eal_cleanup();
}
