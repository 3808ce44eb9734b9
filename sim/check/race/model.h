// The memory model: which pairs of accesses are a race, and how grave each is. order.h says what happens
// before what; all other rules are here.
//
// PTX, OpenCL and Vulkan agree on the core. Two accesses conflict if they share a byte and one writes. They
// race unless one happens before the other, or both are strong and the scope of each takes in the other's
// work-item (PTX calls that morally strong, and OpenCL inclusive scope). Atomics are strong. The languages
// differ in these points:
//
// - PTX makes a volatile access a relaxed atomic for the whole system, and `volatile` or `coherent` is how
//   OpenCL C 1.x and shaders write one. Yet most volatile data are no such thing, and a sum that is kept in
//   them still loses updates. So a volatile access is strong only on a flag: a word that is waited on or
//   tested.
// - OpenCL C 1.x has no scopes. Its fences commit accesses to memory, a barrier holds such a fence, and its
//   atomic functions serve the whole device, although all of them compile to the work-group's scope.
// - In a shader, a write reaches another work-group only if both accesses are coherent or atomic.
//
// A race that no known GPU or compiler turns into a wrong result is a warning.
#pragma once

#include "sim/check/race/kernel.h"

// In rising order of concern.
typedef enum {
    CONFLICT_NONE,
    // Warnings.
    CONFLICT_SAME_VALUE,
    CONFLICT_READ_FIRST,     // a read has its value before a barrier or flag lets the write go ahead
    CONFLICT_OPENS_EXCHANGE, // see ROLE_OPENS_EXCHANGE
    CONFLICT_PRECHECK,       // see ROLE_PRECHECKS
    CONFLICT_LOCKSTEP,       // volatile accesses within a warp, on a GPU that keeps its lanes together
    CONFLICT_FENCED_FLAG,    // a plain access to a flag, which a fence keeps in place
    CONFLICT_UNACQUIRED,     // a hand-off lacks its acquire, where no cache is likely to hold the old data
    // Errors.
    CONFLICT_NARROW_SCOPE, // between atomics
    CONFLICT_RACE,
    CONFLICT_STALE,        // a hand-off lacks its acquire, and a cache or register may hold the old data
    CONFLICT_UNRELEASED,   // a hand-off lacks its release
    CONFLICT_NOT_COHERENT, // a shader's hand-off is complete, but for the qualifier
    CONFLICT_PLAIN_FLAG,
    CONFLICT_TWO_STEPS, // see ROLE_FIRST_STEP
} ConflictKind;

static inline bool conflict_is_error(ConflictKind kind) {
    return kind >= CONFLICT_NARROW_SCOPE;
}

// How far an earlier access is from happening before a later one.
typedef enum {
    GAP_NONE,
    GAP_ACQUIRE, // it was released, and the later work-item has read the flag but not acquired
    GAP_FENCE,   // flags or barriers put the two in sequence, but do not order this memory
    GAP_WHOLE,
} OrderGap;

// How a work-item came by a release that it has not acquired.
enum { HEARD_BY_WAIT = 1, HEARD_BY_LOCK = 2 };

// An instruction's access to one cell, whoever makes it.
typedef struct {
    uint32_t pc;
    uint16_t bytes; // a bit for each byte of the cell
    bool is_write : 1, is_strong : 1;
    bool is_second_step : 1; // it has that role, and its work-item made the first on this word
} AccessKind;

typedef struct {
    AccessKind earlier, later;
    const ExecRegion *region;
    IsaScope reach; // the narrowest that takes in both work-items
    OrderGap gap;
    unsigned heard_by;
    bool is_on_flag;         // some loop waits on the cell
    bool has_same_value;     // both write one value, or one reads what it has itself written
    bool is_one_instruction; // they are lanes of a warp that execute it together
} AccessPair;

// One for each instruction.
uint8_t *model_find_scopes(const IsaProgram *program, Arena *arena);
// The accesses must share a byte, and one must write. A greater reach or gap never gives less concern, so the
// greatest tell whether a pair of kinds needs comparing at all.
ConflictKind model_judge(const RaceKernel *kernel, const AccessPair *pair);
