static int work(int value) {
  return value % 2;
}

int main(void) {
  int odd = 0;
  for (int i = 0; i < 10; i++)
    odd += work(i);
  return odd != 5;
}
