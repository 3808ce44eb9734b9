#include "host/api/opencl/memory/image_format.h"

#include <string.h>

#include "base/bits.h"
#include "host/api/opencl/context.h"
#include "host/api/opencl/memory/image.h"

enum { ORDER_COUNT = CL_RGBx - CL_R + 1, TYPE_COUNT = CL_FLOAT - CL_SNORM_INT8 + 1 };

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

void image_encode_texel(const IsaImage *image, const void *color, uint8_t *texel) {
    IsaTexelLayout layout = isa_texel_layout(image->format);
    IsaTexel components;
    memcpy(&components, color, sizeof components);
    IsaTexel bytes = isa_texel_encode(&layout, &components, false);
    memcpy(texel, &bytes, layout.size_bytes);
}
