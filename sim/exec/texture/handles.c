// From a handle to its texture. Each worker reads a descriptor once, since none changes during a launch.
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "sim/exec/texture/bound.h"

enum { MESSAGE_BYTES = 512, NULL_HANDLE, WILD_HANDLE, WRONG_SHAPE };

void texture_report(const ExecWarp *warp, const ExecOp *op, uint64_t lanes, Finding fault, const char *format,
                    ...) {
    Findings *findings = &warp->group->worker->findings;
    warp->group->effort += EXEC_EFFORT_BY_LANE;
    warp->group->effort_at_fault = warp->group->effort;
    const char *advice = fault.advice, *variable = fault.variable;
    fault.site = exec_site(warp, op->pc, lowest_bit(lanes));
    fault.count = count_bits(lanes);
    Finding *finding = findings_note(findings, fault);
    if (!finding)
        return;
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    finding->message = arena_string(&findings->arena, message);
    finding->variable = variable ? arena_string(&findings->arena, variable) : NULL;
    finding->advice = advice;
}

// Without the axes that the instruction does not name.
static void format_axes(char text[static 40], const IsaInstr *instr, const int32_t at[3],
                        const char *between) {
    bool has_layer = instr->src_count > ISA_TEX_LAYER && instr->src[ISA_TEX_LAYER].low != ISA_NO_ROW;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (axis < instr->texture.dimensions || (axis == 2 && has_layer))
            text += snprintf(text, 15, "%s%" PRId32, axis ? between : "", at[axis]);
    }
}

void texture_report_outside(const ExecWarp *warp, const ExecOp *op, uint64_t lane, const ExecTexture *bound,
                            const int32_t at[3], const char *verb) {
    const Texture *texture = &bound->texture;
    bool counts_bytes = op->instr->texture.size_bytes;
    int32_t size[3];
    char position_text[48], size_text[48];
    memcpy(size, texture->levels[0].size, sizeof size);
    format_axes(position_text, op->instr, at, ", ");
    format_axes(size_text, op->instr, size, " x ");
    Finding fault = {.kind = FINDING_OUT_OF_BOUNDS,
                     .is_fatal = counts_bytes,
                     .variant = bound->variant,
                     .variable = bound->levels[0].region->name,
                     .advice = counts_bytes
                                   ? "Guard the access, or give it cudaBoundaryModeClamp or "
                                     "cudaBoundaryModeZero; and note that x counts bytes."
                                   : "Guard the access with a test of its coordinates, or read through "
                                     "a sampler that clamps."};
    texture_report(warp, op, UINT64_C(1) << lane, fault,
                   "%s %s (%s) is outside %s, which has %s texels of %u byte%s", verb,
                   counts_bytes ? "byte" : "texel", position_text, bound->name, size_text,
                   texture->layout.size_bytes, texture->layout.size_bytes == 1 ? "" : "s");
}

static void bind_level(ExecTexture *bound, unsigned index, const ExecRegion *region) {
    const TextureLevel *sizes = &bound->texture.levels[index];
    BoundLevel *level = &bound->levels[index];
    *level = (BoundLevel){region, bound->texture.described.levels[index] - region->address, false};
    __uint128_t end = (__uint128_t)level->offset_bytes +
                      (__uint128_t)sizes->slice_bytes * (sizes->size[2] - 1) +
                      (__uint128_t)sizes->row_bytes * (sizes->size[1] - 1) +
                      (__uint128_t)sizes->size[0] * bound->texture.layout.size_bytes;
    level->is_whole = region->allocation && end <= region->size_bytes;
    // Nothing but a handle leads to an array, so its region is marked before any access.
    if (bound->texture.described.is_array && region->allocation && !region->param && sizes->size[1] > 1)
        atomic_store_explicit(&((ExecRegion *)region)->tiled_row_bytes, (uint32_t)sizes->row_bytes,
                              memory_order_relaxed);
}

static bool bind_parameter(const ExecWarp *warp, uint32_t index, ExecTexture *bound) {
    const ExecMachine *machine = warp->machine;
    const IsaSignature *signature = &machine->launch.program->signature;
    if (index >= signature->param_count || !machine->launch.arguments[index].image)
        return false;
    const IsaParam *param = &signature->params[index];
    IsaTexture described = {.signature = ISA_TEXTURE_SIGNATURE,
                            .levels = {machine->launch.arguments[index].address},
                            .image = *machine->launch.arguments[index].image,
                            .level_count = 1,
                            .dimensions = param->image.dimensions,
                            .is_layered = param->image.is_array,
                            .is_buffer = param->image.is_buffer};
    if (!texture_prepare(&bound->texture, &described))
        return false;
    bind_level(bound, 0, &machine->regions[machine->param_regions[index]]);
    bound->name = arena_format(&warp->group->worker->arena, "the image '%s'", param->name);
    bound->variant = bound->levels[0].region->variant;
    return true;
}

static bool bind_object(const ExecWarp *warp, uint64_t handle, ExecTexture *bound) {
    ExecGroup *group = warp->group;
    const ExecRegion *region = exec_find_region(group->machine, group->worker, handle);
    IsaTexture described;
    if (!region->allocation || region->address != handle || region->size_bytes < sizeof described)
        return false;
    exec_track_own_read(group->worker, region, (MemorySpan){0, sizeof described});
    memcpy(&described, region->bytes, sizeof described);
    if (!texture_prepare(&bound->texture, &described))
        return false;
    for (unsigned i = 0; i < described.level_count; i++)
        bind_level(bound, i, exec_find_region(group->machine, group->worker, described.levels[i]));
    bound->name = region->origin
                      ? arena_format(&group->worker->arena, "the %s from %s", region->name, region->origin)
                      : arena_format(&group->worker->arena, "the object '%s'", region->name);
    bound->variant = region->variant;
    return true;
}

