// Collects the tables of isa/source.h while a reader builds a function, and copies them into the program. A
// reader adds a call wherever it inlines a function or learns that a compiler did, adds blocks and variables
// within, and puts the scope into each instruction's location.
//
// Names and types are not copied until ir_source_finish, so they must last that long.
#pragma once

#include "base/list.h"
#include "isa/source.h"

// A hash table from a reader's own keys to numbers other than 0.
typedef struct {
    struct IrSourceEntry *entries;
    uint32_t count, capacity;
} IrSourceMap;

// Zeroed, but for its arena, it is empty.
typedef struct {
    Arena *arena;
    LIST(IsaCall) calls; // without `caller` and `file`, which follow from the site
    LIST(IsaSourceScope) scopes;
    LIST(IsaSourceVariable) variables;
    LIST(IsaAssignment) assignments;
    IrSourceMap paths;
} IrSource;

// The bytes of variables that one IR value is assigned to: a list whose cells never change.
typedef struct IrHolder {
    uint32_t variable, offset_bytes, size_bytes;
    const struct IrHolder *next;
} IrHolder;

// These return the new scope. The kernel is the call whose site is in ISA_FILE_SCOPE.
uint32_t ir_source_add_call(IrSource *source, const char *function, IsaLocation site);
uint32_t ir_source_add_block(IrSource *source, uint32_t parent);
// Returns its index. The type may be NULL.
uint32_t ir_source_add_variable(IrSource *source, IsaSourceVariable variable);
// Instructions must come in the order of the program.
void ir_source_add_assignments(IrSource *source, uint32_t pc, uint32_t result, const IrHolder *holders);
// `files` are the program's, and must last as long as the arena.
IsaSource ir_source_finish(const IrSource *source, const char *const *files, Arena *arena);

// Where the number for a key is kept, which is 0 at first. Valid until the next call.
uint32_t *ir_source_map_slot(Arena *arena, IrSourceMap *map, uint64_t key);
