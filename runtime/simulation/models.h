/* The models of all threads. Everything here needs the lock. */
#ifndef PAPIINSTR_RUNTIME_SIMULATION_MODELS_H
#define PAPIINSTR_RUNTIME_SIMULATION_MODELS_H

#include "runtime/simulation/model.h"

/* `wanted` has a bit for each pi_simulated. False if memory ran out. */
bool pi_models_start(const struct pi_geometry *geometry, uint32_t wanted);

/* The calling thread's, made if need be. Null if memory ran out. */
struct pi_model *pi_model_get(void);
/* For a thread that ends. Its model is emptied for another, but for its results. */
void pi_model_retire(void);

/* Visits every model that was ever made. */
void pi_models_visit(void (*visit)(const struct pi_model *model, void *context), void *context);

#endif
