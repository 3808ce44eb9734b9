// The clGet...Info calls. Each lists its answers in a table, and one function does the rest.
#pragma once

#include <string.h>

#include "base/bits.h"
#include "host/api/opencl/call.h"

typedef struct {
    cl_uint name;
    const void *bytes; // NULL where the answer has a size, but the caller fills it in
    size_t size_bytes;
} Info;

// The four last parameters of such a call.
typedef struct {
    cl_uint name;
    size_t room_bytes;
    void *value;
    size_t *size_bytes;
} InfoQuery;

#define INFO(name, Type, ...) \
    { name, (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}) }
#define INFO_ARRAY(name, items, count) \
    { name, items, (count) * sizeof *(items) }
#define INFO_TEXT(name, text) \
    { name, text, strlen(text) + 1 }

bool info_answer(Call *call, InfoQuery query, const Info *table, size_t count);
#define INFO_ANSWER(call, query, table) info_answer(call, query, table, COUNT_OF(table))
