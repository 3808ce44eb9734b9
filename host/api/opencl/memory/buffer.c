#include "host/api/opencl/memory/buffer.h"

#include <inttypes.h>
#include <string.h>

#include "host/api/opencl/context.h"
#include "host/api/opencl/device.h"
#include "host/api/opencl/simulator.h"

bool buffer_check(Call *call, cl_mem buffer) {
    return object_check(call, &memory_class, buffer) &&
           REQUIRE(call, !memory_is_image(buffer), CL_INVALID_MEM_OBJECT, "an image is given for a buffer");
}

bool buffer_check_range(Call *call, cl_mem buffer, size_t offset_bytes, size_t size_bytes) {
    return REQUIRE(call,
                   offset_bytes <= buffer->size_bytes && size_bytes <= buffer->size_bytes - offset_bytes,
                   CL_INVALID_VALUE, "%zu bytes at offset %zu run past the end of a buffer of %zu bytes",
                   size_bytes, offset_bytes, buffer->size_bytes);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size_bytes, void *host_bytes,
                      cl_int *status) {
    Call call = CALL_BEGIN;
    cl_mem buffer = NULL;
    if (object_check(&call, &context_class, context) && memory_check_flags(&call, flags, host_bytes) &&
        REQUIRE(&call, size_bytes && size_bytes <= simulator->max_object_bytes, CL_INVALID_BUFFER_SIZE,
                "a buffer has from 1 to %" PRIu64 " bytes, not %zu", simulator->max_object_bytes, size_bytes))
        buffer =
            memory_create(&call, (MemoryDescription){CL_MEM_OBJECT_BUFFER, flags, size_bytes, host_bytes});
    if (buffer && flags & CL_MEM_COPY_HOST_PTR)
        memcpy(memory_bytes(buffer), host_bytes, size_bytes);
    return call_end_with(&call, buffer, status);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *details,
                         cl_int *status) {
    Call call = CALL_BEGIN;
    const cl_buffer_region *region = details;
    cl_mem buffer = NULL;
    if (buffer_check(&call, parent) &&
        REQUIRE(&call, !parent->parent, CL_INVALID_MEM_OBJECT, "a sub-buffer cannot have sub-buffers") &&
        REQUIRE(&call, type == CL_BUFFER_CREATE_TYPE_REGION && region, CL_INVALID_VALUE,
                "a sub-buffer needs CL_BUFFER_CREATE_TYPE_REGION and a region") &&
        REQUIRE(&call, region->size, CL_INVALID_BUFFER_SIZE, "the region's size is 0") &&
        buffer_check_range(&call, parent, region->origin, region->size) &&
        REQUIRE(&call, region->origin % DEVICE_ALIGNMENT_BYTES == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                "the origin, %zu, is not a multiple of %d bytes", region->origin, DEVICE_ALIGNMENT_BYTES))
        buffer =
            memory_create_view(&call, (MemoryDescription){CL_MEM_OBJECT_BUFFER, flags, region->size, NULL},
                               parent, region->origin);
    return call_end_with(&call, buffer, status);
}
