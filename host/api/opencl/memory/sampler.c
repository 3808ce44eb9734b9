#include "host/api/opencl/memory/sampler.h"

#include "host/api/opencl/context.h"
#include "host/api/opencl/info.h"
#include "isa/image.h"

ObjectClass sampler_class = OBJECT_CLASS("sampler", cl_sampler, NULL, CL_INVALID_SAMPLER);

// From CL_ADDRESS_NONE on.
static const uint32_t addressing_words[] = {ISA_ADDRESS_NONE, ISA_ADDRESS_CLAMP_TO_EDGE, ISA_ADDRESS_CLAMP,
                                            ISA_ADDRESS_REPEAT, ISA_ADDRESS_MIRRORED_REPEAT};

uint32_t sampler_word(cl_sampler sampler) {
    return addressing_words[sampler->addressing - CL_ADDRESS_NONE] |
           (sampler->is_normalized ? ISA_SAMPLER_NORMALIZED : 0) |
           (sampler->filter == CL_FILTER_LINEAR ? ISA_SAMPLER_LINEAR : 0);
}

static cl_sampler create(Call *call, cl_context context, cl_bool is_normalized, cl_addressing_mode addressing,
                         cl_filter_mode filter) {
    if (!object_check(call, &context_class, context) ||
        !REQUIRE(call, is_normalized <= CL_TRUE, CL_INVALID_VALUE, "%u is neither CL_TRUE nor CL_FALSE",
                 is_normalized) ||
        !REQUIRE(call, addressing - CL_ADDRESS_NONE < COUNT_OF(addressing_words), CL_INVALID_VALUE,
                 "0x%X is no addressing mode", addressing) ||
        !REQUIRE(call, filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR, CL_INVALID_VALUE,
                 "0x%X is no filter mode", filter))
        return NULL;
    cl_sampler sampler = object_create(&sampler_class, context);
    sampler->is_normalized = is_normalized;
    sampler->addressing = addressing;
    sampler->filter = filter;
    return sampler;
}

cl_sampler clCreateSampler(cl_context context, cl_bool is_normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int *status) {
    Call call = CALL_BEGIN;
    return call_end_with(&call, create(&call, context, is_normalized, addressing, filter), status);
}

// OpenCL 2.0's spelling, which the C++ bindings use without asking for the version.
cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *list,
                                         cl_int *status) {
    Call call = CALL_BEGIN;
    cl_uint values[] = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST}; // from CL_SAMPLER_NORMALIZED_COORDS on
    for (; list && list[0]; list += 2) {
        cl_sampler_properties index = list[0] - CL_SAMPLER_NORMALIZED_COORDS;
        if (!REQUIRE(&call, index < COUNT_OF(values), CL_INVALID_VALUE, "0x%llX is no property of a sampler",
                     (unsigned long long)list[0]))
            return call_end_with(&call, NULL, status);
        values[index] = (cl_uint)list[1];
    }
    return call_end_with(&call, create(&call, context, values[0], values[1], values[2]), status);
}

cl_int clRetainSampler(cl_sampler sampler) {
    return object_retain(__func__, &sampler_class, sampler);
}

cl_int clReleaseSampler(cl_sampler sampler) {
    return object_release(__func__, &sampler_class, sampler);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t room, void *value, size_t *size) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &sampler_class, sampler)) {
        const Info table[] = {
            INFO(CL_SAMPLER_REFERENCE_COUNT, cl_uint, sampler->object.references),
            INFO(CL_SAMPLER_CONTEXT, cl_context, sampler->object.context),
            INFO(CL_SAMPLER_NORMALIZED_COORDS, cl_bool, sampler->is_normalized),
            INFO(CL_SAMPLER_ADDRESSING_MODE, cl_addressing_mode, sampler->addressing),
            INFO(CL_SAMPLER_FILTER_MODE, cl_filter_mode, sampler->filter),
        };
        INFO_ANSWER(&call, ((InfoQuery){name, room, value, size}), table);
    }
    return call_end(&call);
}
