#include "runtime/process/extension.h"

const struct pi_extension *pi_extension;
