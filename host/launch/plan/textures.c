// Makes a texture or surface object of an image argument, such as 'uchar[H,W,4]=random:linear,repeat', for a
// CUDA or PTX kernel. The image is a buffer like any other, and the parameter gets the address of its
// descriptor.
#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "host/device/allocation.h"
#include "host/launch/options/image.h"
#include "host/launch/plan/matching.h"

typedef enum {
    SAYS_TEXTURE,
    SAYS_SURFACE,
    SAYS_1D,
    SAYS_2D,
    SAYS_3D,
    SAYS_LAYERED,
    SAYS_CUBE,
    SAYS_SRGB,
    WORD_COUNT
} Word;

static const char *const words[WORD_COUNT] = {"texture", "surface", "1d",   "2d",
                                              "3d",      "layered", "cube", "srgb"};

// What the endings of a value say.
typedef struct {
    const char *image; // the value without them
    ImageFormatChoice format;
    uint32_t sampler;
    bool has_sampler, says[WORD_COUNT];
} Spelling;

static bool take_ending(const char *ending, Spelling *spelling, Arena *arena) {
    for (Word word = 0; word < WORD_COUNT; word++) {
        if (strcasecmp(ending, words[word]) == 0)
            return spelling->says[word] = true;
    }
    if (image_take_format_word(ending, &spelling->format))
        return true;
    return *ending && sampler_add_words(ending, &spelling->sampler, arena, &(Error){0}) &&
           (spelling->has_sampler = true);
}

static Spelling read_spelling(const char *text, Arena *arena) {
    char *rest = arena_string(arena, text);
    Spelling spelling = {.image = rest, .sampler = ISA_ADDRESS_CLAMP_TO_EDGE};
    for (char *colon; (colon = strrchr(rest, ':')) && take_ending(colon + 1, &spelling, arena);)
        *colon = '\0';
    return spelling;
}

bool plan_spells_texture(StepDraft *draft, Binding binding, const IsaParam *param) {
    bool is_wide_value = param->kind == ISA_PARAM_VALUE && param->layout.field_count == 1 &&
                         param->layout.size_bytes == sizeof(uint64_t);
    if (binding.is_zero || binding.path || !(is_wide_value || param->may_be_number))
        return false;
    Spelling spelling = read_spelling(binding.text, &draft->plan->arena);
    bool is_image = value_spells_array(spelling.image) || plan_buffer(draft->plan, spelling.image);
    return spelling.says[SAYS_TEXTURE] || spelling.says[SAYS_SURFACE] ||
           (is_image && isa_param_object(param) && !strchr(binding.text, '+'));
}

// Unless a word says otherwise, a last axis of 2 or 4 is the channels.
static IsaImageType shape_of(const Spelling *spelling, const Array *array) {
    const bool *says = spelling->says;
    bool is_layered = says[SAYS_LAYERED] || says[SAYS_CUBE];
    uint64_t last = array->rank > 1 ? array->shape[array->rank - 1] : 0;
    uint32_t axes = array->rank - (last == 2 || last == 4 || array->component_count);
    uint32_t dimensions = says[SAYS_1D]                      ? 1
                          : says[SAYS_2D] || says[SAYS_CUBE] ? 2
                          : says[SAYS_3D]                    ? 3
                                                             : axes - (is_layered && axes > 1);
    return (IsaImageType){.dimensions = (uint8_t)MAX(MIN(dimensions, 3U - is_layered), 1),
                          .is_array = is_layered};
}

// CUDA reads small integers as they are, unless they are filtered.
static IsaChannelType as_integers(IsaChannelType type) {
    switch (type) {
    case ISA_CHANNEL_UNORM8: return ISA_CHANNEL_UINT8;
    case ISA_CHANNEL_UNORM16: return ISA_CHANNEL_UINT16;
    case ISA_CHANNEL_SNORM8: return ISA_CHANNEL_SINT8;
    case ISA_CHANNEL_SNORM16: return ISA_CHANNEL_SINT16;
    default: return type;
    }
}

