#include "frontend/builder/texture.h"

#include "base/bits.h"

static IrInstr *append(IrBuilder *b, IsaOp op, const BuildTexture *texture) {
    uint32_t count = ISA_TEX_OPERAND_COUNT;
    while (!texture->operands[count - 1])
        count--;
    IrInstr *instr = ir_append(b, op, count);
    for (uint32_t i = 0; i < count; i++)
        instr->src[i] = texture->operands[i];
    instr->texture = texture->op;
    // The hardware finds and encodes a texel within the access.
    if (b->function->target.optimize && (op == OP_TEXEL_ADDRESS || op == OP_TEXEL_ENCODE))
        instr->flags |= ISA_FOLDED;
    return instr;
}

static BuildTexture handle_alone(const BuildTexture *texture) {
    return (BuildTexture){{.is_parameter = texture->op.is_parameter}, {texture->operands[ISA_TEX_HANDLE]}};
}

void build_texture_read(IrBuilder *b, const BuildTexture *texture,
                        IrValue *components[ISA_TEXEL_COMPONENTS]) {
    IrInstr *read = append(b, OP_TEXTURE, texture);
    read->access.space = ISA_GLOBAL;
    for (uint32_t i = 0; i < ISA_TEXEL_COMPONENTS; i++)
        components[i] = ir_add_result(b->function, read, IR_WORD);
}

IrValue *build_texture_query(IrBuilder *b, const BuildTexture *texture, IsaTextureMode question) {
    BuildTexture query = handle_alone(texture);
    query.op.mode = (uint8_t)question;
    query.operands[ISA_TEX_LEVEL] = texture->operands[ISA_TEX_LEVEL];
    return ir_add_result(b->function, append(b, OP_TEXTURE_QUERY, &query), IR_WORD);
}

BuildTexel build_texel_address(IrBuilder *b, const BuildTexture *texture) {
    IrInstr *instr = append(b, OP_TEXEL_ADDRESS, texture);
    IrValue *address = ir_add_result(b->function, instr, IR_WIDE);
    return (BuildTexel){address, ir_add_result(b->function, instr, IR_BOOL)};
}

static IsaAccess access_of(uint32_t element_bytes, uint32_t count) {
    return (IsaAccess){.space = ISA_GLOBAL,
                       .element_bytes = (uint8_t)element_bytes,
                       .element_count = (uint8_t)count,
                       .alignment_bytes = (uint8_t)(element_bytes * count)};
}

void build_texel_load(IrBuilder *b, BuildTexel texel, uint32_t element_bytes, uint32_t count,
                      IrValue **values) {
    IrInstr *load = ir_load(b, texel.address, access_of(element_bytes, count));
    load->src[ISA_SRC_GUARD] = texel.guard;
    for (uint32_t i = 0; i < count; i++)
        values[i] = load->dst[i];
}

void build_texel_store(IrBuilder *b, BuildTexel texel, uint32_t element_bytes, uint32_t count,
                       IrValue *const *values) {
    ir_store(b, texel.address, access_of(element_bytes, count), values)->src[ISA_SRC_GUARD] = texel.guard;
}

// An access has one size, so there is a store for each size of texel, the commonest first.
void build_image_write(IrBuilder *b, const BuildTexture *texture, uint32_t texel_bytes,
                       IrValue *const components[ISA_TEXEL_COMPONENTS]) {
    static const uint32_t sizes[] = {4, 16, 8, 1, 2};
    BuildTexture encoding = handle_alone(texture);
    for (uint32_t i = 0; i < ISA_TEXEL_COMPONENTS; i++)
        encoding.operands[ISA_TEX_POINT + i] = components[i];
    IrInstr *encode = append(b, OP_TEXEL_ENCODE, &encoding);
    for (uint32_t i = 0; i < ISA_TEXEL_COMPONENTS; i++)
        ir_add_result(b->function, encode, IR_WORD);
    BuildTexel texel = build_texel_address(b, texture);
    BuildCases cases = {.selector = texel_bytes ? ir_word(b, texel_bytes)
                                                : build_texture_query(b, texture, ISA_TEX_TEXEL_BYTES)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        build_case(b, &cases, i + 1 < COUNT_OF(sizes) ? 1U << sizes[i] : BUILD_OTHER_CASES);
        build_texel_store(b, texel, MIN(sizes[i], 4), (uint32_t)divide_up(sizes[i], 4), encode->dst);
    }
    build_end_cases(b, &cases);
}
