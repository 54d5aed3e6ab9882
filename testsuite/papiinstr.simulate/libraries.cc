// Each function leaves its work to prebuilt code, on lines that are no longer in L1.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <string>

#define KERNEL static __attribute__((noipa))

constexpr size_t line = 64, size = 1000 * line;
constexpr int count = 2000;

alignas(line) static volatile char other[size];
static void *small[count];

struct key { // with a node's links and a block's header, one line
  long values[3];
  bool operator<(const key &next) const {
    return values[0] < next.values[0];
  }
};
using tree = std::set<key>;

static void empty_l1() {
  for (size_t at = 0; at < size; at += line)
    other[at] = 1;
}

KERNEL void *clears(size_t bytes) {
  return calloc(bytes, 1);
}

KERNEL void *leaves_mapped_zeros() {
  return calloc(size, 1000);
}

KERNEL void *moves(void *block) {
  return realloc(block, size + size / 2);
}

KERNEL char *duplicates(const char *text) {
  return strdup(text);
}

KERNEL void frees_small(void **blocks) {
  for (int i = 0; i < count; i++)
    free(blocks[i]);
}

KERNEL void *sweeps_small() {
  return malloc(2000);
}

KERNEL long steps_on(const tree &all) {
  return std::distance(all.begin(), all.end());
}

KERNEL long steps_back(const tree &all) {
  return std::distance(all.rbegin(), all.rend());
}

KERNEL void appends(std::string &to, const char *from) {
  to.append(from, size);
}

KERNEL void assigns(std::string &to, const std::string &from) {
  to = from;
}

// So that the blocks which come next, of a line each, have header and links in one line.
static void *align_heap() {
  void *volatile block = nullptr;
  for (int i = 0; i < 1000 || reinterpret_cast<size_t>(block) % line != 32; i++)
    block = malloc(i < 1000 ? line - 8 : line + 8);
  return block;
}

int main() {
  align_heap();
  for (void *&block : small)
    block = malloc(line - 8);
  empty_l1();
  frees_small(small);
  empty_l1();
  void *kept = sweeps_small();

  tree all;
  align_heap();
  for (long i = 0; i < count; i++)
    all.insert({{i}});
  empty_l1();
  long steps = steps_on(all);
  empty_l1();
  steps += steps_back(all);

  empty_l1();
  char *text = static_cast<char *>(clears(size));
  memset(text, 'x', size - 1);
  empty_l1();
  char *copy = duplicates(text);
  empty_l1();
  text = static_cast<char *>(moves(text));

  std::string one, another;
  empty_l1();
  appends(one, copy);
  empty_l1();
  assigns(another, one);
  printf("%ld %zu %zu %d\n", steps, strlen(text), another.size(), kept && leaves_mapped_zeros());
}
