// PTX files as a Reader.
#include "frontend/reader.h"

#include <string.h>

#include "base/prefix.h"
#include "frontend/builder/cxx_names.h"
#include "frontend/ptx/lower.h"
#include "frontend/ptx/ptx.h"

typedef struct {
    PtxModule module;
    LIST(PtxKernel) kernels;
} PtxFileState;

// Kernels that share a name are told apart by their parameters' types.
static void name_overloads(Arena *arena, IsaSignature *signatures, uint32_t count) {
    IrSourceMap firsts = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *first = ir_source_map_slot(arena, &firsts, ptx_hash_name(signatures[i].name, 0));
        if (!*first) {
            *first = i + 1;
            continue;
        }
        signatures[*first - 1].name = cxx_declaration(arena, signatures[*first - 1].symbol);
        signatures[i].name = cxx_declaration(arena, signatures[i].symbol);
    }
}

static void read_text(ReaderModule *contents, const void *text) {
    PtxFileState *state = contents->state = ARENA_NEW(&contents->arena, PtxFileState, 1);
    PtxModule *module = &state->module;
    module->arena = &contents->arena;
    ptx_parse_module(module, contents->failure, contents->path, text);
    LIST_EACH (function, module->functions) {
        if ((*function)->is_kernel && (*function)->is_defined)
            LIST_PUSH(module->arena, state->kernels, (PtxKernel){.function = *function});
    }
    IsaSignature *signatures = ARENA_NEW(module->arena, IsaSignature, state->kernels.count);
    for (uint32_t i = 0; i < state->kernels.count; i++)
        signatures[i] = ptx_read_signature(module, contents->failure, &state->kernels.items[i]);
    name_overloads(module->arena, signatures, state->kernels.count);
    contents->kernels = signatures;
    contents->kernel_count = state->kernels.count;
}

static void build_kernel(ReaderModule *contents, uint32_t kernel_index, IrBuilder *builder) {
    PtxFileState *state = contents->state;
    ptx_lower_kernel(&(PtxLowering){.b = builder,
                                    .module = &state->module,
                                    .path = contents->path,
                                    .kernel = &state->kernels.items[kernel_index]});
}

FrontendModule *ptx_load(const char *path, const char *text, Error *error) {
    static const FrontendReader reader = {.read = read_text, .build = build_kernel};
    FrontendModule *module = frontend_read(&reader, path, text, error);
    // That puts the path before a message, and the parser's have it already, with their line.
    size_t length = strlen(path);
    if (!module && strlen(error->message) > length + 2 && starts_with(error->message + length + 2, path))
        error_reword(error, "%s", error->message + length + 2);
    return module;
}
