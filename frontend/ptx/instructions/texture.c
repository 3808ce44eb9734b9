// Textures and surfaces, through their objects' handles.
#include "frontend/builder/texture.h"
#include "frontend/ptx/lower.h"

enum {
    MAX_COORDINATES = 4,
    SURFACE_TYPES = PTX_BIT_TYPES | PTX_SET(B8),
    RESULT_TYPES = PTX_INT32_TYPES | PTX_SET(F32)
};

// The handle of [object, {x, y}] or [object].
static const PtxOperand *read_handle(PtxLowering *l, uint32_t index, uint32_t part_count,
                                     BuildTexture *texture) {
    const PtxOperand *address = ptx_operand(l, index);
    if (address->kind != PTX_ADDRESS || address->count != part_count)
        ptx_fail(l, "operand %u of '%s' must be %s; a sampler of its own is not supported", index + 1,
                 l->statement->opcode, part_count == 1 ? "[object]" : "[object, {coordinates}]");
    texture->operands[ISA_TEX_HANDLE] = ptx_read(l, &address->parts[0], PTX_B64);
    return &address->parts[part_count - 1];
}

// A vector may be longer than its instruction needs, since its length is a power of two.
static void read_elements(PtxLowering *l, const PtxOperand *vector, PtxType type, uint32_t count,
                          IrValue **values) {
    IrValue *given[MAX_COORDINATES] = {0};
    uint32_t length = ptx_vector_length(vector);
    if (length < count || length > MAX_COORDINATES)
        ptx_fail(l, "'%s' needs a vector of %u coordinates", l->statement->opcode, count);
    for (uint32_t i = 0; vector->kind == PTX_VECTOR && i < count; i++)
        given[i] = ptx_read(l, &vector->parts[i], type);
    if (vector->kind != PTX_VECTOR)
        ptx_read_vector(l, vector, type, length, given);
    for (uint32_t i = 0; i < count; i++)
        values[i] = given[i];
}

// Of a layered geometry, the first coordinate is the layer.
static BuildTexture read_place(PtxLowering *l, uint32_t index, PtxType type) {
    static const uint8_t dimensions[] = {1, 2, 3, 3, 1, 2, 3};
    enum { CUBE = 3, FIRST_LAYERED, LAYERED_CUBE = 6 };
    int geometry = ptx_take_one(l, "1d 2d 3d cube a1d a2d acube");
    BuildTexture texture = {
        .op = {.dimensions = dimensions[geometry], .is_cube = geometry == CUBE || geometry == LAYERED_CUBE}};
    const PtxOperand *vector = read_handle(l, index, 2, &texture);
    bool is_layered = geometry >= FIRST_LAYERED;
    IrValue *coordinates[MAX_COORDINATES] = {0};
    read_elements(l, vector, is_layered ? PTX_B32 : type, texture.op.dimensions + is_layered, coordinates);
    texture.operands[ISA_TEX_LAYER] = is_layered ? coordinates[0] : NULL;
    for (uint32_t axis = 0; axis < texture.op.dimensions; axis++)
        texture.operands[ISA_TEX_POINT + axis] = coordinates[is_layered + axis];
    return texture;
}

// Every texel is resident, so the predicate of `d|p` holds.
static void write_components(PtxLowering *l, PtxType type, IrValue **components) {
    const PtxOperand *result = ptx_operand(l, 0);
    uint32_t count = type == PTX_F16X2 ? 2 : ISA_TEXEL_COMPONENTS;
    if (ptx_take_vector(l) != count)
        ptx_refuse(l);
    for (uint32_t i = 0; (type == PTX_F16 || type == PTX_F16X2) && i < ISA_TEXEL_COMPONENTS; i++)
        components[i] = ptx_round_float(l->b, components[i], PTX_F16, ISA_TO_NEAREST);
    for (size_t i = 0; type == PTX_F16X2 && i < count; i++)
        components[i] = ir_deposit_bytes(l->b, components[2 * i], IR_WORD, 2, components[2 * i + 1]);
    if (result->kind == PTX_PAIR)
        ptx_write(l, &result->parts[1], PTX_PRED, ir_constant(l->b->function, IR_BOOL, 1));
    ptx_write_vector(l, result->kind == PTX_PAIR ? result->parts : result, type, count, components);
}

// From operand `next` on there may be offsets, and then a depth to compare with.
static void finish_read(PtxLowering *l, BuildTexture *texture, uint32_t next) {
    if (next < l->statement->operand_count && ptx_operand(l, next)->kind == PTX_VECTOR)
        read_elements(l, ptx_operand(l, next++), PTX_S32, texture->op.dimensions,
                      texture->operands + ISA_TEX_OFFSET);
    if (next < l->statement->operand_count)
        ptx_fail(l, "the instruction '%s' is not supported with a depth to compare", l->statement->opcode);
    IrValue *components[ISA_TEXEL_COMPONENTS];
    build_texture_read(l->b, texture, components);
    write_components(l, l->type, components);
}

