// The pitches that a program gives for rectangles and images.
#pragma once

#include "host/api/opencl/call.h"
#include "host/device/box.h"

// Gives a box of known size the program's pitches. A pitch of 0 means no gaps.
bool pitch_take(Call *call, size_t row_pitch, size_t slice_pitch, Box *box);
