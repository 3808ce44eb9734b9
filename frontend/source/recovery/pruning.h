// Decides what of a unit must go for the rest to compile, and edits its tokens to match.
#pragma once

#include "frontend/source/recovery/diagnostics.h"
#include "frontend/source/recovery/outline.h"

typedef enum { OMITTED_HOST_CODE, OMITTED_DEVICE_CODE, OMITTED_KERNEL } OmissionKind;

typedef struct {
    OmissionKind kind;
    const char *name;
    const char *error; // as diagnostic_format gives it
} Omission;

// How far the loss of a name spreads to the declarations that mention it, without waiting for the compiler.
typedef enum {
    SPREADS_IN_HOST_CODE, // no other declaration can take its place, so the compiler will find each real use
    SPREADS_AS_TYPE,      // the same, but it is plainly used wherever another name follows it
    SPREADS_EVERYWHERE,   // a use might now find something else, and compile
} Spread;

typedef struct {
    const char *name, *error;
    Spread spread;
} LostName;

// A zeroed Pruning with a unit is ready.
typedef struct {
    Unit *unit;
    LIST(Omission) omissions;
    LIST(LostName) lost_names;
    // A device function's body that does not compile becomes a call of __simt_error_N, which is to stand for
    // the Nth of these.
    LIST(Omission) stubs;
    const char *fatal_error; // one that leaving code out must not hide
} Pruning;

// Edits the unit to rid it of these errors. False when that cannot be done.
bool pruning_apply(Pruning *pruning, const DiagnosticList *diagnostics);
