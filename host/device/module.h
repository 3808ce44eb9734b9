// A source's kernels in both builds. Each build is loaded, and each program compiled, when first needed, and
// then kept. Any number of threads may use one module at once.
#pragma once

#include "frontend/source/source.h"

typedef enum { LAUNCH_AS_WRITTEN, LAUNCH_OPTIMIZED, LAUNCH_BUILD_COUNT } LaunchBuild;
typedef unsigned LaunchBuilds; // a set: 1 << LaunchBuild

typedef struct LaunchModule LaunchModule;

// Loads the given builds now, side by side, and another when it is needed. `request->optimize` is ignored,
// and the rest is copied. `output` may be NULL; it gets the log and SPIR-V of one build. NULL on an error.
LaunchModule *launch_module_open(const SourceRequest *request, LaunchBuilds builds, SourceOutput *output,
                                 Error *error);
// Takes over modules that the caller has loaded. Either may be NULL, and the other then stands in for it.
LaunchModule *launch_module_adopt(FrontendModule *as_written, FrontendModule *optimized);
// Copies of signatures alone, for a machine that has no compiler. It gives no program.
LaunchModule *launch_module_describe(const IsaSignature *kernels, uint32_t count);
void launch_module_destroy(LaunchModule *module);

// Unlike its address, no other module of the process ever has it.
uint64_t launch_module_serial(const LaunchModule *module);
uint32_t launch_kernel_count(const LaunchModule *module);
// Valid as long as the module.
const IsaSignature *launch_kernel(const LaunchModule *module, uint32_t index);
// With those that follow them: the kernels of a fat binary's variables.
uint32_t launch_symbol_count(const LaunchModule *module);
// By its mangled name. This also finds the kernels of a fat binary's variables, which are not counted.
bool launch_find_symbol(const LaunchModule *module, const char *symbol, uint32_t *index);

// The kernels that do not compile though the rest of their file does, in the form of SourceOutput.left_out.
const Text *launch_kernels_left_out(const LaunchModule *module);
// Appends the file's kernel templates, as source_list_templates gives them. It may run the preprocessor.
bool launch_kernel_templates(const LaunchModule *module, Text *lines, Error *error);

// Sets a specialisation constant. Call it before any program or signature is asked for.
bool launch_module_specialize(LaunchModule *module, uint32_t id, uint64_t bits, Error *error);

// `target->optimize` chooses the build. The module owns the program. NULL on an error.
const IsaProgram *launch_module_program(LaunchModule *module, uint32_t kernel_index,
                                        const FrontendTarget *target, Error *error);
// Compiles it anew, to append its IR as it is after a pass.
bool launch_module_dump_ir(LaunchModule *module, uint32_t kernel_index, const FrontendTarget *target,
                           const char *after, Text *text, Error *error);
// Compiles a target for each build side by side, for launch_module_program to find.
bool launch_module_compile_both(LaunchModule *module, uint32_t kernel_index,
                                const FrontendTarget targets[LAUNCH_BUILD_COUNT], Error *error);
