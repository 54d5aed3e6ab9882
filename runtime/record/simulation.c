#include "runtime/record/simulation.h"

#include "runtime/base/message.h"
#include "runtime/record/claim.h"
#include "runtime/simulation/entries.h"
#include "runtime/simulation/layout.h"
#include "runtime/simulation/models.h"
#include "runtime/simulation/operations.h"

/* For a thread that cannot have a model: nothing passes it, and the model then does nothing. */
static struct pi_filter no_filter;

/* Only a thread with a state is seen to end, and gives its model back. */
static struct pi_filter *attach(const void *main_frame) {
  if (!pi_thread_get())
    return &no_filter;
  struct pi_own_work work;
  pi_own_work_begin(&work);
  struct pi_model *model = pi_model_get();
  if (!model) {
    pi_warn_out_of_memory();
  } else if (main_frame) {
    pi_model_clear_filter(model);
    pi_layout_set_stack(main_frame);
  }
  pi_own_work_end(&work);
  return model ? &model->filter : &no_filter;
}

void pi_simulation_connect(const struct pi_unit *unit) {
  struct pi_simulation *module = unit->simulation;
  if (!module) {
    pi_warn("code that is compiled with `simulate` and -flto is not simulated unless it is linked "
            "with -fplugin too");
  } else if (!pi_measuring.plan->simulated) {
    pi_warn("a library that is compiled with `simulate` was loaded after measuring began, and is "
            "not simulated; compile the program with `simulate` too");
  } else if (pi_measuring.plan->model && !module->filter_offset) {
    pi_unseen_add_module(module);
    module->access = pi_access_entry;
    module->branch = pi_branch_entry;
    module->describe = pi_describe_operation;
    module->attach = attach;
    module->filter_offset = (char *)&pi_model - (char *)__builtin_thread_pointer();
  }
}
