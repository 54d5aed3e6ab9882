// A comment with "runs" gives the figure that its line must have in the margin.
static volatile int sink;

struct guard {
  ~guard() {
    sink = 0;
  }
};

static int check(int n) { // runs 200
  if (n % 10 == 0)        // runs 200
    throw n;              // runs 20
  if (n % 25 == 1)        // runs 180
    throw 1.5;            // runs 8
  return n;               // runs 172
} // runs 172

static void pass_on(int n) {
  sink = n; // runs 100
  check(n); // runs 86–100
  sink = 0; // runs 86–100
}

static bool is_small(int n) {
  sink = 1 + (n < 50 &&   // runs 86
              n != sink); // runs 43
  return n < 50;
}

static void swallow(int n) {
  try {
    check(n);     // runs 100
    sink = 0;     // runs 86
  } catch (...) { // runs 14
    sink = 1;     // runs 14
  }
} // runs 100

int main() {
  for (int n = 0; n < 100; n++) { // runs 101
    try {
      const guard held;
      pass_on(n);      // runs 100
      if (is_small(n)) // runs 86
        sink = 1;      // runs 43
    } catch (int) {    // runs 10
      sink = 2;        // runs 10
    } catch (...) {    // runs 4
      sink = 3;        // runs 4
    }
    swallow(n); // runs 100
  }
}
