#include "host/api/cuda/registry.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/path.h"
#include "base/thread.h"
#include "frontend/builder/cxx_names.h"
#include "frontend/source/fatbin.h"

#define EXPORTED __attribute__((visibility("default")))

// Modules

typedef struct {
    RegistryModule shown;
    Arena arena;
    Text image;
} Module;

static void destroy_module(void *context) {
    Module *module = context;
    launch_module_destroy(module->shown.code);
    text_release(&module->image);
    arena_release(&module->arena);
    free(module);
}

static bool load_module(Module *module, Error *error) {
    Fatbin fatbin;
    if (!fatbin_read(&module->arena, text_string(&module->image), module->image.length, &fatbin, error))
        return false;
    const char *name = arena_format(&module->arena, "%s" FATBIN_ENDING, path_base_name(fatbin.name));
    SourceRequest request = {.path = name, .text = module->image.bytes, .text_bytes = module->image.length};
    module->shown.max_registers = fatbin.max_registers;
    module->shown.architecture = fatbin.architecture;
    module->shown.source = (MonitorSource){.name = name,
                                           .files = fatbin.sources.items,
                                           .file_count = fatbin.sources.count,
                                           .spirv = &module->image};
    module->shown.code = launch_module_open(&request, launch_builds(&(LaunchSettings){0}), NULL, error);
    return module->shown.code != NULL;
}

RegistryModule *registry_open_module(const void *image, size_t size_bytes, Error *error) {
    Module *module = alloc_zeroed(1, sizeof *module);
    Cleanup owned;
    cleanup_push(&owned, destroy_module, module);
    text_append(&module->image, image, size_bytes);
    if (!load_module(module, error)) {
        cleanup_run(&owned);
        return NULL;
    }
    cleanup_pop(&owned);
    return &module->shown;
}

void registry_close_module(RegistryModule *module) {
    destroy_module(module);
}

static bool report_missing(const RegistryModule *module, const char *what, const char *symbol, Error *error) {
    Arena arena = {0};
    error_set_as(error, ERROR_COMPILE, "the device code of %s has no %s %s",
                 module->source.file_count ? module->source.files[0].name : module->source.name, what,
                 cxx_declaration(&arena, symbol));
    arena_release(&arena);
    return false;
}

bool registry_module_kernel(RegistryModule *module, const char *symbol, RegistryKernel *kernel,
                            Error *error) {
    kernel->module = module;
    return launch_find_symbol(module->code, symbol, &kernel->kernel_index) ||
           report_missing(module, "kernel", symbol, error);
}

// The variable's kernel has one pointer among its constants.
bool registry_module_variable(RegistryModule *module, const char *symbol, RegistryVariable *variable,
                              Error *error) {
    uint32_t index = 0;
    Text kernel = {0};
    text_format(&kernel, FATBIN_VARIABLE_KERNEL "%s", symbol);
    bool is_found = launch_find_symbol(module->code, kernel.bytes, &index);
    text_release(&kernel);
    if (!is_found)
        return report_missing(module, "variable", symbol, error);
    FrontendTarget target = {.max_registers = 4 * FRONTEND_MIN_REGISTERS, .max_warps_per_group = 1};
    const IsaProgram *program = launch_module_program(module->code, index, &target, error);
    if (!program)
        return false;
    for (uint32_t i = 0; i < program->constant_count; i++) {
        uint32_t region = isa_pointer_region(program->constants[i].pointer);
        if (region) {
            *variable = (RegistryVariable){module, program, &program->variables[region - 1]};
            return true;
        }
    }
    return report_missing(module, "variable", symbol, error);
}

// What the program has registered

// One fat binary in the program's memory.
struct RegistryBinary {
    const void *image;
    StringList units;       // of a device link
    const char *unit;       // of a reference, once it has been read
    RegistryModule *module; // once it has been read
    atomic_bool is_unloaded;
};

