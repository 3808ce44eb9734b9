// What an OpTypeImage declares.
#include "base/bits.h"
#include "frontend/spirv/types.h"

enum { DIMENSION = 3, ARRAYED = 5, MULTISAMPLED, SAMPLED, FORMAT, ACCESS }; // its words

#define FORMAT(spirv, order, type) [SpvImageFormat##spirv] = {ISA_ORDER_##order, ISA_CHANNEL_##type}
#define FORMATS(suffix, type) \
    FORMAT(R##suffix, R, type), FORMAT(Rg##suffix, RG, type), FORMAT(Rgba##suffix, RGBA, type)
static const IsaImageFormat formats[] = {
    // clang-format off
    FORMATS(32f, FLOAT), FORMATS(16f, HALF),
    FORMATS(16, UNORM16), FORMATS(8, UNORM8), FORMATS(16Snorm, SNORM16), FORMATS(8Snorm, SNORM8),
    FORMATS(32i, SINT32), FORMATS(16i, SINT16), FORMATS(8i, SINT8),
    FORMATS(32ui, UINT32), FORMATS(16ui, UINT16), FORMATS(8ui, UINT8),
    FORMAT(R11fG11fB10f, RGB, FLOAT111110), FORMAT(Rgb10A2, RGBA, UNORM1010102), FORMAT(Rgb10a2ui, RGBA, UINT1010102),
    // clang-format on
};

IsaImageType spirv_image_type(const SpirvModule *module, const SpirvType *image) {
    static const uint8_t dimensions[] = {
        [SpvDim1D] = 1, [SpvDimBuffer] = 1, [SpvDim2D] = 2, [SpvDimRect] = 2, [SpvDim3D] = 3};
    const SpirvInstr *def = spirv_def(module, image->id);
    if (def->op == SpvOpTypeSampledImage)
        def = spirv_def(module, spirv_word(module, def, 2));
    uint32_t format = spirv_word(module, def, FORMAT), dimension = def->words[DIMENSION];
    uint32_t access = def->word_count > ACCESS ? def->words[ACCESS] : SpvAccessQualifierReadWrite;
    if (def->words[MULTISAMPLED])
        FAIL(module->failure, "a multisampled image is not supported");
    if (dimension >= COUNT_OF(dimensions) || !dimensions[dimension] ||
        (dimension == SpvDim3D && def->words[ARRAYED]))
        FAIL(module->failure, "a cube image, a subpass input or an array of 3D images is not supported");
    if (format >= COUNT_OF(formats))
        FAIL(module->failure, "an image of 64-bit texels is not supported");
    return (IsaImageType){.dimensions = dimensions[dimension],
                          .is_array = def->words[ARRAYED],
                          .is_buffer = dimension == SpvDimBuffer,
                          .is_readable = access != SpvAccessQualifierWriteOnly,
                          .is_writable = access != SpvAccessQualifierReadOnly && def->words[SAMPLED] != 1,
                          .has_format = format != SpvImageFormatUnknown,
                          .format = formats[format]};
}
