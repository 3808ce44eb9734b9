#pragma once

#include <stdbool.h>

// Gives each __managed__ variable new memory and its initial value, once a reset has freed the old. For use
// within a call.
bool cuda_bind_managed_variables(void);