// A kernel or a variable.
typedef struct {
    RegistryBinary *binary;
    const char *symbol;
    uintptr_t shadow;
    size_t size_bytes;
    RegistryKernel kernel; // either is filled in when it is first asked for
    RegistryVariable variable;
} Symbol;

static struct {
    pthread_mutex_t mutex;
    Arena arena;
    LIST(RegistryBinary *) binaries;
    LIST(Symbol *) shadows;
    KeyMap kernels, variables; // from host addresses to symbols
} registry = {.mutex = PTHREAD_MUTEX_INITIALIZER};

// A unit may have been linked more than once, in a library and again in the program. The later link holds
// more.
static RegistryBinary *link_of(const char *unit) {
    for (uint32_t i = registry.binaries.count; i-- > 0;) {
        RegistryBinary *binary = registry.binaries.items[i];
        if (!binary->is_unloaded && strings_contain(&binary->units, unit))
            return binary;
    }
    return NULL;
}

static RegistryModule *module_of(RegistryBinary *binary, Error *error) {
    if (binary->module)
        return binary->module;
    Fatbin fatbin;
    size_t size_bytes = fatbin_size(binary->image);
    if (!fatbin_read(&registry.arena, binary->image, size_bytes, &fatbin, error))
        return NULL;
    if (fatbin.kind != FATBIN_REFERENCE)
        return binary->module = registry_open_module(binary->image, size_bytes, error);
    binary->unit = fatbin.units.items[0];
    RegistryBinary *link = link_of(fatbin.units.items[0]);
    if (!link)
        error_set(error,
                  "%s has relocatable device code that was never linked; link the program with simt-cc, "
                  "or add the object that simt-cc -dlink makes",
                  fatbin.name);
    return link ? module_of(link, error) : NULL;
}

// A variable that is private to a unit is known by the names of both.
static bool resolve_variable(RegistryModule *module, Symbol *symbol, Error *error) {
    const char *unit = symbol->binary->unit;
    return (unit &&
            registry_module_variable(module, arena_format(&registry.arena, "%s%s", symbol->symbol, unit),
                                     &symbol->variable, error)) ||
           registry_module_variable(module, symbol->symbol, &symbol->variable, error);
}

static bool resolve(Symbol *symbol, bool is_kernel, Error *error) {
    if (symbol->kernel.module || symbol->variable.module)
        return true;
    RegistryModule *module = module_of(symbol->binary, error);
    RegistryKernel kernel = {0};
    if (!module || !(is_kernel ? registry_module_kernel(module, symbol->symbol, &kernel, error)
                               : resolve_variable(module, symbol, error)))
        return error_set_as(error, error->code == ERROR_INVALID ? ERROR_COMPILE : error->code, "%s",
                            error->message);
    symbol->kernel = kernel;
    return true;
}

static const Symbol *look_up(const void *address, bool is_kernel, Error *error) {
    Cleanup locked;
    thread_lock(&registry.mutex, &locked);
    Symbol *symbol = key_map_find(is_kernel ? &registry.kernels : &registry.variables, (uintptr_t)address);
    if (!symbol)
        error_set(error,
                  is_kernel ? "%p is no __global__ function" : "%p is no __device__ or __constant__ variable",
                  address);
    bool is_found = symbol && resolve(symbol, is_kernel, error);
    cleanup_run(&locked);
    return is_found ? symbol : NULL;
}

bool registry_find_kernel(const void *handle, RegistryKernel *kernel, Error *error) {
    const Symbol *symbol = look_up(handle, true, error);
    if (symbol)
        *kernel = symbol->kernel;
    return symbol != NULL;
}

bool registry_find_variable(const void *shadow, RegistryVariable *variable, Error *error) {
    const Symbol *symbol = look_up(shadow, false, error);
    if (symbol)
        *variable = symbol->variable;
    return symbol != NULL;
}

const char *registry_shadow_name(const void *address) {
    const char *name = NULL;
    pthread_mutex_lock(&registry.mutex);
    LIST_EACH (symbol, registry.shadows) {
        if ((uintptr_t)address - (*symbol)->shadow < (*symbol)->size_bytes && !(*symbol)->binary->is_unloaded)
            name = (*symbol)->symbol;
    }
    pthread_mutex_unlock(&registry.mutex);
    return name;
}

