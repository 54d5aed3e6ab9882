/* Its fork handlers are older than the runtime's. One waits for a thread that needs the runtime. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void (*instrumented)(void);

static void *call_on_thread(void *unused) {
  instrumented();
  return unused;
}

static void wait_for_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, call_on_thread, NULL);
  pthread_join(thread, NULL);
}

static void call(void) {
  instrumented();
}

int main(void) {
  pthread_atfork(wait_for_thread, call, call);
  *(void **)&instrumented = dlsym(dlopen("./library.so", RTLD_NOW), "instrumented");
  call();
  if (fork() == 0) {
    call();
    return 0;
  }
  int status;
  wait(&status);
  printf("%d\n", status);
}
