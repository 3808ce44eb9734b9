// The linker. It joins PTX with PTX, or relocatable code from simt-cc and NVRTC with more of that. The two
// kinds do not meet before they are simt's instructions, so one link cannot have both.
#include <stdlib.h>

#include "base/alloc.h"
#include "frontend/ptx/link.h"
#include "frontend/ptx/ptx.h"
#include "frontend/source/fatbin_build.h"
#include "host/api/cuda/driver/image.h"

#define LINK "link"

struct CUlinkState_st {
    Arena arena;
    JitOptions options;
    LIST(PtxUnit) texts;
    LIST(Fatbin) units;
    Text file;
    SourceOutput output;
};

static bool check(CUlinkState link) {
    return cuda_handle_check(LINK, link);
}

static bool create(unsigned count, const CUjit_option *keys, void **values, CUlinkState *result) {
    JitOptions options = {0};
    if (!CUDA_GIVEN(result) || !jit_read_options(count, keys, values, &options))
        return false;
    CUlinkState link = alloc_zeroed(1, sizeof *link);
    link->options = options;
    cuda_handle_add(LINK, link);
    *result = link;
    return true;
}

CUresult cuLinkCreate(unsigned count, CUjit_option *keys, void **values, CUlinkState *link) {
    return DRIVER_CALL(create(count, keys, values, link));
}

static bool destroy(CUlinkState link) {
    cuda_handle_remove(link);
    source_output_release(&link->output);
    text_release(&link->file);
    arena_release(&link->arena);
    free(link);
    return true;
}

CUresult cuLinkDestroy(CUlinkState link) {
    return DRIVER_QUERY(check(link) && destroy(link));
}

static bool add_ptx(CUlinkState link, ModuleImage image, const char *name) {
    Arena *arena = &link->arena;
    Error error;
    PtxUnit unit = {name ? arena_string(arena, name)
                         : arena_format(arena, "input-%u.ptx", link->texts.count + 1),
                    arena_format(arena, "%.*s", (int)image.size_bytes, image.bytes)};
    FrontendModule *module = ptx_load(unit.name, unit.text, &error);
    if (!module)
        return jit_fail(&link->options, cudaErrorInvalidPtx, &error);
    frontend_module_destroy(module);
    LIST_PUSH(arena, link->texts, unit);
    return true;
}

static bool add_fatbin(CUlinkState link, FatbinCode code, bool only_if_relocatable) {
    Arena *arena = &link->arena;
    Fatbin fatbin;
    Error error;
    if (!fatbin_read(arena, arena_copy(arena, code.bytes, code.size_bytes, 1), code.size_bytes, &fatbin,
                     &error))
        return jit_fail(&link->options, cudaErrorInvalidKernelImage, &error);
    if (!only_if_relocatable || fatbin.kind == FATBIN_RELOCATABLE)
        LIST_PUSH(arena, link->units, fatbin);
    return true;
}

// An archive without device code of ours, such as libcudadevrt.a, adds nothing.
static bool add_objects(CUlinkState link, FatbinCode rest) {
    for (FatbinCode code; fatbin_find(&rest, &code);) {
        if (!add_fatbin(link, code, true))
            return false;
    }
    return true;
}

static bool add(CUlinkState link, CUjitInputType type, const void *bytes, size_t size_bytes,
                const char *name) {
    ModuleImage image;
    if (type == CU_JIT_INPUT_NVVM)
        return CUDA_LACKING("NVVM or LTO IR as input to a link");
    if (type == CU_JIT_INPUT_OBJECT || type == CU_JIT_INPUT_LIBRARY)
        return CUDA_GIVEN(bytes) && add_objects(link, (FatbinCode){bytes, size_bytes});
    if (!image_recognize(bytes, size_bytes ? size_bytes : SIZE_MAX, &link->options, &image))
        return false;
    return image.is_ptx ? add_ptx(link, image, name)
                        : add_fatbin(link, (FatbinCode){image.bytes, image.size_bytes}, false);
}

// The options of one input need not last, so only the cap on registers is kept of them.
static bool read_options(CUlinkState link, unsigned count, const CUjit_option *keys, void **values) {
    JitOptions options = {0};
    if (!check(link) || !jit_read_options(count, keys, values, &options))
        return false;
    link->options.max_registers = options.max_registers ? options.max_registers : link->options.max_registers;
    return true;
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void *bytes, size_t size_bytes,
                       const char *name, unsigned count, CUjit_option *keys, void **values) {
    return DRIVER_QUERY(read_options(link, count, keys, values) && add(link, type, bytes, size_bytes, name));
}

static bool add_file(CUlinkState link, CUjitInputType type, const char *path) {
    text_release(&link->file);
    return image_read_file(path, &link->file) &&
           add(link, type, text_string(&link->file), link->file.length, path);
}

CUresult cuLinkAddFile(CUlinkState link, CUjitInputType type, const char *path, unsigned count,
                       CUjit_option *keys, void **values) {
    return DRIVER_QUERY(read_options(link, count, keys, values) && add_file(link, type, path));
}

static bool link_units(CUlinkState link, Error *error) {
    LIST_EACH (unit, link->units) {
        unit->max_registers = link->options.max_registers ? link->options.max_registers : unit->max_registers;
        if (unit->kind != FATBIN_RELOCATABLE && link->units.count > 1)
            return error_set(error, "%s is not relocatable; compile it with -rdc=true", unit->name);
    }
    if (link->units.items->kind == FATBIN_RELOCATABLE)
        return fatbin_link(link->units.items, link->units.count, &link->output, error);
    fatbin_write(link->units.items, &link->output.code);
    return true;
}

static bool make_image(CUlinkState link, Error *error) {
    if (link->texts.count && link->units.count)
        return error_set(error, "simt cannot link PTX (%s) with code from simt-cc or NVRTC (%s)",
                         link->texts.items->name, link->units.items->name);
    if (link->units.count)
        return link_units(link, error);
    if (!link->texts.count)
        return error_set(error, "the link has no device code that simt can run");
    return ptx_link(link->texts.items, link->texts.count, link->options.max_registers, &link->output.code,
                    error);
}

// A driver has no better result for a symbol that is missing. The size of PTX counts its terminator.
static bool complete(CUlinkState link, void **image, size_t *size_bytes) {
    Error error;
    source_output_release(&link->output);
    if (!make_image(link, &error))
        return jit_fail(&link->options, cudaErrorUnknown, &error);
    jit_report_time(&link->options);
    if (size_bytes)
        *size_bytes = link->output.code.length + (link->texts.count != 0);
    return CUDA_RETURN(image, link->output.code.bytes);
}

CUresult cuLinkComplete(CUlinkState link, void **image, size_t *size_bytes) {
    return DRIVER_QUERY(check(link) && complete(link, image, size_bytes));
}
