/* The accesses of code that feeds no model, made on behalf of the line that called it. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_TOUCHER_H
#define PAPIINSTR_RUNTIME_SIMULATION_TOUCHER_H

#include "runtime/simulation/model.h"

/* The model has been entered. */
struct pi_toucher {
  struct pi_model *model;
  struct pi_code_place *place;
};

/* It counts no load or store. */
void pi_touch(struct pi_toucher to, uintptr_t address, uint64_t size);

/* These count one for each 32 bytes. `kind` is PI_LOADS or PI_STORES. */
void pi_sweep(struct pi_toucher to, enum pi_simulated kind, const char *at, uint64_t size);
void pi_sweep_both(struct pi_toucher to, const char *read, enum pi_simulated kind,
                   const char *other, uint64_t size);

#endif
