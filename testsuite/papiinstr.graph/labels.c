/* Switches, and conditions that hold. GCC turns most of these ?: round. It is C++ too. */
enum color {
  RED,
  GREEN,
  PINK = 7,
};

struct point {
  int x;
};

static volatile int sink;

static int opaque(int n) {
  return sink + n;
}

static void by_number(long n) {
  switch (n) {
  case -1:
    break;
  case 5 ... 9:
    sink = 1;
    break;
  case 77:
    break;
  default:
    sink = 2;
  }
}

static void by_name(enum color color) {
  switch (color) {
  case RED:
  case PINK:
    sink = 1;
    break;
  case GREEN:
    sink = 2;
  }
}

static void by_letter(const char *text) {
  switch (*text) {
  case 'a':
    sink = 1;
    break;
  case '\n':
  case ',':
    sink = 2;
    break;
  default:
    sink = 3;
  }
}

static void if_not(int n) {
  if (!(n > 1))
    sink = 1;
}

static int constant_first(int n, int other) {
  return n < 2 ? 1 : other;
}

static int variable_first(int n) {
  return n < 2 ? n : opaque(n - 1) + opaque(n - 2);
}

static int field_last(const struct point *point) {
  return !point ? -1 : (point->x);
}

static int nested(int n) {
  return n == 1 ? 0 : n == 5 ? opaque(1) : opaque(2);
}

static int either(int n) {
  return n == 1 || opaque(n) ? 0 : opaque(2);
}

#define UNLESS(condition, value) ((condition) ? 0 : opaque(value))

static long in_macro(int n) {
  return UNLESS(n < 2, 5);
}

static int both(int n) {
  return n < 2 && opaque(n);
}

static int in_order(int n) {
  return n < 2 ? opaque(n) : n;
}

int main(void) {
  by_number(77), by_number(5), by_number(9), by_number(0);
  by_name(GREEN), by_name(GREEN), by_name(PINK);
  by_letter("a"), by_letter(",");
  if_not(1);
  sink = constant_first(1, 2) + variable_first(1) + field_last(0) + nested(1) + in_order(1);
  sink = either(1) + in_macro(1) + both(1);
  return 0;
}
