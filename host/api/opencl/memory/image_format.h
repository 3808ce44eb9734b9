// OpenCL's image formats, which are numbered like the machine's.
#pragma once

#include "host/api/opencl/call.h"
#include "isa/image.h"

bool image_format_from_api(Call *call, const cl_image_format *given, IsaImageFormat *format);
cl_image_format image_format_for_api(IsaImageFormat format);
// `color` is four floats, ints or uints, as the format's channels are. `texel` must be zeroed.
void image_encode_texel(const IsaImage *image, const void *color, uint8_t *texel);
