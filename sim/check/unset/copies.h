// The unset bits that copies of structs, unions, arrays and vectors have put in global memory.
#pragma once

#include "sim/check/checks.h"
#include "sim/check/unset/shadow.h"

// What the work-groups of a launch share.
typedef struct UnsetLaunchCopies UnsetLaunchCopies;

UnsetLaunchCopies *unset_copies_begin(const CheckSetting *setting);
// A state serves one work-group after another. Retiring the last one completes the findings.
UnsetCopies *unset_copies_create(UnsetLaunchCopies *launch, Arena *arena);
void unset_copies_retire(UnsetCopies *copies);

// Whether a store is part of a copy, which makes it no use of these bits of its data, unset at this offset.
bool unset_is_copy(const ExecMachine *machine, const ExecAccess *access, uint32_t offset_bytes,
                   uint64_t bits);
// Comes before each write to a buffer. The bytes then count as set, until unset_copies_store says otherwise.
void unset_copies_overwrite(UnsetCopies *copies, const ExecWarp *warp, const ExecAccess *access);
void unset_copies_store(UnsetCopies *copies, const ExecWarp *warp, const ExecAccess *access, uint64_t lane,
                        uint32_t element, Unset value);
bool unset_copies_any(const UnsetCopies *copies);
Unset unset_copies_load(UnsetCopies *copies, uint32_t region, uint32_t offset_bytes, uint32_t size_bytes);
// Reports the members that are still unset, and forgets everything.
void unset_copies_end_group(UnsetCopies *copies, const ExecGroup *group);
