// The compiler: from a module to a program for the simulated machine. reader.h says how an input format comes
// in, and source/ makes SPIR-V from source files.
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "base/text.h"
#include "frontend/spirv/text_note.h"
#include "frontend/target.h"
#include "isa/program.h"

// A validated module. Use it from one thread at a time.
typedef struct FrontendModule FrontendModule;

typedef struct {
    const void *bytes;
    size_t size_bytes;
    const char *path;           // of the file that the user named, for messages
    const SpirvTextNote *notes; // for assembly: one for each instruction
    size_t note_count;
} FrontendSpirv;

// Copies what it needs. NULL on an error.
FrontendModule *frontend_load(const FrontendSpirv *spirv, Error *error);
void frontend_module_destroy(FrontendModule *module);

uint32_t frontend_kernel_count(const FrontendModule *module);
// Valid as long as the module.
const IsaSignature *frontend_kernel(const FrontendModule *module, uint32_t index);

// Appends a line for each thing in the module that is ignored though it may bear on results.
void frontend_warnings(const FrontendModule *module, Text *log);
// Whether all that the kernels use is defined and supported. Compiling one checks as much for that one.
bool frontend_check_kernels(FrontendModule *module, Error *error);
// Sets a specialisation constant, for the signatures and programs that are asked for from now on.
bool frontend_specialize(FrontendModule *module, uint32_t id, uint64_t bits, Error *error);

// The caller owns the program, which outlives the module. NULL on an error.
IsaProgram *frontend_compile(FrontendModule *module, uint32_t kernel_index, const FrontendTarget *target,
                             Error *error);
// Appends the kernel's IR as it is after a pass, after "read", or after "all" of them; see ir/print.h.
bool frontend_dump_ir(FrontendModule *module, uint32_t kernel_index, const FrontendTarget *target,
                      const char *after, Text *text, Error *error);
