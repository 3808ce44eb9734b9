#include "host/api/opencl/memory/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/api/opencl/info.h"
#include "host/api/opencl/lock.h"
#include "host/api/opencl/memory/map.h"
#include "host/api/opencl/queue/command.h"
#include "host/api/opencl/simulator.h"

enum {
    DEVICE_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    PLACEMENT = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

static void destroy(void *object) {
    cl_mem memory = object;
    while (memory->destructors.count) {
        MemoryListener listener = LIST_POP(memory->destructors);
        listener.function(memory, listener.user_data);
    }
    free(memory->destructors.items);
    map_forget_all(memory);
    if (memory->allocation)
        device_free(simulator->monitor.device, memory->allocation, "clReleaseMemObject");
    object_drop(memory->parent);
}

ObjectClass memory_class = OBJECT_CLASS("memory object", cl_mem, destroy, CL_INVALID_MEM_OBJECT);

bool memory_check_flags(Call *call, cl_mem_flags flags, const void *host_bytes) {
    bool takes_pointer = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    return REQUIRE(call, !(flags & ~(cl_mem_flags)(DEVICE_ACCESS | HOST_ACCESS | PLACEMENT)),
                   CL_INVALID_VALUE, "0x%" PRIX64 " is no set of memory flags", flags) &&
           REQUIRE(call, count_bits(flags & DEVICE_ACCESS) <= 1 && count_bits(flags & HOST_ACCESS) <= 1,
                   CL_INVALID_VALUE, "the flags name two kinds of access for the device, or for the host") &&
           REQUIRE(call, !(flags & CL_MEM_USE_HOST_PTR) || count_bits(flags & PLACEMENT) == 1,
                   CL_INVALID_VALUE,
                   "CL_MEM_USE_HOST_PTR goes with neither CL_MEM_ALLOC_HOST_PTR nor CL_MEM_COPY_HOST_PTR") &&
           REQUIRE(call, takes_pointer == !!host_bytes, CL_INVALID_HOST_PTR,
                   "host_ptr is %s CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR",
                   host_bytes ? "given without" : "NULL in spite of");
}

// `parent` may be NULL.
static cl_mem create(Call *call, MemoryDescription request, cl_mem parent, size_t offset_bytes) {
    cl_mem memory = object_create(&memory_class, call->context);
    memory->type = request.type;
    memory->flags = request.flags;
    memory->size_bytes = request.size_bytes;
    memory->parent = object_hold(parent);
    char name[32];
    snprintf(name, sizeof name, "%s %" PRIu64, memory_is_image(memory) ? "image" : "buffer",
             memory->object.number);
    MemoryRequest wanted = {.size_bytes = request.size_bytes,
                            .host_bytes = request.flags & CL_MEM_USE_HOST_PTR ? request.host_bytes : NULL,
                            .traits = {.name = name,
                                       .is_read_only = request.flags & CL_MEM_READ_ONLY,
                                       .is_write_only = request.flags & CL_MEM_WRITE_ONLY,
                                       .starts_unset = !parent && !request.host_bytes,
                                       .belongs_to_program = true}};
    Device *device = simulator->monitor.device;
    MemorySpan span = {offset_bytes, offset_bytes + request.size_bytes};
    Error error;
    memory->allocation =
        parent ? device_allocate_window(device, parent->allocation, span, 0, &wanted.traits, &error)
               : device_allocate(device, &wanted, &error);
    if (REQUIRE(call, memory->allocation, CL_MEM_OBJECT_ALLOCATION_FAILURE, "%.300s", error.message))
        return memory;
    object_drop(memory);
    return NULL;
}

cl_mem memory_create(Call *call, MemoryDescription request) {
    request.flags = request.flags ? request.flags : CL_MEM_READ_WRITE;
    return create(call, request, NULL, 0);
}

// Whether a view asks for some access that its parent forbids.
static bool widens(cl_mem_flags flags, cl_mem_flags parent_flags) {
    cl_mem_flags device = flags & DEVICE_ACCESS, host = flags & HOST_ACCESS & ~CL_MEM_HOST_NO_ACCESS;
    return (device && parent_flags & (CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY) & ~device) ||
           (host && parent_flags & HOST_ACCESS & ~host);
}

cl_mem memory_create_view(Call *call, MemoryDescription request, cl_mem parent, size_t offset_bytes) {
    if (!REQUIRE(call, !(request.flags & PLACEMENT), CL_INVALID_VALUE,
                 "the host pointer flags are the buffer's") ||
        !memory_check_flags(call, request.flags, request.host_bytes) ||
        !REQUIRE(call, !widens(request.flags, parent->flags), CL_INVALID_VALUE,
                 "the flags allow an access that the buffer's forbid"))
        return NULL;
    request.flags |= parent->flags & (PLACEMENT | (request.flags & DEVICE_ACCESS ? 0 : DEVICE_ACCESS) |
                                      (request.flags & HOST_ACCESS ? 0 : HOST_ACCESS));
    return create(call, request, parent, offset_bytes);
}

bool memory_check_host_access(Call *call, cl_mem memory, bool reads, bool writes) {
    return REQUIRE(call, !reads || !(memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)),
                   CL_INVALID_OPERATION, "its flags forbid the host to read this memory object") &&
           REQUIRE(call, !writes || !(memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)),
                   CL_INVALID_OPERATION, "its flags forbid the host to write this memory object");
}

