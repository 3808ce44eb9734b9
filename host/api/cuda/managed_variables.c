// __managed__ variables. Host code reaches one through a pointer, which must be set before any constructor
// runs. It leads to managed memory that takes the variable's place for kernels too, and so is checked as that
// of cudaMallocManaged is.
#include "host/api/cuda/managed_variables.h"

#include <string.h>

#include "base/alloc.h"
#include "host/api/cuda/context.h"

typedef struct {
    RegistryBinary *binary;
    void **pointer;
    const char *symbol;
} Managed;

static LIST(Managed) managed_variables;

static bool bind(const Managed *managed) {
    RegistryVariable variable;
    if (!registry_is_loaded(managed->binary) ||
        !registry_find_variable(managed->pointer, &variable, &(Error){0}))
        return true;
    const MemoryAllocation *initial = cuda_variable(variable);
    CudaAllocation *allocation =
        initial ? cuda_allocate(CUDA_MANAGED_MEMORY, initial->size_bytes, NULL) : NULL;
    if (!allocation)
        return false;
    allocation->is_kept_by_owner = true;
    // Findings name the variable, since no line of the program allocated it.
    allocation->memory->traits.name = variable.variable->name;
    allocation->memory->traits.origin = NULL;
    memcpy(allocation->memory->bytes, initial->bytes, initial->size_bytes);
    memory_variable_replace(variable.module->variables, variable.variable, allocation->memory);
    *managed->pointer = cuda_pointer(allocation->memory->address);
    registry_add_variable(managed->binary, *managed->pointer, managed->symbol, 0);
    return true;
}

bool cuda_bind_managed_variables(void) {
    LIST_EACH (managed, managed_variables) {
        if (!bind(managed))
            return false;
    }
    return true;
}

static bool add(Managed managed) {
    LIST_EACH (known, managed_variables) {
        if (known->pointer == managed.pointer && registry_is_loaded(known->binary))
            return true;
    }
    managed.symbol = alloc_string(managed.symbol);
    registry_add_variable(managed.binary, managed.pointer, managed.symbol, 0);
    LIST_PUSH(NULL, managed_variables, managed);
    return bind(&managed);
}

// Where no kernel uses the variable, or the device code does not load, the host keeps its own copy.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
__attribute__((visibility("default"))) void __hipRegisterManagedVar(RegistryBinary *binary, void **pointer,
                                                                    void *host_copy, const char *symbol) {
    if (!*pointer)
        *pointer = host_copy;
    CUDA_CALL_AS(&cuda_runtime_api, "__managed__", CUDA_USES_DEVICE, add((Managed){binary, pointer, symbol}));
}
