// The device code that a program carries. As a program or a shared library that simt-cc built is loaded, it
// registers its fat binaries (frontend/source/fatbin.h), and the host's stand-in for each kernel and
// variable in them. A module is read only when something in it is first asked for.
//
// Any thread may call. The calls may unwind (base/unwind.h), and hold no lock when they do.
#pragma once

#include "host/api/monitor/monitor.h"

typedef struct {
    LaunchModule *code;
    MonitorSource source;
    uint32_t max_registers;     // from -maxrregcount, for LaunchSettings; 0 for no cap
    uint32_t architecture;      // that it was compiled for, as in sm_80
    MemoryVariables *variables; // the context's to create and to destroy; NULL at first
} RegistryModule;

typedef struct {
    RegistryModule *module;
    uint32_t kernel_index;
} RegistryKernel;

// memory_variable(module->variables, program, variable) gives its memory.
typedef struct {
    RegistryModule *module;
    const IsaProgram *program;
    const IsaVariable *variable;
} RegistryVariable;

// `handle` is what host code gets by naming a kernel, and `shadow` the address that it gets by naming a
// variable. The error is ERROR_INVALID where nothing is registered at the address, and ERROR_COMPILE where
// the module does not load or lacks the thing. What they fill in lasts as long as the process.
bool registry_find_kernel(const void *handle, RegistryKernel *kernel, Error *error);
bool registry_find_variable(const void *shadow, RegistryVariable *variable, Error *error);
// The mangled name of the variable whose shadow holds this address, or NULL. It reads no module. A program
// that passes such an address to a kernel or to cudaMemcpy has forgotten cudaGetSymbolAddress.
const char *registry_shadow_name(const void *address);
// Visits each registered module that has been read, as a reset of the device must.
void registry_each_module(void (*visit)(RegistryModule *module, void *context), void *context);

// One fat binary in the program's memory, until its library is closed.
typedef struct RegistryBinary RegistryBinary;
bool registry_is_loaded(const RegistryBinary *binary);
// Lets registry_find_variable know a variable by this address. Without a size it is no shadow.
void registry_add_variable(RegistryBinary *binary, const void *shadow, const char *name, size_t size_bytes);

// For a program that loads a fat binary itself. The image is copied. NULL on an error.
RegistryModule *registry_open_module(const void *image, size_t size_bytes, Error *error);
// Its `variables` must have been destroyed.
void registry_close_module(RegistryModule *module);
// By the mangled name. These work on a module from either origin.
bool registry_module_kernel(RegistryModule *module, const char *symbol, RegistryKernel *kernel, Error *error);
bool registry_module_variable(RegistryModule *module, const char *symbol, RegistryVariable *variable,
                              Error *error);
