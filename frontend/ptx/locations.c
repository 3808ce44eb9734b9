// Where an instruction is: at its .loc in the source, or without one at its own line of the PTX.
#include <string.h>

#include "frontend/builder/cxx_names.h"
#include "frontend/ptx/lower.h"
#include "isa/library_files.h"

uint32_t ptx_add_call_scope(PtxLowering *l, const char *name, IsaLocation site) {
    IrFunction *function = l->b->function;
    return ir_source_add_call(&function->source, cxx_function_name(&function->arena, name, &(StringList){0}),
                              site);
}

// NULL where no .file has the number.
static const PtxFile *file_of(const PtxLowering *l, const PtxLoc *loc) {
    LIST_EACH (file, l->module->files) {
        if (file->number == loc->file)
            return file - l->module->files.items < UINT16_MAX ? file : NULL;
    }
    return NULL;
}

// The instructions of the toolkit's and the system's headers lie at the user's call, as those of ours do.
static bool is_users(const PtxLowering *l, const PtxLoc *loc) {
    const PtxFile *file = file_of(l, loc);
    return file && loc->line && !isa_is_library_file(file->path);
}

static uint16_t file_number(PtxLowering *l, const PtxFile *file) {
    if (!l->file_numbers)
        l->file_numbers = ARENA_NEW(&l->b->function->scratch, uint16_t, l->module->files.count);
    uint16_t *number = &l->file_numbers[file - l->module->files.items];
    *number = *number ? *number : build_add_file(l->b->function, file->path);
    return *number;
}

static const char *inlined_name(PtxLowering *l, const PtxLoc *loc) {
    PtxModule *module = l->module;
    uint32_t number = loc->function_name ? *ir_source_map_slot(module->arena, &module->by_label,
                                                               ptx_hash_name(loc->function_name, 0))
                                         : 0;
    return number ? module->debug_strings.items[number - 1].text : "";
}

// Its line is 0 where neither the .loc nor any call around it is in the user's code.
static IsaLocation location_of(PtxLowering *l, uint32_t number, unsigned depth) {
    const PtxLoc *loc = &l->frame->function->locs.items[number - 1];
    IsaLocation site = loc->inlined_at && depth < FRONTEND_MAX_CALL_DEPTH
                           ? location_of(l, loc->inlined_at, depth + 1)
                           : (IsaLocation){0};
    if (!is_users(l, loc))
        return site;
    IsaLocation location = {.line = loc->line,
                            .column = (uint16_t)MIN(loc->column, UINT16_MAX),
                            .file = file_number(l, file_of(l, loc)),
                            .scope = l->frame->scope};
    if (!site.line)
        return location;
    const char *name = inlined_name(l, loc);
    uint64_t key =
        hash_mix(hash_mix(hash_mix(ptx_hash_name(name, site.scope), site.file), site.line), site.column);
    uint32_t *scope = ir_source_map_slot(&l->b->function->scratch, &l->inlined_scopes, key);
    *scope = *scope ? *scope : ptx_add_call_scope(l, name, site);
    location.scope = *scope;
    return location;
}

void ptx_locate(PtxLowering *l) {
    const PtxFrame *frame = l->frame;
    uint32_t loc = l->statement->loc;
    // What comes before a function's first .loc belongs to that.
    loc = !loc && frame->function->locs.count ? 1 : loc;
    IsaLocation location = loc ? location_of(l, loc, 0) : (IsaLocation){0};
    if (location.line)
        l->b->location = location;
    else if (frame->site.file)
        l->b->location = frame->site;
    else
        l->b->location = (IsaLocation){.line = l->statement->line, .scope = frame->scope};
}
