// Modules and libraries. A library is a module that belongs to no context.
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/path.h"
#include "base/prefix.h"
#include "frontend/ptx/link.h"
#include "frontend/source/fatbin_build.h"
#include "host/api/cuda/driver/image.h"

#define MODULE "module"

struct CUmod_st {
    RegistryModule *code; // NULL until it has loaded
    CUcontext context;
    Arena arena;
    Text file, made; // the bytes that were read, and those that we made of them
    RegistryModule ptx;
    SourceHeader ptx_file;
    LIST(uint64_t) managed; // the addresses of its managed variables
    CUmodule next;
};

static CUmodule modules;
static unsigned ptx_count;

static void destroy(void *object) {
    CUmodule module = object;
    if (module->code && module->code != &module->ptx)
        registry_close_module(module->code);
    launch_module_destroy(module->ptx.code);
    text_release(&module->file);
    text_release(&module->made);
    arena_release(&module->arena);
    free(module);
}

// PTX that has no file gets a name of its own, for findings on its lines.
static bool open_ptx(CUmodule module, ModuleImage image, const char *path, Error *error) {
    Arena *arena = &module->arena;
    const char *name = !path ? arena_format(arena, "module-%u.ptx", ++ptx_count)
                       : source_language_of(path) == source_language(SOURCE_PTX)
                           ? arena_string(arena, path)
                           : arena_format(arena, "%s.ptx", path);
    const char *text = arena_format(arena, "%.*s", (int)image.size_bytes, image.bytes);
    text += starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    if (!ptx_expose_variables((PtxUnit){name, text}, FATBIN_VARIABLE_KERNEL, &module->made, error))
        return false;
    module->ptx_file = (SourceHeader){name, text_string(&module->made)};
    module->ptx.source =
        (MonitorSource){.name = name, .files = &module->ptx_file, .file_count = 1, .options = ""};
    const char *target = strstr(text, ".target sm_");
    module->ptx.architecture = target ? (uint32_t)strtoul(target + strlen(".target sm_"), NULL, 10) : 0;
    SourceRequest request = {.path = name, .text = module->made.bytes, .text_bytes = module->made.length};
    module->ptx.code = launch_module_open(&request, launch_builds(&(LaunchSettings){0}), NULL, error);
    module->code = module->ptx.code ? &module->ptx : NULL;
    return module->code;
}

// Relocatable code that needs nothing else loads as it is, as it does on a GPU.
static bool open_fatbin(CUmodule module, ModuleImage image, Error *error) {
    Fatbin fatbin;
    if (!fatbin_read(&module->arena, image.bytes, image.size_bytes, &fatbin, error))
        return false;
    if (fatbin.kind == FATBIN_RELOCATABLE) {
        SourceOutput linked = {0};
        bool is_linked = fatbin_link(&fatbin, 1, &linked, error);
        module->made = linked.code;
        linked.code = (Text){0};
        source_output_release(&linked);
        if (!is_linked)
            return false;
        image = (ModuleImage){module->made.bytes, module->made.length, false};
    }
    module->code = registry_open_module(image.bytes, image.size_bytes, error);
    arena_release(&module->arena);
    return module->code;
}

static bool open_module(CUmodule module, const void *bytes, const char *path, const JitOptions *options) {
    ModuleImage image;
    Error error;
    if (!bytes && !image_read_file(path, &module->file))
        return false;
    if (!image_recognize(bytes ? bytes : text_string(&module->file), bytes ? SIZE_MAX : module->file.length,
                         options, &image))
        return false;
    double start = clock_seconds();
    bool is_open = image.is_ptx ? open_ptx(module, image, path, &error) : open_fatbin(module, image, &error);
    monitor_note_build(&cuda_context.monitor, start);
    text_release(&module->file);
    if (is_open && options->max_registers)
        module->code->max_registers = options->max_registers;
    jit_report_time(options);
    return is_open ||
           jit_fail(options, image.is_ptx ? cudaErrorInvalidPtx : cudaErrorInvalidKernelImage, &error);
}

static void forget(CUmodule module) {
    cuda_forget_module(module->code);
    while (module->managed.count)
        cuda_free(cuda_allocation_at(cuda_pointer(LIST_POP(module->managed))));
}

static void forget_all(void) {
    for (CUmodule module = modules; module; module = module->next)
        forget(module);
}

// From the bytes, or else from the file.
static bool load(CUmodule *result, CUcontext context, const void *bytes, const char *path, unsigned count,
                 const CUjit_option *keys, void **values) {
    JitOptions options = {0};
    if (!CUDA_GIVEN(result) || !jit_read_options(count, keys, values, &options))
        return false;
    CUmodule module = alloc_zeroed(1, sizeof *module);
    Cleanup owned;
    cleanup_push(&owned, destroy, module);
    if (!open_module(module, bytes, path, &options)) {
        cleanup_run(&owned);
        return false;
    }
    cuda_at_reset(forget_all);
    cuda_handle_add(MODULE, module);
    cleanup_pop(&owned);
    module->context = context;
    module->next = modules;
    *result = modules = module;
    return true;
}

