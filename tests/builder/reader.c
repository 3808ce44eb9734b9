#include "tests/builder/reader.h"

#include "frontend/reader.h"

typedef struct {
    void (*body)(IrBuilder *b);
} Recipe;

static const IsaField word = {.size_bytes = 4, .kind = ISA_UNSIGNED};

// kernel void k(global uint *out, uint n)
static void read_recipe(ReaderModule *module, const void *input) {
    IsaSignature *signature = ARENA_NEW(&module->arena, IsaSignature, 1);
    IsaLayout layout = {.size_bytes = 4, .field_count = 1, .fields = &word};
    BuildParams params = {0};
    *signature = build_signature("k", "k");
    build_add_param(&module->arena, module->failure, signature, &params,
                    (IsaParam){.name = "out",
                               .type_name = "uint",
                               .kind = ISA_PARAM_BUFFER,
                               .space = ISA_GLOBAL,
                               .layout = layout});
    build_add_param(&module->arena, module->failure, signature, &params,
                    (IsaParam){.name = "n", .type_name = "uint", .kind = ISA_PARAM_VALUE, .layout = layout});
    module->kernels = signature;
    module->kernel_count = 1;
    module->state = arena_copy(&module->arena, input, 1, sizeof(Recipe));
}

static void build_recipe(ReaderModule *module, uint32_t kernel_index, IrBuilder *b) {
    ck_assert_uint_eq(kernel_index, 0);
    b->location = (IsaLocation){.file = build_add_file(b->function, module->path), .line = 7};
    ((const Recipe *)module->state)->body(b);
    build_exit(b);
}

static void release_module(void *module) {
    frontend_module_destroy(module);
}

FrontendModule *reader_load(void (*body)(IrBuilder *b)) {
    static const FrontendReader reader = {.read = read_recipe, .build = build_recipe};
    Error error;
    FrontendModule *module = frontend_read(&reader, "k.toy", &(Recipe){body}, &error);
    ck_assert_msg(module, "%s", error.message);
    test_defer(release_module, module);
    return module;
}
