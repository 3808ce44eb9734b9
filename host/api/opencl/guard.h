// Turns running out of memory anywhere beneath a call into CL_OUT_OF_HOST_MEMORY; see base/unwind.h.
//
// Every parameter and result in OpenCL's API is an integer or a pointer, and every system that simt runs on
// passes each of those in a word of its own. So one function can make any of the calls, from an array of
// words.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { GUARD_MAX_WORDS = 14 };

typedef struct {
    const char *name;
    void (*function)(void);
    bool returns_status; // or else a pointer, and then its last parameter may point at a place for the status
    unsigned word_count;
    uintptr_t words[GUARD_MAX_WORDS];
} GuardedCall;

uintptr_t guard_call(const GuardedCall *call);

// clang-format off
#define GUARD_EACH_1(X) X(0)
#define GUARD_EACH_2(X) GUARD_EACH_1(X), X(1)
#define GUARD_EACH_3(X) GUARD_EACH_2(X), X(2)
#define GUARD_EACH_4(X) GUARD_EACH_3(X), X(3)
#define GUARD_EACH_5(X) GUARD_EACH_4(X), X(4)
#define GUARD_EACH_6(X) GUARD_EACH_5(X), X(5)
#define GUARD_EACH_7(X) GUARD_EACH_6(X), X(6)
#define GUARD_EACH_8(X) GUARD_EACH_7(X), X(7)
#define GUARD_EACH_9(X) GUARD_EACH_8(X), X(8)
#define GUARD_EACH_10(X) GUARD_EACH_9(X), X(9)
#define GUARD_EACH_11(X) GUARD_EACH_10(X), X(10)
#define GUARD_EACH_12(X) GUARD_EACH_11(X), X(11)
#define GUARD_EACH_13(X) GUARD_EACH_12(X), X(12)
#define GUARD_EACH_14(X) GUARD_EACH_13(X), X(13)
// clang-format on

#define GUARD_PARAMETER(index) uintptr_t word##index
#define GUARD_WORD(index) word##index
#define GUARD_ZERO(index) 0

// Defines guarded_NAME. The call in the _Generic is never made, but has the compiler check the count.
#define GUARD(name, count)                                                                            \
    static uintptr_t guarded_##name(GUARD_EACH_##count(GUARD_PARAMETER)) {                            \
        bool returns_status = _Generic(name(GUARD_EACH_##count(GUARD_ZERO)), cl_int                   \
                                       : true, default                                                \
                                       : false);                                                      \
        return guard_call(&(GuardedCall){                                                             \
            #name, (void (*)(void))(name), returns_status, count, {GUARD_EACH_##count(GUARD_WORD)}}); \
    }
