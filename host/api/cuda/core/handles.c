// The objects that the program may name, so that a stale or wild handle is an error and not a crash.
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "host/api/cuda/context.h"

typedef struct {
    void *object;
    const char *kind;
} Handle;

static void *handles;

static int compare(const void *first, const void *second) {
    uintptr_t a = (uintptr_t)((const Handle *)first)->object, b = (uintptr_t)((const Handle *)second)->object;
    return (a > b) - (a < b);
}

static Handle *find(const void *object) {
    Handle **found = tfind(&(Handle){.object = (void *)object}, &handles, compare);
    return found ? *found : NULL;
}

void cuda_handle_add(const char *kind, void *object) {
    Handle *handle = alloc_zeroed(1, sizeof *handle);
    *handle = (Handle){object, kind};
    if (!tsearch(handle, &handles, compare)) {
        free(handle);
        unwind_out_of_memory();
    }
}

void cuda_handle_remove(const void *object) {
    Handle *handle = find(object);
    if (handle)
        tdelete(handle, &handles, compare);
    free(handle);
}

bool cuda_handle_is(const char *kind, const void *object) {
    const Handle *handle = find(object);
    return handle && strcmp(handle->kind, kind) == 0;
}

bool cuda_handle_check(const char *kind, const void *object) {
    return CUDA_REQUIRE(cuda_handle_is(kind, object), cudaErrorInvalidResourceHandle, "the %s %s", kind,
                        object ? "was never created, or has been destroyed" : "is NULL");
}

typedef LIST(void *) Objects;

static void collect(const void *node, VISIT visit, void *objects) {
    if (visit == postorder || visit == leaf)
        LIST_PUSH(NULL, *(Objects *)objects, (*(Handle *const *)node)->object);
}

// Destroying one may destroy others.
void cuda_handles_destroy(const char *kind, void (*destroy)(void *object)) {
    Objects objects = {0};
    twalk_r(handles, collect, &objects);
    LIST_EACH (object, objects) {
        if (cuda_handle_is(kind, *object))
            destroy(*object);
    }
    free((void *)objects.items);
}
