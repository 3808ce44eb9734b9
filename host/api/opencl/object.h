// What contexts, queues, memory objects, samplers, programs, kernels and events share: handles and lifetimes.
//
// Objects lie in blocks that are never freed, and a released one rests for a while before its place is used
// again. So any handle can be checked, and a stale one gets an error code, not a crash in the loader.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "host/api/opencl/call.h"

typedef struct Object {
    const cl_icd_dispatch *dispatch; // the loader expects it first
    struct ObjectClass *class;
    cl_context context;     // held; NULL in a context
    atomic_uint references; // the program's
    atomic_uint holds;      // those, and the platform's own; 0 once it is destroyed
    uint64_t number;        // counts a class's objects from 1
    struct Object *next_free;
} Object;

enum { OBJECT_MAX_BLOCKS = 32 };

typedef struct ObjectClass {
    const char *name;
    size_t size_bytes;
    void (*destroy)(void *object); // releases what it owns; may be NULL
    cl_int invalid_status;
    const char *invalid_status_name;

    char *blocks[OBJECT_MAX_BLOCKS]; // each twice as large as the one before
    atomic_uint block_count;
    Object *first_free, *last_free;
    uint64_t free_count, made_count;
} ObjectClass;

#define OBJECT_CLASS(noun, Handle, destructor, invalid)                               \
    {                                                                                 \
        .name = (noun), .size_bytes = sizeof(*(Handle)NULL), .destroy = (destructor), \
        .invalid_status = (invalid), .invalid_status_name = #invalid                  \
    }

// Zeroed, with one reference. Like object_drop, it takes the state lock.
void *object_create(ObjectClass *class, cl_context context);
// A reference of the platform's own. Both accept NULL.
void *object_hold(void *object);
void object_drop(void *object);
// Holds the object only if it is still the one that had this number.
bool object_hold_if_same(void *object, uint64_t number);

bool object_is_live(const ObjectClass *class, const void *handle);
// Also refuses an object of another context than the call's earlier ones.
bool object_check(Call *call, const ObjectClass *class, const void *handle);

// The whole of a clRetain or clRelease call.
cl_int object_retain(const char *call_name, const ObjectClass *class, void *handle);
cl_int object_release(const char *call_name, const ObjectClass *class, void *handle);