void registry_each_module(void (*visit)(RegistryModule *module, void *context), void *context) {
    Cleanup locked;
    thread_lock(&registry.mutex, &locked);
    LIST_EACH (binary, registry.binaries) {
        if ((*binary)->module)
            visit((*binary)->module, context);
    }
    cleanup_run(&locked);
}

// What clang's constructors call, before main or within dlopen. They have no way to report an error, so one
// that runs out of memory ends the process.
// NOLINTBEGIN(bugprone-reserved-identifier)

typedef struct {
    uint32_t magic, version;
    const void *image;
} Wrapper;

static RegistryBinary *add_binary(const void *image) {
    RegistryBinary *binary = ARENA_NEW(&registry.arena, RegistryBinary, 1);
    binary->image = image;
    LIST_PUSH(&registry.arena, registry.binaries, binary);
    return binary;
}

// A file registers its symbols twice: before the program's own constructors, and where clang puts it.
static Symbol *add_symbol(KeyMap *map, RegistryBinary *binary, const void *address, const char *name) {
    Symbol *symbol = key_map_find(map, (uintptr_t)address);
    if (symbol && !symbol->binary->is_unloaded && strcmp(symbol->symbol, name) == 0)
        return NULL;
    symbol = ARENA_NEW(&registry.arena, Symbol, 1);
    *symbol = (Symbol){.binary = binary, .symbol = arena_string(&registry.arena, name)};
    key_map_set(map, &registry.arena, (uintptr_t)address, symbol);
    return symbol;
}

EXPORTED void *__hipRegisterFatBinary(const Wrapper *wrapper) {
    pthread_mutex_lock(&registry.mutex);
    RegistryBinary *binary = add_binary(wrapper->image);
    pthread_mutex_unlock(&registry.mutex);
    return binary;
}

// From the object that a device link makes. If the image is damaged, its units are reported as never linked.
EXPORTED void *simt_cuda_register_device_link(const void *image) {
    pthread_mutex_lock(&registry.mutex);
    RegistryBinary *binary = add_binary(image);
    Fatbin fatbin = {0};
    if (fatbin_read(&registry.arena, image, fatbin_size(image), &fatbin, &(Error){0}))
        binary->units = fatbin.units;
    pthread_mutex_unlock(&registry.mutex);
    return binary;
}

// Its kernels stay, since a destructor that runs later may still launch one.
EXPORTED void __hipUnregisterFatBinary(RegistryBinary *binary) {
    binary->is_unloaded = true;
}

// clang passes more arguments, which it always leaves empty.
EXPORTED int __hipRegisterFunction(RegistryBinary *binary, const void *handle, const char *name) {
    pthread_mutex_lock(&registry.mutex);
    add_symbol(&registry.kernels, binary, handle, name);
    pthread_mutex_unlock(&registry.mutex);
    return 0;
}

void registry_add_variable(RegistryBinary *binary, const void *shadow, const char *name, size_t size_bytes) {
    Cleanup locked;
    thread_lock(&registry.mutex, &locked);
    Symbol *symbol = add_symbol(&registry.variables, binary, shadow, name);
    if (symbol && size_bytes) {
        symbol->shadow = (uintptr_t)shadow;
        symbol->size_bytes = size_bytes;
        LIST_PUSH(&registry.arena, registry.shadows, symbol);
    }
    cleanup_run(&locked);
}

bool registry_is_loaded(const RegistryBinary *binary) {
    return !binary->is_unloaded;
}

EXPORTED void __hipRegisterVar(RegistryBinary *binary, const void *shadow, const char *name,
                               const char *same_name, int is_extern, size_t size_bytes) {
    (void)same_name, (void)is_extern;
    registry_add_variable(binary, shadow, name, size_bytes);
}
// NOLINTEND(bugprone-reserved-identifier)