static bool unload(CUmodule module) {
    CUmodule *link = &modules;
    while (*link != module)
        link = &(*link)->next;
    *link = module->next;
    cuda_handle_remove(module);
    driver_settle();
    forget(module);
    destroy(module);
    return true;
}

// Unloading may give up the lock, so the search starts again after each.
void driver_unload_modules(CUcontext context) {
    for (CUmodule module = modules; module;)
        module = module->context == context && unload(module) ? modules : module->next;
}

static bool check(CUmodule module) {
    return cuda_handle_check(MODULE, module);
}

static bool is_the_programs(const IsaSignature *kernel) {
    return !strstr(kernel->symbol, "__simt_");
}

// A kernel that is not `extern "C"` is known by its mangled name, which is the usual slip.
static bool report_missing_kernel(CUmodule module, const char *symbol) {
    const LaunchModule *code = module->code->code;
    for (uint32_t i = 0; i < launch_kernel_count(code); i++) {
        const IsaSignature *kernel = launch_kernel(code, i);
        if (starts_with(kernel->name, symbol) && strchr("<(", kernel->name[strlen(symbol)]))
            return CUDA_FAIL(
                cudaErrorSymbolNotFound,
                "the module calls that kernel '%s'; ask for that name, or declare it extern \"C\"",
                kernel->symbol);
    }
    return CUDA_FAIL(cudaErrorSymbolNotFound, "the module has no kernel '%s'", symbol);
}

static bool find_function(CUfunction *function, CUmodule module, const char *symbol) {
    RegistryKernel kernel;
    if (!check(module) || !CUDA_GIVEN(function) || !CUDA_GIVEN(symbol))
        return false;
    return registry_module_kernel(module->code, symbol, &kernel, &(Error){0})
               ? (*function = cuda_function_of(kernel)) != NULL
               : report_missing_kernel(module, symbol);
}

// Returns how many there are.
static unsigned list_functions(CUfunction *functions, unsigned room, CUmodule module) {
    unsigned count = 0;
    for (uint32_t i = 0; i < launch_kernel_count(module->code->code); i++) {
        if (is_the_programs(launch_kernel(module->code->code, i)) && count++ < room)
            functions[count - 1] = cuda_function_of((RegistryKernel){module->code, i});
    }
    return count;
}

// Compiled code does not say which variables are managed, so this looks for the declaration in the module's
// text: `__managed__` or PTX's `.managed`, and then the name before the statement's end.
static bool is_managed(const RegistryModule *code, const char *name) {
    for (uint32_t i = 0; i < code->source.file_count; i++) {
        const char *text = code->source.files[i].text;
        for (const char *at = text; (at = strstr(at, "managed")); at++) {
            bool is_keyword = at > text && (at[-1] == '.' ? starts_with(at, "managed)")
                                                          : at[-1] == '_' && starts_with(at, "managed__"));
            for (const char *end = at + strcspn(at, ";{"), *word = at; is_keyword && word < end; word++) {
                if (strchr(" \t\n,*", word[-1]) && starts_with(word, name) &&
                    strchr(" \t\n,;=[{", word[strlen(name)]))
                    return true;
            }
        }
    }
    return false;
}

// A managed variable moves to managed memory when the host first asks for it.
static const MemoryAllocation *memory_of(CUmodule module, RegistryVariable variable, const char *symbol) {
    const char *plain_name = module->code == &module->ptx ? symbol : variable.variable->name;
    const MemoryAllocation *memory = cuda_variable(variable);
    if (!memory || memory->traits.is_host_visible || !is_managed(module->code, plain_name))
        return memory;
    driver_settle();
    CudaAllocation *managed = cuda_allocate(CUDA_MANAGED_MEMORY, memory->size_bytes, NULL);
    if (!managed)
        return NULL;
    managed->is_kept_by_owner = true;
    LIST_PUSH(&module->arena, module->managed, managed->memory->address);
    memcpy(managed->memory->bytes, memory->bytes, memory->size_bytes);
    memory_variable_replace(module->code->variables, variable.variable, managed->memory);
    return managed->memory;
}

static bool find_variable(CUdeviceptr *address, size_t *size_bytes, CUmodule module, const char *symbol) {
    RegistryVariable variable;
    Error error;
    if (!check(module) || !CUDA_GIVEN(symbol))
        return false;
    if (!registry_module_variable(module->code, symbol, &variable, &error))
        return cuda_fail_for(cudaErrorSymbolNotFound, &error);
    const MemoryAllocation *memory = memory_of(module, variable, symbol);
    if (memory && address)
        *address = memory->address;
    if (memory && size_bytes)
        *size_bytes = memory->size_bytes;
    return memory;
}

