#include "host/api/opencl/memory/image.h"

#include <inttypes.h>

#include "host/api/opencl/context.h"
#include "host/api/opencl/device.h"
#include "host/api/opencl/info.h"
#include "host/api/opencl/memory/buffer.h"
#include "host/api/opencl/memory/image_format.h"
#include "host/api/opencl/memory/pitch.h"
#include "host/api/opencl/simulator.h"

enum { FLAT = DEVICE_MAX_IMAGE_2D, DEEP = DEVICE_MAX_IMAGE_3D, LAYERS = DEVICE_MAX_IMAGE_LAYERS };

static const ImageKind kinds[] = {
    {CL_MEM_OBJECT_IMAGE1D, "image1d_t", 1, false, false, {FLAT, 1, 1}},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t", 1, false, true, {DEVICE_MAX_IMAGE_BUFFER, 1, 1}},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t", 1, true, false, {FLAT, LAYERS, 1}},
    {CL_MEM_OBJECT_IMAGE2D, "image2d_t", 2, false, false, {FLAT, FLAT, 1}},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t", 2, true, false, {FLAT, FLAT, LAYERS}},
    {CL_MEM_OBJECT_IMAGE3D, "image3d_t", 3, false, false, {DEEP, DEEP, DEEP}},
};

const ImageKind *image_kind(cl_mem_object_type type) {
    for (const ImageKind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (kind->type == type)
            return kind;
    }
    return NULL;
}

bool image_check(Call *call, cl_mem image) {
    return object_check(call, &memory_class, image) &&
           REQUIRE(call, memory_is_image(image), CL_INVALID_MEM_OBJECT, "a buffer is given for an image");
}

static Box box_of_texels(const IsaImage *image, const size_t origin[3], const size_t region[3]) {
    size_t texel_bytes = isa_texel_bytes(image->format);
    Box box = {.size = {region[0] * texel_bytes, region[1], region[2]},
               .pitch_bytes = {image->pitch_bytes[0], image->pitch_bytes[1]}};
    box.offset_bytes = box_offset((size_t[]){origin[0] * texel_bytes, origin[1], origin[2]}, box.pitch_bytes);
    return box;
}

bool image_take_box(Call *call, cl_mem image, const size_t *origin, const size_t *region, Box *box) {
    if (!image_check(call, image) ||
        !REQUIRE(call, origin && region, CL_INVALID_VALUE, "an origin or the region is NULL"))
        return false;
    for (unsigned axis = 0; axis < 3; axis++) {
        size_t size = image->image.size[axis];
        if (!region[axis] || origin[axis] > size || region[axis] > size - origin[axis])
            return REFUSE(call, CL_INVALID_VALUE,
                          "along axis %u the image has %zu texels, but the region is %zu from %zu on", axis,
                          size, region[axis], origin[axis]);
    }
    *box = box_of_texels(&image->image, origin, region);
    return true;
}

bool image_take_pitches(Call *call, cl_mem_object_type type, size_t row_pitch, size_t slice_pitch, Box *box) {
    if (type != CL_MEM_OBJECT_IMAGE1D_ARRAY)
        return pitch_take(call, row_pitch, slice_pitch, box);
    Box layer = box_of_range(0, box->size[0]);
    return pitch_take(call, row_pitch, slice_pitch, &layer) && pitch_take(call, layer.pitch_bytes[1], 0, box);
}

static bool has_slices(const ImageKind *kind) {
    return kind->is_array || kind->dimensions == 3;
}

size_t image_slice_pitch(cl_mem image) {
    const ImageKind *kind = image_kind(image->type);
    return has_slices(kind) ? image->image.pitch_bytes[kind->dimensions > 1] : 0;
}

static bool take_size(Call *call, const cl_image_desc *description, IsaImage *image) {
    const ImageKind *kind = description ? image_kind(description->image_type) : NULL;
    if (!REQUIRE(call, kind, CL_INVALID_IMAGE_DESCRIPTOR,
                 "the descriptor is NULL, or its type is no image's") ||
        !REQUIRE(call, !description->num_mip_levels && !description->num_samples, CL_INVALID_IMAGE_DESCRIPTOR,
                 "num_mip_levels and num_samples must be 0") ||
        !REQUIRE(call,
                 kind->is_buffer ? object_is_live(&memory_class, description->buffer) : !description->buffer,
                 CL_INVALID_IMAGE_DESCRIPTOR,
                 "CL_MEM_OBJECT_IMAGE1D_BUFFER needs a buffer, and no other type takes one"))
        return false;
    size_t given[] = {description->image_width, description->image_height, description->image_depth};
    for (unsigned axis = 0; axis < 3; axis++) {
        bool is_layers = kind->is_array && axis == kind->dimensions;
        size_t size = axis < kind->dimensions ? given[axis] : is_layers ? description->image_array_size : 1;
        if (!size || size > kind->max_size[axis])
            return REFUSE(call, CL_INVALID_IMAGE_SIZE,
                          "along axis %u an %s has from 1 to %zu texels, not %zu", axis, kind->name,
                          kind->max_size[axis], size);
        image->size[axis] = (uint32_t)size;
    }
    return true;
}

