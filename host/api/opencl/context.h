// Contexts. All share the one device; a context only keeps objects apart, and hears of failed calls.
#pragma once

#include "host/api/opencl/object.h"

typedef void ContextCallback(const char *message, const void *details, size_t details_bytes, void *user_data);

struct _cl_context {
    Object object;
    cl_context_properties properties[5]; // two pairs and the zero after them, at most
    size_t property_count;
    ContextCallback *callback;
    void *user_data;
};

extern ObjectClass context_class;

void context_notify(cl_context context, const char *message);
