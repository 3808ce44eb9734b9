#include "host/api/opencl/memory/pitch.h"

bool pitch_take(Call *call, size_t row_pitch, size_t slice_pitch, Box *box) {
    box->pitch_bytes[0] = row_pitch ? row_pitch : box->size[0];
    size_t slice_bytes = box_product(box->pitch_bytes[0], box->size[1]);
    box->pitch_bytes[1] = slice_pitch ? slice_pitch : slice_bytes;
    return REQUIRE(call, box->pitch_bytes[0] >= box->size[0], CL_INVALID_VALUE,
                   "a row pitch of %zu is less than a row's %zu bytes", row_pitch, box->size[0]) &&
           REQUIRE(call, box->pitch_bytes[1] >= slice_bytes, CL_INVALID_VALUE,
                   "a slice pitch of %zu is less than a slice's %zu bytes", slice_pitch, slice_bytes);
}
