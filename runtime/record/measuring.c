#include "runtime/record/measuring.h"

struct pi_measuring pi_measuring;
const pi_cost pi_no_cost;