// The whole image as it lies in the host's bytes, or with no gaps where there are none.
static bool take_host_box(Call *call, const cl_image_desc *description, const IsaImage *image, bool has_bytes,
                          Box *box) {
    size_t row_pitch = description->image_row_pitch, texel_bytes = isa_texel_bytes(image->format);
    size_t slice_pitch = has_slices(image_kind(description->image_type)) ? description->image_slice_pitch : 0;
    *box = (Box){.size = {image->size[0] * texel_bytes, image->size[1], image->size[2]}};
    if (!REQUIRE(call, has_bytes || (!row_pitch && !slice_pitch), CL_INVALID_IMAGE_DESCRIPTOR,
                 "a pitch is given without host_ptr"))
        return false;
    if (!image_take_pitches(call, description->image_type, row_pitch, slice_pitch, box))
        return CALL_CHANGE_STATUS(call, CL_INVALID_IMAGE_DESCRIPTOR);
    return REQUIRE(call,
                   row_pitch % texel_bytes == 0 && slice_pitch % (row_pitch ? row_pitch : box->size[0]) == 0,
                   CL_INVALID_IMAGE_DESCRIPTOR, "the pitches must be whole texels and whole rows");
}

static cl_mem create_over_buffer(Call *call, MemoryDescription request, cl_mem buffer) {
    if (!buffer_check(call, buffer) || !buffer_check_range(call, buffer, 0, request.size_bytes)) {
        (void)CALL_CHANGE_STATUS(call, CL_INVALID_IMAGE_DESCRIPTOR);
        return NULL;
    }
    return memory_create_view(call, request, buffer, 0);
}

static cl_mem create(Call *call, cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *description, void *host_bytes) {
    IsaImage layout = {0};
    Box host;
    if (!object_check(call, &context_class, context) || !memory_check_flags(call, flags, host_bytes) ||
        !image_format_from_api(call, format, &layout.format) || !take_size(call, description, &layout) ||
        !take_host_box(call, description, &layout, host_bytes, &host))
        return NULL;
    Box own = host;
    if (!(flags & CL_MEM_USE_HOST_PTR))
        image_take_pitches(call, description->image_type, 0, 0, &own);
    MemoryDescription request = {description->image_type, flags, box_product(own.pitch_bytes[1], own.size[2]),
                                 host_bytes};
    uint64_t limit_bytes = MIN(simulator->max_object_bytes, UINT32_MAX); // pitches have 32 bits
    if (!REQUIRE(call, request.size_bytes <= limit_bytes, CL_INVALID_IMAGE_SIZE,
                 "the image takes %zu bytes; the limit is %" PRIu64, request.size_bytes, limit_bytes))
        return NULL;
    cl_mem image = description->buffer ? create_over_buffer(call, request, description->buffer)
                                       : memory_create(call, request);
    if (!image)
        return NULL;
    layout.pitch_bytes[0] = (uint32_t)own.pitch_bytes[0];
    layout.pitch_bytes[1] = (uint32_t)own.pitch_bytes[1];
    image->image = layout;
    if (flags & CL_MEM_COPY_HOST_PTR)
        box_copy(memory_bytes(image), &own, host_bytes, &host);
    return image;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *description, void *host_bytes, cl_int *status) {
    Call call = CALL_BEGIN;
    return call_end_with(&call, create(&call, context, flags, format, description, host_bytes), status);
}

// OpenCL 1.1 has no descriptor to blame.
static cl_mem create_as_in_1_1(Call *call, cl_context context, cl_mem_flags flags,
                               const cl_image_format *format, cl_image_desc description, void *host_bytes,
                               cl_int *status) {
    cl_mem image = create(call, context, flags, format, &description, host_bytes);
    if (call->status == CL_INVALID_IMAGE_DESCRIPTOR)
        (void)CALL_CHANGE_STATUS(call, CL_INVALID_IMAGE_SIZE);
    return call_end_with(call, image, status);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t row_pitch, void *host_bytes, cl_int *status) {
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch};
    return create_as_in_1_1(&(Call)CALL_BEGIN, context, flags, format, description, host_bytes, status);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t depth, size_t row_pitch, size_t slice_pitch, void *host_bytes,
                       cl_int *status) {
    cl_image_desc description = {
        CL_MEM_OBJECT_IMAGE3D,           width, height, depth, .image_row_pitch = row_pitch,
        .image_slice_pitch = slice_pitch};
    return create_as_in_1_1(&(Call)CALL_BEGIN, context, flags, format, description, host_bytes, status);
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, size_t room, void *value, size_t *size) {
    Call call = CALL_BEGIN;
    if (image_check(&call, image)) {
        const ImageKind *kind = image_kind(image->type);
        const IsaImage *layout = &image->image;
        const Info table[] = {
            INFO(CL_IMAGE_FORMAT, cl_image_format, image_format_for_api(layout->format)),
            INFO(CL_IMAGE_ELEMENT_SIZE, size_t, isa_texel_bytes(layout->format)),
            INFO(CL_IMAGE_ROW_PITCH, size_t, layout->pitch_bytes[0]),
            INFO(CL_IMAGE_SLICE_PITCH, size_t, image_slice_pitch(image)),
            INFO(CL_IMAGE_WIDTH, size_t, layout->size[0]),
            INFO(CL_IMAGE_HEIGHT, size_t, kind->dimensions > 1 ? layout->size[1] : 0),
            INFO(CL_IMAGE_DEPTH, size_t, kind->dimensions > 2 ? layout->size[2] : 0),
            INFO(CL_IMAGE_ARRAY_SIZE, size_t, kind->is_array ? layout->size[kind->dimensions] : 0),
            INFO(CL_IMAGE_BUFFER, cl_mem, image->parent),
            INFO(CL_IMAGE_NUM_MIP_LEVELS, cl_uint, 0),
            INFO(CL_IMAGE_NUM_SAMPLES, cl_uint, 0),
        };
        INFO_ANSWER(&call, ((InfoQuery){name, room, value, size}), table);
    }
    return call_end(&call);
}