static bool find_module(CUmodule *result, CUfunction function) {
    if (!cuda_handle_check("function", function))
        return false;
    for (CUmodule module = modules; module; module = module->next) {
        if (module->code == function->kernel.module)
            return CUDA_RETURN(result, module);
    }
    return CUDA_LACKING("a handle for a module that was built into the program");
}

CUresult cuModuleLoad(CUmodule *module, const char *path) {
    return DRIVER_CALL(load(module, driver_context(), NULL, path, 0, NULL, NULL));
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, CUjit_option *keys,
                            void **values) {
    return DRIVER_CALL(CUDA_GIVEN(image) && load(module, driver_context(), image, NULL, count, keys, values));
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    return DRIVER_CALL(cuModuleLoadDataEx(module, image, 0, NULL, NULL));
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image) {
    return DRIVER_CALL(cuModuleLoadDataEx(module, image, 0, NULL, NULL));
}

CUresult cuModuleUnload(CUmodule module) {
    return DRIVER_QUERY(check(module) && unload(module));
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode) {
    return DRIVER_QUERY(CUDA_RETURN(mode, CU_MODULE_LAZY_LOADING));
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *symbol) {
    return DRIVER_QUERY(find_function(function, module, symbol));
}

CUresult cuModuleGetFunctionCount(unsigned *count, CUmodule module) {
    return DRIVER_QUERY(check(module) && CUDA_RETURN(count, list_functions(NULL, 0, module)));
}

CUresult cuModuleEnumerateFunctions(CUfunction *functions, unsigned room, CUmodule module) {
    return DRIVER_QUERY(check(module) && CUDA_GIVEN(functions) && list_functions(functions, room, module));
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *size_bytes, CUmodule module, const char *symbol) {
    return DRIVER_CALL(find_variable(address, size_bytes, module, symbol));
}

CUresult cuFuncGetModule(CUmodule *module, CUfunction function) {
    return DRIVER_QUERY(find_module(module, function));
}

// Libraries. Their own options only say how the program keeps the image, which we copy.

CUresult cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *jit_keys, void **jit_values,
                           unsigned jit_count, CUlibraryOption *keys, void **values, unsigned count) {
    (void)keys, (void)values, (void)count;
    return DRIVER_QUERY(CUDA_GIVEN(image) &&
                        load((CUmodule *)library, NULL, image, NULL, jit_count, jit_keys, jit_values));
}

CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUjit_option *jit_keys,
                               void **jit_values, unsigned jit_count, CUlibraryOption *keys, void **values,
                               unsigned count) {
    (void)keys, (void)values, (void)count;
    return DRIVER_QUERY(load((CUmodule *)library, NULL, NULL, path, jit_count, jit_keys, jit_values));
}

CUresult cuLibraryUnload(CUlibrary library) {
    return DRIVER_QUERY(cuModuleUnload((CUmodule)library));
}

CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library) {
    return DRIVER_CALL(check((CUmodule)library) && CUDA_RETURN(module, (CUmodule)library));
}

CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *symbol) {
    return DRIVER_QUERY(find_function((CUfunction *)kernel, (CUmodule)library, symbol));
}

CUresult cuLibraryGetKernelCount(unsigned *count, CUlibrary library) {
    return DRIVER_QUERY(cuModuleGetFunctionCount(count, (CUmodule)library));
}

CUresult cuLibraryEnumerateKernels(CUkernel *kernels, unsigned room, CUlibrary library) {
    return DRIVER_QUERY(cuModuleEnumerateFunctions((CUfunction *)kernels, room, (CUmodule)library));
}

CUresult cuLibraryGetGlobal(CUdeviceptr *address, size_t *size_bytes, CUlibrary library, const char *symbol) {
    return DRIVER_CALL(find_variable(address, size_bytes, (CUmodule)library, symbol));
}

CUresult cuLibraryGetManaged(CUdeviceptr *address, size_t *size_bytes, CUlibrary library,
                             const char *symbol) {
    CUdeviceptr found = 0;
    return DRIVER_QUERY(find_variable(&found, size_bytes, (CUmodule)library, symbol) &&
                        CUDA_REQUIRE(cuda_allocation_at(cuda_pointer(found)), cudaErrorSymbolNotFound,
                                     "'%s' is not managed", symbol) &&
                        address && (*address = found));
}

CUresult cuKernelGetLibrary(CUlibrary *library, CUkernel kernel) {
    return DRIVER_QUERY(find_module((CUmodule *)library, (CUfunction)kernel));
}
