// Finds a kernel by the name that a user gives. Spaces and the suffixes of numbers do not count, "reduce"
// also names "reduce<float>", a mangled symbol will do, and NULL names any kernel but a constructor.
#pragma once

#include "host/device/module.h"

// C++ for OpenCL makes a kernel of the constructors of a file's global objects.
bool kernel_is_constructor(const IsaSignature *signature);
bool kernel_matches(const IsaSignature *signature, const char *wanted);
uint32_t kernel_count_matches(const LaunchModule *module, const char *wanted);
// The one kernel of that name. `path` is the module's, for the message.
bool kernel_choose(const LaunchModule *module, const char *path, const char *wanted, uint32_t *index,
                   Error *error);
// Appends the kernel templates of that name, one on each line, as in "fill<typename T, int N>".
bool kernel_list_templates(const LaunchModule *module, const char *wanted, Text *lines, Error *error);
// Appends an example of how to name an instance of the template on such a line: "fill<float, 32>".
void kernel_format_instance(Text *text, const char *declaration);
