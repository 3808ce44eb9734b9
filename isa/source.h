// What a program knows of its source: calls, scopes, variables, and the registers that hold those. The tables
// know no source language and no module format; a reader fills them through frontend/ir/source.h.
//
// Every call is inlined, so a function that is called twice is here twice, each time with its own scopes and
// variables. An instruction's location names its innermost scope, and that gives its whole call stack:
//
//     instruction --> block --> body of `at` --> IsaCall `at`, from line 9 --> IsaCall of the kernel
//
// A recursive function's deeper calls share one copy, a routine, whose IsaCall has the site of the outermost.
//
// Functions of simt's own headers do not appear. Their instructions lie at the user's call.
#pragma once

#include "isa/source_type.h"

typedef struct {
    uint32_t line;   // from 1; 0 where the module has no lines
    uint16_t column; // likewise
    uint16_t file;   // index into IsaProgram.files
    uint32_t scope;  // index into IsaSource.scopes
} IsaLocation;

// One inlined copy of a function: a frame of the call stack.
typedef struct IsaCall {
    const char *function;         // empty where the module does not name it
    const struct IsaCall *caller; // NULL for the kernel, which has no site either
    const char *file;             // the path of the site's file
    IsaLocation site;
    // Calls that are reached through the same lines share this number, and users see them as one. It is 0 for
    // the kernel, and grows roughly in the order of the source.
    uint32_t path;
} IsaCall;

enum { ISA_FILE_SCOPE = 0 }; // the scope outside all functions

// A function's body, or a block within one.
typedef struct {
    uint32_t parent; // the scope around it in the text, which for a body is ISA_FILE_SCOPE
    uint32_t call;   // index into IsaSource.calls
} IsaSourceScope;

typedef struct {
    const char *name;
    const IsaSourceType *type; // opaque where unknown
    IsaLocation declared;      // with the scope that it belongs to
    uint32_t param_number;     // from 1; 0 for what is no parameter
} IsaSourceVariable;

// A result of an instruction is the new value of some bytes of a variable.
typedef struct {
    uint32_t pc, result;
    uint32_t variable; // index into IsaSource.variables
    uint32_t offset_bytes, size_bytes;
} IsaAssignment;

// A zeroed IsaSource knows nothing. Pointer types here keep their targets.
typedef struct {
    const IsaCall *calls; // each after its caller; a compiler's wrappers make the kernel appear twice
    const IsaSourceScope *scopes;
    const IsaSourceVariable *variables;
    const IsaAssignment *assignments; // by pc; only the build as written has them
    uint32_t call_count, scope_count, variable_count, assignment_count;
} IsaSource;

// The innermost frame at a location; NULL outside all functions.
const IsaCall *isa_call_at(const IsaSource *source, IsaLocation location);
// One number for a line and the lines of the calls that lead to it. Within a file, later lines get greater
// ones.
uint64_t isa_line_key(const IsaSource *source, IsaLocation location);
// Whether code in the scope `inner` can name the variables of `outer`.
bool isa_scope_sees(const IsaSource *source, uint32_t inner, uint32_t outer);
// Orders call stacks by the lines of their calls, outermost first. They may be of different programs.
int isa_call_compare(const IsaCall *a, const IsaCall *b);
// Copies a call, its callers and their strings. NULL stays NULL.
const IsaCall *isa_call_copy(Arena *arena, const IsaCall *call);
