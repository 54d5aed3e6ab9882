static int NAME(void) {
  return 1;
}

__attribute__((destructor)) static void unloading(void) {}

int entry(void) {
  return NAME();
}