// The high word of a parameter's handle is its sampler, which may differ from one read to the next.
static uint64_t key_of(const ExecWarp *warp, const IsaInstr *instr, uint64_t lane) {
    uint64_t handle = exec_read(warp, instr->src[ISA_TEX_HANDLE], lane);
    return instr->texture.is_parameter ? (uint32_t)handle : handle;
}

const ExecTexture *exec_texture(const ExecWarp *warp, const IsaInstr *instr, uint64_t lane) {
    ExecWorker *worker = warp->group->worker;
    uint64_t key = key_of(warp, instr, lane);
    ExecTexture *known = key_map_find(&worker->textures, key);
    if (known)
        return known;
    ExecTexture bound;
    if (!(instr->texture.is_parameter ? bind_parameter(warp, (uint32_t)key, &bound)
                                      : bind_object(warp, key, &bound)))
        return NULL;
    known = arena_copy(&worker->arena, &bound, 1, sizeof bound);
    key_map_set(&worker->textures, &worker->arena, key, known);
    return known;
}

const IsaTexelLayout *exec_texel_layout(const ExecTexture *bound) {
    return &bound->texture.layout;
}

static void report_handle(const ExecWarp *warp, const ExecOp *op, uint64_t lanes) {
    uint64_t handle = key_of(warp, op->instr, lowest_bit(lanes));
    const ExecRegion *region = exec_find_region(warp->group->machine, warp->group->worker, handle);
    const char *noun = op->instr->texture.is_parameter     ? "image"
                       : op->instr->op == OP_TEXEL_ADDRESS ? "surface object"
                                                           : "texture object";
    Finding fault = {.kind = FINDING_INVALID_TEXTURE,
                     .variant = handle ? WILD_HANDLE : NULL_HANDLE,
                     .advice =
                         "Check that the object was created without an error, and that the kernel gets the "
                         "handle itself and not its address."};
    if (region->is_freed && region->address == handle) {
        fault.kind = FINDING_USE_AFTER_FREE;
        fault.advice = "Destroy an object only after the last launch that uses it.";
        const char *freed_at = region->allocation->freed_at;
        texture_report(warp, op, lanes, fault, "use of the %s%s%s, which was destroyed%s%s", noun,
                       region->origin ? " from " : "", region->origin ? region->origin : "",
                       freed_at ? " at " : "", freed_at ? freed_at : "");
    } else {
        texture_report(warp, op, lanes, fault, "the handle 0x%" PRIx64 " is no %s", handle, noun);
    }
}

typedef enum { SHAPE_BUFFER, SHAPE_PLANE, SHAPE_VOLUME, SHAPE_CUBE } Shape;

static Shape shape_of(const IsaTexture *described) {
    return described->is_buffer         ? SHAPE_BUFFER
           : described->is_cube         ? SHAPE_CUBE
           : described->dimensions == 3 ? SHAPE_VOLUME
                                        : SHAPE_PLANE;
}

static Shape shape_read_by(const IsaInstr *instr) {
    IsaTextureOp how = instr->texture;
    bool is_flat_fetch =
        how.mode == ISA_TEX_FETCH && how.dimensions == 1 && instr->src_count <= ISA_TEX_LAYER;
    return is_flat_fetch         ? SHAPE_BUFFER
           : how.is_cube         ? SHAPE_CUBE
           : how.dimensions == 3 ? SHAPE_VOLUME
                                 : SHAPE_PLANE;
}

// The hardware reads textures of one and two dimensions alike, with layers or without. Any other mix gives
// zeros.
static bool check_shape(const ExecWarp *warp, const ExecOp *op, uint64_t lanes, const ExecTexture *bound) {
    static const char *const memories[] = {"linear memory", "a 1D or 2D array, or pitched memory",
                                           "a 3D array", "a cube map"};
    static const char *const advice[] = {"Read linear memory with tex1Dfetch.",
                                         "Read it with tex1D or tex2D, which take floats.",
                                         "Read it with tex3D.", "Read it with texCubemap."};
    Shape has = shape_of(&bound->texture.described), needs = shape_read_by(op->instr);
    if (op->instr->op != OP_TEXTURE || op->instr->texture.is_parameter || has == needs)
        return true;
    texture_report(warp, op, lanes,
                   (Finding){.kind = FINDING_INVALID_TEXTURE, .variant = WRONG_SHAPE, .advice = advice[has]},
                   "this read needs %s, but %s lies over %s, so it gives zeros", memories[needs], bound->name,
                   memories[has]);
    return false;
}

uint64_t texture_take_lanes(ExecWarp *warp, const ExecOp *op, uint64_t *lanes, const ExecTexture **bound) {
    unsigned first = lowest_bit(*lanes);
    uint64_t alike = *lanes;
    if (isa_is_register(op->instr->src[ISA_TEX_HANDLE].low)) {
        uint64_t key = key_of(warp, op->instr, first);
        EACH_LANE (lane, *lanes)
            alike &= ~((uint64_t)(key_of(warp, op->instr, lane) != key) << lane);
    }
    *lanes &= ~alike;
    *bound = exec_texture(warp, op->instr, first);
    if (!*bound)
        report_handle(warp, op, alike);
    else if (!check_shape(warp, op, alike, *bound))
        *bound = NULL;
    return alike;
}
