// cuGetProcAddress: a call by its plain name, in the form that some version of CUDA gave it.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "host/api/cuda/driver/driver.h"

// Where we have several forms of a call, the CUDA in which each later one came. Any other call has one form,
// that of CUDA 12.0, whose symbol may end in a version.
static const struct {
    const char *name, *suffix;
    int since;
} forms[] = {
    {"cuCtxCreate", "_v2", 0},
    {"cuCtxCreate", "_v3", 11040},
    {"cuCtxCreate", "_v4", 12050},
    {"cuStreamGetCaptureInfo", "_v2", 0},
    {"cuStreamGetCaptureInfo", "_v3", 12030},
    {"cuGraphInstantiate", "WithFlags", 0},
    {"cuMemcpyDtoDAsync", "_v2", 0},
    {"cuMemAdvise", "_v2", 12020},
    {"cuMemPrefetchAsync", "_v2", 12020},
    {"cuStreamUpdateCaptureDependencies", "_v2", 12030},
    {"cuGraphAddNode", "_v2", 12030},
    {"cuGraphGetEdges", "_v2", 12030},
    {"cuGraphAddDependencies", "_v2", 12030},
    {"cuGraphRemoveDependencies", "_v2", 12030},
    {"cuGraphNodeGetDependencies", "_v2", 12030},
    {"cuGraphNodeGetDependentNodes", "_v2", 12030},
};

static void *find_symbol(const char *name, const char *suffix) {
    char symbol[128];
    Dl_info self;
    void *library = dladdr(forms, &self) ? dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD) : NULL;
    if (!library)
        return NULL;
    bool fits = snprintf(symbol, sizeof symbol, "%s%s", name, suffix) < (int)sizeof symbol;
    void *address = fits ? dlsym(library, symbol) : NULL;
    dlclose(library);
    return address;
}

static void *find_call(const char *name, int version) {
    if (!starts_with(name, "cu") || name[2] < 'A' || name[2] > 'Z' || strchr(name, '_'))
        return NULL;
    const char *suffix = "";
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        suffix = strcmp(forms[i].name, name) == 0 && version >= forms[i].since ? forms[i].suffix : suffix;
    void *address = find_symbol(name, suffix);
    address = address ? address : find_symbol(name, "_v2");
    return address ? address : find_symbol(name, "_v3");
}

// It works before cuInit, and an unknown name is no failure. The program's default stream is chosen for the
// whole process, so the flags make no difference.
CUresult cuGetProcAddress(const char *name, void **address, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *found) {
    if (!name || !address || flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
        return CUDA_ERROR_INVALID_VALUE;
    *address = find_call(name, version);
    if (found)
        *found = *address ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}