cl_int clRetainMemObject(cl_mem memory) {
    return object_retain(__func__, &memory_class, memory);
}

cl_int clReleaseMemObject(cl_mem memory) {
    return object_release(__func__, &memory_class, memory);
}

cl_int clSetMemObjectDestructorCallback(cl_mem memory, MemoryCallback *callback, void *user_data) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &memory_class, memory) &&
        REQUIRE(&call, callback, CL_INVALID_VALUE, "the callback is NULL")) {
        state_lock();
        LIST_PUSH(NULL, memory->destructors, (MemoryListener){callback, user_data});
        state_unlock();
    }
    return call_end(&call);
}

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t room, void *value, size_t *size) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &memory_class, memory)) {
        const Info table[] = {
            INFO(CL_MEM_TYPE, cl_mem_object_type, memory->type),
            INFO(CL_MEM_FLAGS, cl_mem_flags, memory->flags),
            INFO(CL_MEM_SIZE, size_t, memory->size_bytes),
            INFO(CL_MEM_HOST_PTR, void *, memory->flags &CL_MEM_USE_HOST_PTR ? memory_bytes(memory) : NULL),
            INFO(CL_MEM_MAP_COUNT, cl_uint, map_count(memory)),
            INFO(CL_MEM_REFERENCE_COUNT, cl_uint, memory->object.references),
            INFO(CL_MEM_CONTEXT, cl_context, memory->object.context),
            INFO(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem, memory->parent),
            INFO(CL_MEM_OFFSET, size_t, memory_is_image(memory) ? 0 : memory->allocation->offset_bytes),
        };
        INFO_ANSWER(&call, ((InfoQuery){name, room, value, size}), table);
    }
    return call_end(&call);
}

// There is only one memory, so nothing moves.
static DeviceEvent *submit_migration(const DeviceSubmission *submission, void *details, Error *error) {
    (void)details;
    return device_submit_marker(submission, DEVICE_MARKER_ALONE, error);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *memories,
                                  cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *waits,
                                  cl_event *event) {
    Call call = CALL_BEGIN;
    Submission submission = {CL_COMMAND_MIGRATE_MEM_OBJECTS, queue, wait_count, waits, .event = event};
    cl_mem_migration_flags known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    bool is_valid = command_check(&call, &submission) &&
                    REQUIRE(&call, count && memories, CL_INVALID_VALUE, "no memory object is given") &&
                    REQUIRE(&call, !(flags & ~known), CL_INVALID_VALUE,
                            "0x%" PRIX64 " is no set of migration flags", flags);
    for (cl_uint i = 0; is_valid && i < count; i++)
        is_valid = object_check(&call, &memory_class, memories[i]);
    if (is_valid)
        command_enqueue(&call, &submission, (Command){.submit = submit_migration});
    return call_end(&call);
}
