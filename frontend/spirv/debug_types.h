// The source's types, as a module's debug information describes them, and the variables and functions that
// have them. All live as long as the module.
#pragma once

#include "frontend/spirv/module.h"

typedef struct {
    const char *name; // empty where unknown
    const IsaSourceType *type;
} SpirvSourceParam;

typedef struct {
    const char *symbol;
    SpirvSourceParam *params;
    uint32_t param_count;
    bool is_of_library;
} SpirvSourceFunction;

// What is known of one id.
typedef struct {
    // What a debug instruction describes, or what an OpVariable or OpFunctionParameter is declared to hold.
    const IsaSourceType *type;
    SpirvSourceFunction *function; // for a DebugFunction
    LIST(uint32_t) variables;      // for a DebugFunction or a block, the ids of its DebugLocalVariables
    // source_types.c keeps here what it has worked out. For a SPIR-V type, `type` is its counterpart.
    bool is_guessed;               // from the shape of the SPIR-V type alone
    const SpirvType *laid_out_for; // the contents of a variable, if `element` is known
    IsaLayout element;
} SpirvSourceId;

typedef struct SpirvSource {
    SpirvSourceId *ids;
    LIST(const IsaSourceType *) composites; // the structs and unions that are defined
    LIST(const SpirvSourceFunction *) functions;
} SpirvSource;

// Sets the module's `source`, if it has debug information. It never fails: a type whose description is
// malformed, circular or past the limits on types becomes opaque.
void spirv_read_debug_types(SpirvModule *module);
// The module's `source`, which is made empty if it has none.
SpirvSource *spirv_source(SpirvModule *module);
// These give NULL where the debug information does not say.
const IsaSourceType *spirv_declared_type(const SpirvModule *module, uint32_t variable_id);
const SpirvSourceFunction *spirv_source_function(const SpirvModule *module, const char *symbol);
// Programmers spell padding out under a few customary names, such as "_pad0" or "reserved".
bool spirv_names_filler(const char *member_name);
