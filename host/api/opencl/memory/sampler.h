// Samplers that the host makes. Those in a kernel's source are constants.
#pragma once

#include "host/api/opencl/object.h"

struct _cl_sampler {
    Object object;
    cl_bool is_normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

extern ObjectClass sampler_class;

// As a kernel takes it: see isa/image.h.
uint32_t sampler_word(cl_sampler sampler);
