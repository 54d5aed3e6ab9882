/* Runs a script in duktape, the same way each time. */
#include <duktape.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static const char script[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "var seen = {}, caught = 0;"
    "for (var i = 0; i < 200; i++) {"
    "  seen['key' + i % 17] = String(i / 7).replace(/(\\d)\\.(\\d+)/, '$2,$1');"
    "  try { if (i % 3) null.field; else throw new RangeError(i); } catch (e) { caught++; }"
    "}"
    "JSON.stringify([fib(15), caught, JSON.parse(JSON.stringify(seen)),"
    "  'a b c'.split(' ').map(function (s) { return s.toUpperCase(); })]);";

/* duktape seeds its string hash with the low half of its heap's address, so the heap starts at a
 * multiple of 4 GiB. */
#define HEAP_ALIGNMENT ((size_t)1 << 32)

static char *next_free;

static void *allocate(void *unused, size_t size) {
  (void)unused;
  char *block = next_free;
  next_free += (size + 15) / 16 * 16;
  return block;
}

/* Copies too much when a block grows, which is harmless in one mapping. */
static void *reallocate(void *unused, void *old, size_t size) {
  void *block = allocate(unused, size);
  return old ? memmove(block, old, size) : block;
}

static void release(void *unused, void *block) {
  (void)unused;
  (void)block;
}

int main(void) {
  char *space = mmap(NULL, 2 * HEAP_ALIGNMENT, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (space == MAP_FAILED)
    return 1;
  next_free = space + (HEAP_ALIGNMENT - (size_t)space % HEAP_ALIGNMENT);
  duk_context *context = duk_create_heap(allocate, reallocate, release, NULL, NULL);
  duk_eval_string(context, script);
  puts(duk_get_string(context, -1));
  duk_destroy_heap(context);
  return 0;
}
