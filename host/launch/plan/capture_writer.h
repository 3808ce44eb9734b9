// What the two files that write a capture share.
#pragma once

#include "host/device/launch.h"
#include "host/launch/data/array.h"
#include "host/launch/plan/reach.h"

typedef struct {
    const Launch *launch;
    const IsaSignature *signature;
    const char *folder, *stem; // every file's name starts with the stem
    Arena arena;
    Text text;
    Reach reach;
    KeyMap names;       // of the buffers that have been declared, by address
    KeyMap taken_names; // by their hashes
    KeyMap records;     // the elements of those allocations whose types are known, by address
    uint64_t next_lender_address;
    Error *error;
} Capture;

// With '_' for all that is no letter or digit.
const char *capture_plain_name(Capture *capture, const char *name);
// Writes the array, and appends the value that reads it back.
bool capture_add_array(Capture *capture, const char *name, const Array *array);

// capture_types.c. Fills in `records`, once the reach is known. `variables` is as in memory_variables_bind.
void capture_find_types(Capture *capture, const IsaProgram *program, MemoryAllocation *const *variables);

// capture_memory.c
// Appends the buffers and variables that the launch can reach.
bool capture_add_memory(Capture *capture);
// Afterwards, appends a buffer argument: "x", "x+16bytes" or "null".
void capture_add_pointer(Capture *capture, uint64_t address);
