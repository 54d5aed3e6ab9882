#include <cstdlib>
#include <new>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

int main() {
  for (int i = 0; i < 3; i++) {
    pthread_mutex_lock(&lock);
    void *volatile block = malloc(sizeof(int));
    int *volatile copy = new int(*new (block) int(i));
    delete copy;
    free(block);
    pthread_mutex_unlock(&lock);
  }
}
