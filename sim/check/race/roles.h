// Recognises the accesses that take part in synchronisation, by where their values come from and go.
#pragma once

#include "sim/check/checks.h"

enum {
    ROLE_WAITS = 1,          // a volatile or atomic read that a loop repeats until the value suits it
    ROLE_OPENS_EXCHANGE = 2, // a plain read whose value a compare-and-swap then confirms
    ROLE_TESTS = 4,          // a volatile read that decides a branch, with no waiting
    ROLE_SIGNALS = 8,        // a volatile write of a constant, or the first write after a fence
};

// One for each instruction.
const uint8_t *roles_find(const CheckSetting *setting, Arena *arena);
