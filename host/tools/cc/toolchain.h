// What the steps of one run of simt-cc share: the toolkit folder, a scratch folder, and a way to run tools.
#pragma once

#include "base/text.h"
#include "frontend/source/fatbin.h"
#include "frontend/source/shell_words.h"
#include "host/tools/cc/command.h"

// The version of CUDA whose interface the toolkit has.
#define TOOLKIT_RELEASE "12.0"

// An object with relocatable device code refers to this and its unit's name, and a device link defines it.
#define DEVICE_LINK_SYMBOL "__simt_device_link_"

typedef struct {
    const Command *command;
    const char *toolkit, *scratch;
    const char *clang, *host_compiler;
    const char *openmp_folder; // that holds LLVM's library; NULL if that is not installed
} Toolchain;

#define WORDS_ADD(arena, words, ...)                            \
    words_add(arena, words, (const char *const[]){__VA_ARGS__}, \
              sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))

// build.c
void words_add(Arena *arena, StringList *words, const char *const *more, size_t count);
// How much of a path comes before its ending.
int path_stem_length(const char *path);
const char *toolchain_find_toolkit(Arena *arena, Error *error);
bool toolchain_open(Toolchain *toolchain, Command *command, Error *error);
void toolchain_close(Toolchain *toolchain);
// The tool's standard error goes to `log`, or is ours if that is NULL. A tool that fails has said why, so the
// error's message is then empty.
bool toolchain_run(const Toolchain *toolchain, StringList words, Text *log, Error *error);
// Whether it is ours, or NVIDIA's or AMD's, which ours replaces.
bool toolchain_is_toolkit_include(Arena *arena, const char *folder);

// compile.c. Does the command's phase for one source; for the phases that link, it makes an object. `output`
// is NULL for standard output. Any thread may call, each with its own number.
bool compile_source(const Toolchain *toolchain, const Input *source, uint32_t number, const char *output,
                    Error *error);

// diagnostics.c. Prints the host pass's messages, and those of the device pass that are not among them.
void diagnostics_print(const char *host_log, const char *device_log);

// resources.c. Prints what each kernel of an executable fat binary needs on the default GPU.
bool resources_print(const Text *image, Error *error);

// references.c. Whether the units define all that the first `checked_count` of them use.
bool references_check(const Fatbin *units, uint32_t unit_count, uint32_t checked_count, Error *error);

// link.c. The sources among the inputs have been replaced by their objects.
bool link_inputs(const Toolchain *toolchain, const Input *inputs, uint32_t input_count, const char *output,
                 Error *error);
