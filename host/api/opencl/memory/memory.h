// What buffers and images share.
#pragma once

#include "host/api/opencl/object.h"
#include "host/device/stream.h"
#include "isa/image.h"

typedef void MemoryCallback(cl_mem memory, void *user_data);

typedef struct {
    MemoryCallback *function;
    void *user_data;
} MemoryListener;

struct _cl_mem {
    Object object;
    cl_mem_object_type type;
    cl_mem_flags flags;
    cl_mem parent;                // held: of a sub-buffer, or of an image over a buffer
    MemoryAllocation *allocation; // a window on the parent's, if it has one
    size_t size_bytes;
    IsaImage image;
    LIST(MemoryListener) destructors; // guarded by the state lock
    LIST(struct Mapping *) mappings;  // likewise; an object without a parent has those of all its views
};

// What a memory object is made from.
typedef struct {
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size_bytes;
    void *host_bytes;
} MemoryDescription;

extern ObjectClass memory_class;

// Flags that contradict each other or the host pointer.
bool memory_check_flags(Call *call, cl_mem_flags flags, const void *host_bytes);
// In the call's context. The caller fills it for CL_MEM_COPY_HOST_PTR. NULL on an error.
cl_mem memory_create(Call *call, MemoryDescription request);
// Over part of a buffer, whose flags it inherits and may only narrow. NULL on an error.
cl_mem memory_create_view(Call *call, MemoryDescription request, cl_mem parent, size_t offset_bytes);
bool memory_check_host_access(Call *call, cl_mem memory, bool reads, bool writes);

static inline uint8_t *memory_bytes(cl_mem memory) {
    return memory->allocation->bytes;
}

static inline bool memory_is_image(cl_mem memory) {
    return memory->type != CL_MEM_OBJECT_BUFFER;
}