static void lower_tex(PtxLowering *l) {
    enum { LEVEL = 1, GRADIENTS };
    PtxType type = ptx_take_type(l, PTX_SET(F32) | PTX_SET(S32));
    int detail = ptx_take_any(l, "base level grad");
    uint32_t next = detail == GRADIENTS ? 4 : detail == LEVEL ? 3 : 2;
    ptx_require_operands(l, MAX(next, l->statement->operand_count));
    BuildTexture texture = read_place(l, 1, type);
    texture.op.mode = type == PTX_S32 ? ISA_TEX_FETCH : ISA_TEX_SAMPLE;
    if (type == PTX_S32 && (texture.op.is_cube || detail == GRADIENTS))
        ptx_refuse(l);
    if (detail == LEVEL)
        texture.operands[ISA_TEX_LEVEL] = ptx_source(l, 2, type);
    for (uint32_t i = 0; detail == GRADIENTS && i < 2; i++)
        read_elements(l, ptx_operand(l, 2 + i), PTX_F32, texture.op.dimensions,
                      texture.operands + (i ? ISA_TEX_DY : ISA_TEX_DX));
    finish_read(l, &texture, next);
}

static void lower_gather(PtxLowering *l) {
    BuildTexture texture = read_place(l, 1, ptx_take_type(l, PTX_SET(F32)));
    if (texture.op.dimensions != 2 && !texture.op.is_cube)
        ptx_refuse(l);
    texture.op.mode = ISA_TEX_GATHER;
    texture.op.component = (uint8_t)ptx_take_one(l, "r g b a");
    finish_read(l, &texture, 2);
}

// The other questions are for texture references. NVIDIA's driver will not load a module that asks them of an
// object.
static void lower_query(PtxLowering *l) {
    BuildTexture texture = {0};
    bool has_level = l->row->variant && ptx_take(l, "level");
    ptx_require_operands(l, 2 + has_level);
    read_handle(l, 1, 1, &texture);
    texture.operands[ISA_TEX_LEVEL] = has_level ? ptx_source(l, 2, PTX_S32) : NULL;
    int question = ptx_take_one(l, "width height depth array_size num_mipmap_levels");
    ptx_result(l, PTX_B32, build_texture_query(l->b, &texture, ISA_TEX_WIDTH + question));
}

static BuildTexel locate_texel(PtxLowering *l, uint32_t index, uint32_t size_bytes) {
    BuildTexture texture = read_place(l, index, PTX_S32);
    if (texture.op.is_cube || size_bytes > ISA_MAX_ACCESS_BYTES)
        ptx_refuse(l);
    int boundary = ptx_take_any(l, "trap clamp zero");
    texture.op.mode = (uint8_t)(ISA_TEX_TRAP + MAX(boundary, 0));
    texture.op.size_bytes = (uint8_t)size_bytes;
    ptx_take_any(l, "ca cg cs cv wb wt");
    return build_texel_address(l->b, &texture);
}

static uint32_t take_count(PtxLowering *l) {
    return 1U << (1 + ptx_take_any(l, "v2 v4"));
}

static void lower_surface_load(PtxLowering *l) {
    uint32_t count = take_count(l), element_bytes = ptx_bits(l->type) / 8;
    IrValue *values[ISA_MAX_RESULTS];
    build_texel_load(l->b, locate_texel(l, 1, count * element_bytes), element_bytes, count, values);
    ptx_write_vector(l, ptx_operand(l, 0), l->type, count, values);
}

static void lower_surface_store(PtxLowering *l) {
    uint32_t count = take_count(l), element_bytes = ptx_bits(l->type) / 8;
    IrValue *values[ISA_MAX_RESULTS];
    ptx_read_vector(l, ptx_operand(l, 1), l->type, count, values);
    build_texel_store(l->b, locate_texel(l, 0, count * element_bytes), element_bytes, count, values);
}

static void lower_surface_reduction(PtxLowering *l) {
    static const IsaAtomic kinds[][2] = {{ISA_ATOMIC_ADD, ISA_ATOMIC_ADD},
                                         {ISA_ATOMIC_UMIN, ISA_ATOMIC_SMIN},
                                         {ISA_ATOMIC_UMAX, ISA_ATOMIC_SMAX},
                                         {ISA_ATOMIC_AND, ISA_ATOMIC_AND},
                                         {ISA_ATOMIC_OR, ISA_ATOMIC_OR}};
    uint32_t size_bytes = ptx_bits(l->type) / 8;
    IsaAtomic kind = kinds[ptx_take_one(l, "add min max and or")][l->type == PTX_S32 || l->type == PTX_S64];
    IrValue *value = ptx_source(l, 1, l->type);
    BuildTexel texel = locate_texel(l, 0, size_bytes);
    IrBlock *after = build_begin_if(l->b, texel.guard);
    BuildPointer pointer = {.address = texel.address, .space = ISA_GLOBAL, .alignment_bytes = size_bytes};
    build_atomic(l->b, kind, pointer, size_bytes, (IsaSync){.memory_scope = ISA_SCOPE_DEVICE}, value, NULL);
    build_end_if(l->b, after);
}

const PtxRow ptx_texture_rows[] = {
    {"tex", lower_tex, RESULT_TYPES | PTX_SET(F16) | PTX_SET(F16X2), 2, 6, 0, 0},
    {"tld4", lower_gather, RESULT_TYPES, 2, 4, 0, 0},
    {"txq", lower_query, PTX_SET(B32), 2, 3, 0, true},
    {"suq", lower_query, PTX_SET(B32), 2, 2, 0, false},
    {"suld.b", lower_surface_load, SURFACE_TYPES, 2, 2, 0, 0},
    {"sust.b", lower_surface_store, SURFACE_TYPES, 2, 2, 0, 0},
    {"sured.b", lower_surface_reduction, PTX_LARGE_INT_TYPES | PTX_SET(B32), 2, 2, 0, 0},
    {0},
};
