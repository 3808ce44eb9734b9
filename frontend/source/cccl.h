// What the compilation knows of Thrust, CUB and libcu++, which are the system's own. cuda/simt/cccl.cuh has
// their settings.
#pragma once

#include <stdbool.h>

// The Debian package that has this header, as an #include spells it. NULL for a header of another library.
const char *cccl_package_of(const char *header);
// Whether a kernel's name is that of one of theirs. It may be NULL.
bool cccl_owns_kernel(const char *name);
// Whether the source seems to include one of their headers. This only looks at the text.
bool cccl_is_named(const char *source);
// The same for the headers of libcu++ whose copies are asynchronous only from sm_80 on.
bool cccl_copies_are_named(const char *source);
