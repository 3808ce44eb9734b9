// Results that the language leaves undefined, NaNs, and broken promises of `restrict`.
//
// None of these is a fault until it matters: an undefined result may be dropped by a later test, and a NaN by
// fmax. Following every value would slow all launches for the sake of a few. So the usual checked run only
// notices that there is something to follow (suspects.c, alias.c), and a further run then follows it
// (trace.c).
#pragma once

#include "sim/check/checks.h"

typedef struct AliasMap AliasMap;

// What the runs of one launch share. Zeroed, it suspects nothing.
typedef struct {
    atomic_bool has_undefined, has_overflow, has_nan, has_alias;
    AliasMap *aliases;
} ValueSuspects;

static inline bool values_are_suspect(const ValueSuspects *suspects) {
    return suspects->has_undefined || suspects->has_overflow || suspects->has_nan || suspects->has_alias;
}

// For the usual run.
Check values_screen(const CheckSetting *setting, ValueSuspects *suspects);
Check alias_screen(const CheckSetting *setting, ValueSuspects *suspects);
// For the further one. Of its findings, take those for which values_made is true.
Check values_trace(const CheckSetting *setting, const ValueSuspects *suspects);
Check alias_trace(const CheckSetting *setting, const ValueSuspects *suspects);
void alias_map_destroy(AliasMap *map);

static inline bool values_made(const Finding *finding) {
    return finding->kind == FINDING_UNDEFINED || finding->kind == FINDING_NAN ||
           finding->kind == FINDING_ALIAS;
}
