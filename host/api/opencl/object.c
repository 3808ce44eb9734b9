#include "host/api/opencl/object.h"

#include <string.h>

#include "base/alloc.h"
#include "host/api/opencl/lock.h"

enum { FIRST_BLOCK_OBJECTS = 128, RESTING_OBJECTS = 64 };

static size_t block_bytes(const ObjectClass *class, unsigned index) {
    return class->size_bytes * FIRST_BLOCK_OBJECTS << index;
}

static void add_free(ObjectClass *class, Object *object) {
    object->next_free = NULL;
    *(class->free_count++ ? &class->last_free->next_free : &class->first_free) = object;
    class->last_free = object;
}

static void add_block(ObjectClass *class) {
    size_t size_bytes = block_bytes(class, class->block_count);
    char *block = class->blocks[class->block_count] = alloc_zeroed(1, size_bytes);
    for (size_t offset = 0; offset < size_bytes; offset += class->size_bytes) {
        Object *object = (Object *)(block + offset);
        object->dispatch = &icd_dispatch;
        object->class = class;
        add_free(class, object);
    }
    class->block_count++;
}

void *object_create(ObjectClass *class, cl_context context) {
    state_lock();
    if (class->free_count <= RESTING_OBJECTS)
        add_block(class);
    Object *object = class->first_free;
    class->first_free = object->next_free;
    class->free_count--;
    object->number = ++class->made_count;
    object->context = object_hold(context);
    object->references = object->holds = 1;
    state_unlock();
    return object;
}

void *object_hold(void *object) {
    if (object)
        ((Object *)object)->holds++;
    return object;
}

void object_drop(void *handle) {
    Object *object = handle;
    if (!object || --object->holds)
        return;
    cl_context context = object->context;
    if (object->class->destroy)
        object->class->destroy(object);
    memset(object + 1, 0, object->class->size_bytes - sizeof *object);
    state_lock();
    add_free(object->class, object);
    state_unlock();
    object_drop(context);
}

// False, with no change, where the count is 0.
static bool add_unless_zero(atomic_uint *count, int step) {
    unsigned seen = *count;
    while (seen && !atomic_compare_exchange_weak(count, &seen, seen + (unsigned)step)) {
    }
    return seen != 0;
}

bool object_hold_if_same(void *handle, uint64_t number) {
    Object *object = handle;
    state_lock();
    bool is_held = object->number == number && add_unless_zero(&object->holds, 1);
    state_unlock();
    return is_held;
}

static bool is_of_class(const ObjectClass *class, const void *handle) {
    for (unsigned i = 0; i < class->block_count; i++) {
        uintptr_t offset = (uintptr_t)handle - (uintptr_t) class->blocks[i];
        if (offset < block_bytes(class, i))
            return offset % class->size_bytes == 0;
    }
    return false;
}

bool object_is_live(const ObjectClass *class, const void *handle) {
    return is_of_class(class, handle) && ((const Object *)handle)->holds;
}

static bool refuse_handle(Call *call, const ObjectClass *class, const void *handle) {
    call_refuse(call, class->invalid_status, class->invalid_status_name, "the %s %s", class->name,
                !handle                      ? "is NULL"
                : is_of_class(class, handle) ? "was already released"
                                             : "is not one that this platform made");
    return false;
}

bool object_check(Call *call, const ObjectClass *class, const void *handle) {
    if (!object_is_live(class, handle))
        return refuse_handle(call, class, handle);
    const Object *object = handle;
    cl_context context = object->context ? object->context : (cl_context)handle;
    if (!call->context)
        call->context = context;
    return REQUIRE(call, call->context == context, CL_INVALID_CONTEXT, "the %s belongs to another context",
                   class->name);
}

cl_int object_retain(const char *call_name, const ObjectClass *class, void *handle) {
    Call call = {.name = call_name};
    if (object_check(&call, class, handle))
        ((Object *)object_hold(handle))->references++;
    return call_end(&call);
}

cl_int object_release(const char *call_name, const ObjectClass *class, void *handle) {
    Call call = {.name = call_name};
    if (object_check(&call, class, handle) &&
        (add_unless_zero(&((Object *)handle)->references, -1) || refuse_handle(&call, class, handle)))
        object_drop(handle);
    return call_end(&call);
}
