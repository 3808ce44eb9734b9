// Which source files are a library's and not the user's. What their code does is reported at the user's call.
#pragma once

#include <stdbool.h>

// True for the headers of the system, a compiler, a vendor's toolkit, and Thrust, CUB and libcu++.
bool isa_is_library_file(const char *path);
