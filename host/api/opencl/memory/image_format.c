#include "host/api/opencl/memory/image_format.h"

#include <math.h>
#include <string.h>

#include "base/bits.h"
#include "host/api/opencl/context.h"
#include "host/api/opencl/memory/image.h"

#include <CL/cl_half.h>

enum { ORDER_COUNT = CL_RGBx - CL_R + 1, TYPE_COUNT = CL_FLOAT - CL_SNORM_INT8 + 1, COMPONENTS = 4 };

cl_image_format image_format_for_api(IsaImageFormat format) {
    return (cl_image_format){CL_R + format.order, CL_SNORM_INT8 + format.type};
}

bool image_format_from_api(Call *call, const cl_image_format *given, IsaImageFormat *format) {
    if (!REQUIRE(call, given, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is NULL"))
        return false;
    cl_uint order = given->image_channel_order - CL_R, type = given->image_channel_data_type - CL_SNORM_INT8;
    *format = (IsaImageFormat){order, type};
    return REQUIRE(call, order < ORDER_COUNT && type < TYPE_COUNT, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                   "0x%X and 0x%X are not a channel order and a channel type of OpenCL 1.2",
                   given->image_channel_order, given->image_channel_data_type) &&
           REQUIRE(call, isa_texel_bytes(*format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                   "the order %s does not go with the type %s", isa_channel_order_name(format->order),
                   isa_channel_type_name(format->type));
}

static cl_uint list_formats(cl_uint room, cl_image_format *formats) {
    cl_uint count = 0;
    for (unsigned i = 0; i < ORDER_COUNT * TYPE_COUNT; i++) {
        IsaImageFormat format = {i / TYPE_COUNT, i % TYPE_COUNT};
        if (!isa_texel_bytes(format))
            continue;
        if (formats && count < room)
            formats[count] = image_format_for_api(format);
        count++;
    }
    return count;
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint room, cl_image_format *formats, cl_uint *count) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &context_class, context) &&
        memory_check_flags(&call, flags & ~(cl_mem_flags)(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR),
                           NULL) &&
        REQUIRE(&call, image_kind(type), CL_INVALID_VALUE, "0x%X is no type of image", type) &&
        REQUIRE(&call, room || !formats, CL_INVALID_VALUE, "there is no room for an answer")) {
        cl_uint found = list_formats(room, formats);
        if (count)
            *count = found;
    }
    return call_end(&call);
}

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
    return MIN(MAX(value, least), most);
}

static int64_t scale(float value, float least, int64_t most) {
    return isnan(value) ? 0 : llrintf(fminf(fmaxf(value, least), 1) * (float)most);
}

// OpenCL 1.2, section 8.3.
static int64_t encode_component(IsaEncoding encoding, uint32_t word, unsigned bits) {
    float value;
    memcpy(&value, &word, sizeof value);
    int64_t most = (int64_t)low_bits(bits), most_signed = most / 2;
    switch (encoding) {
    case ISA_ENCODING_UNORM: return scale(value, 0, most);
    case ISA_ENCODING_SNORM: return clamp(scale(value, -2, most_signed), -most_signed - 1, most_signed);
    case ISA_ENCODING_SMALL_FLOAT: return cl_half_from_float(value, CL_HALF_RTE);
    case ISA_ENCODING_UINT: return MIN(word, most);
    case ISA_ENCODING_SINT: return clamp((int32_t)word, -most_signed - 1, most_signed);
    default: return word;
    }
}

void image_encode_texel(const IsaImage *image, const void *color, uint8_t *texel) {
    uint32_t words[ISA_IMAGE_WORD_COUNT], components[COMPONENTS];
    isa_image_words(image, words);
    memcpy(components, color, sizeof components);
    for (unsigned i = 0; i < COMPONENTS; i++) {
        if (!(words[ISA_IMAGE_STORED] >> i & 1))
            continue;
        uint32_t first = words[ISA_IMAGE_FIRST_BIT + i], bits = words[ISA_IMAGE_BIT_COUNT + i];
        uint64_t code = (uint64_t)encode_component(words[ISA_IMAGE_ENCODING], components[i], bits);
        for (uint32_t bit = 0; bit < bits; bit++)
            texel[(first + bit) / 8] |= (uint8_t)((code >> bit & 1) << (first + bit) % 8);
    }
}
