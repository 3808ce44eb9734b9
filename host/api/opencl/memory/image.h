// Images. As in isa/image.h, the layers of an array are its last axis, so a 1D array's are rows here,
// although OpenCL steps through them with the slice pitch.
#pragma once

#include "host/api/opencl/memory/memory.h"
#include "host/device/box.h"

typedef struct {
    cl_mem_object_type type;
    const char *name; // in OpenCL C
    uint8_t dimensions;
    bool is_array, is_buffer;
    size_t max_size[3];
} ImageKind;

// NULL where the type is no image's.
const ImageKind *image_kind(cl_mem_object_type type);
bool image_check(Call *call, cl_mem image);
// Checks a region of texels, and gives its bytes.
bool image_take_box(Call *call, cl_mem image, const size_t *origin, const size_t *region, Box *box);
// As box_take_pitches, but the layers of a 1D array lie a slice pitch apart.
bool image_take_pitches(Call *call, cl_mem_object_type type, size_t row_pitch, size_t slice_pitch, Box *box);
// As OpenCL reports it: 0 for an image without slices or layers.
size_t image_slice_pitch(cl_mem image);