static IsaAddressMode address_mode(uint32_t sampler) {
    switch (sampler & ISA_ADDRESS_MASK) {
    case ISA_ADDRESS_CLAMP: return ISA_BORDER;
    case ISA_ADDRESS_REPEAT: return ISA_WRAP;
    case ISA_ADDRESS_MIRRORED_REPEAT: return ISA_MIRROR;
    default: return ISA_CLAMP_TO_EDGE;
    }
}

static bool check_texture(const IsaTexture *texture, Error *error) {
    IsaImage image = texture->image;
    IsaChannelOrder order = image.format.order;
    IsaTexelLayout layout = isa_texel_layout(image.format);
    if ((order != ISA_ORDER_R && order != ISA_ORDER_RG && order != ISA_ORDER_RGBA) || layout.bit_count[0] % 8)
        return error_set(error, "a texture has the channels r, rg or rgba, of 8, 16 or 32 bits each");
    if (texture->is_linear && layout.encoding >= ISA_ENCODING_UINT)
        return error_set(error, "integers cannot be filtered; use floats, or a format such as :unorm8");
    if (texture->is_cube && (image.size[0] != image.size[1] || image.size[2] % ISA_CUBE_FACES))
        return error_set(error, "a cube map needs square faces, six for each layer");
    return true;
}

static bool describe(const Spelling *spelling, const PlanBuffer *texels, bool is_surface, IsaTexture *texture,
                     Error *error) {
    IsaImageType shape = shape_of(spelling, &texels->array);
    uint8_t mode = (uint8_t)address_mode(spelling->sampler);
    bool is_buffer = shape.dimensions == 1 && !shape.is_array && !is_surface && !spelling->has_sampler &&
                     !spelling->says[SAYS_1D];
    *texture = (IsaTexture){.signature = ISA_TEXTURE_SIGNATURE,
                            .levels = {texels->address},
                            .level_count = 1,
                            .dimensions = shape.dimensions,
                            .address_modes = {mode, mode, mode},
                            .is_layered = shape.is_array,
                            .is_cube = spelling->says[SAYS_CUBE],
                            .is_buffer = is_buffer,
                            .is_array = !is_buffer,
                            .is_normalized = !!(spelling->sampler & ISA_SAMPLER_NORMALIZED),
                            .is_linear = !!(spelling->sampler & ISA_SAMPLER_LINEAR),
                            .is_srgb = spelling->says[SAYS_SRGB]};
    if (texels->array.size_bytes > EXEC_MAX_BUFFER_BYTES)
        return error_set_as(error, ERROR_LIMIT, "an image must be smaller than 4 GiB");
    if (!image_describe(&texels->array, shape, spelling->format, &texture->image, error))
        return false;
    if (!spelling->format.has_type && !texture->is_linear && !texture->is_srgb)
        texture->image.format.type = as_integers(texture->image.format.type);
    return check_texture(texture, error);
}

bool plan_bind_texture(StepDraft *draft, Binding binding, const IsaParam *param) {
    Plan *plan = draft->plan;
    Spelling spelling = read_spelling(binding.text, &plan->arena);
    IsaObject object = isa_param_object(param);
    bool is_surface = spelling.says[SAYS_SURFACE] || object == ISA_SURFACE_OBJECT;
    binding.text = spelling.image;
    PlanBuffer *texels = plan_make_buffer(draft, binding, param);
    IsaTexture *texture = ARENA_NEW(&plan->arena, IsaTexture, 1);
    if (!texels || !describe(&spelling, texels, is_surface, texture, draft->error))
        return false;
    MemoryRequest request = {sizeof *texture, texture, .traits = {.name = param->name, .is_read_only = true}};
    MemoryAllocation *descriptor = device_allocate(plan->device, &request, draft->error);
    if (!descriptor)
        return false;
    texels->is_pointed_at |= is_surface; // so that it counts as an output
    draft->step->buffers[binding.index] = NULL;
    draft->arguments[binding.index] =
        param->kind == ISA_PARAM_VALUE
            ? (ExecArgument){.bytes = arena_copy(&plan->arena, &descriptor->address, 1, sizeof(uint64_t)),
                             .size_bytes = sizeof(uint64_t)}
            : (ExecArgument){.address = descriptor->address};
    return true;
}
