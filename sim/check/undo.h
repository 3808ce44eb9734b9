// Lets a launch run again from its inputs, by saving each page of a buffer before it is first written.
#pragma once

#include "sim/check/watch.h"

typedef struct Undo Undo;

// Serves every machine of one launch. NULL when the system refuses the address space.
Undo *undo_create(const ExecMachine *machine);
void undo_destroy(Undo *undo);
// Before a write by at least one lane. The check does this for every write.
void undo_save(Undo *undo, const ExecWarp *warp, const ExecAccess *access);
Check undo_check(Undo *undo);
void undo_restore(const Undo *undo);
