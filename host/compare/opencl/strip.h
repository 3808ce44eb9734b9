// Removes a module's debug information. A device has no use for it, and a translator crashes on the forms
// that a later version of itself writes.
#pragma once

#include "host/compare/spirv.h"

// In place. All other ids stay as they are.
void strip_debug_information(Spirv *spirv);
