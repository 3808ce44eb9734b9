// User objects: a program's own resources, which graphs keep alive by counted references.
#include <limits.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/cuda/graph/graph.h"

#define OBJECT "user object"

struct CUuserObject_st {
    void *data;
    cudaHostFn_t destroy;
    uint64_t program_count, graph_count; // of references
};

static bool check(const UserObject *object, unsigned count) {
    return CUDA_REQUIRE(cuda_handle_is(OBJECT, object), cudaErrorInvalidValue,
                        "%p is no user object; it may have been destroyed", (const void *)object) &&
           CUDA_REQUIRE(count && count <= INT_MAX, cudaErrorInvalidValue, "%u is no count of references",
                        count);
}

static bool check_owned(uint64_t owned_count, unsigned count) {
    return CUDA_REQUIRE(count <= owned_count, cudaErrorInvalidValue,
                        "%u references are given up, and only %llu are held", count,
                        (unsigned long long)owned_count);
}

static bool destroy_if_unused(UserObject *object) {
    if (!object->program_count && !object->graph_count) {
        cuda_handle_remove(object);
        object->destroy(object->data);
        free(object);
    }
    return true;
}

static void add_reference(Graph *graph, UserObject *object) {
    LIST_PUSH(NULL, graph->objects, object);
    object->graph_count++;
}

void graph_copy_objects(Graph *to, const Graph *from) {
    LIST_EACH (object, from->objects)
        add_reference(to, *object);
}

void graph_release_objects(Graph *graph) {
    LIST_EACH (object, graph->objects) {
        (*object)->graph_count--;
        destroy_if_unused(*object);
    }
    free(graph->objects.items);
    graph->objects = (__typeof__(graph->objects)){0};
}

static UserObject *create(UserObject wanted) {
    UserObject *object = alloc_zeroed(1, sizeof *object);
    *object = wanted;
    cuda_handle_add(OBJECT, object);
    return object;
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data, cudaHostFn_t destroy, unsigned count,
                                 unsigned flags) {
    return CUDA_CALL(
        CUDA_GIVEN(destroy) &&
        CUDA_REQUIRE(count && flags == cudaUserObjectNoDestructorSync, cudaErrorInvalidValue,
                     "a user object needs a reference, and the flag cudaUserObjectNoDestructorSync") &&
        CUDA_RETURN(object, create((UserObject){data, destroy, .program_count = count})));
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
    return CUDA_CALL(check(object, count) && (object->program_count += count));
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
    return CUDA_QUERY(check(object, count) && check_owned(object->program_count, count) &&
                      (object->program_count -= count, destroy_if_unused(object)));
}

static bool retain(Graph *graph, UserObject *object, unsigned count, bool moves) {
    if (moves && !check_owned(object->program_count, count))
        return false;
    for (unsigned i = 0; i < count; i++)
        add_reference(graph, object);
    object->program_count -= moves ? count : 0;
    return true;
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
    return CUDA_CALL(graph_check(graph) && check(object, count) &&
                     cuda_check_flags(flags, cudaGraphUserObjectMove) && retain(graph, object, count, flags));
}

static bool release(Graph *graph, UserObject *object, unsigned count) {
    uint32_t owned_count = 0, kept = 0;
    LIST_EACH (other, graph->objects)
        owned_count += *other == object;
    if (!check_owned(owned_count, count))
        return false;
    object->graph_count -= count;
    LIST_EACH (other, graph->objects) {
        if (*other == object && count)
            count--;
        else
            graph->objects.items[kept++] = *other;
    }
    graph->objects.count = kept;
    return destroy_if_unused(object);
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
    return CUDA_CALL(graph_check(graph) && check(object, count) && release(graph, object, count));
}
