/* What a leaf above this layer adds to the process's life. */
#ifndef PAPIINSTR_RUNTIME_PROCESS_EXTENSION_H
#define PAPIINSTR_RUNTIME_PROCESS_EXTENSION_H

#include "runtime/base/machine.h"
#include "common/abi.h"

/* All are called with the lock. */
struct pi_extension {
  void (*preset_options)(void); /* before pi_options_read */
  void (*start)(void);
  void (*connect)(const struct pi_unit *unit);
  void (*disconnect)(const struct pi_unit *unit);
};

/* Null unless a leaf has set it. */
PI_SHARED const struct pi_extension *pi_extension;

/* Sets it from a constructor that comes before those of all units, in a static program too. */
#define PI_EXTEND_WITH(extension)                                                                  \
  static void extend(void) {                                                                       \
    pi_extension = &(extension);                                                                   \
  }                                                                                                \
  __attribute__((used, section(".init_array.00000"))) static void (*const constructor)(void) =     \
      extend

#endif
