#include "host/api/opencl/kernel/limits.h"

#include <inttypes.h>

#include "host/api/opencl/device.h"
#include "host/api/opencl/simulator.h"

typedef struct {
    uint64_t parameter_bytes, constant_buffers, read_images, written_images, samplers;
} ArgumentUse;

static bool is_constant_buffer(const IsaParam *param) {
    return param->kind == ISA_PARAM_BUFFER && param->space == ISA_CONSTANT;
}

static ArgumentUse measure(const IsaSignature *signature) {
    ArgumentUse use = {0};
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const IsaParam *param = &signature->params[i];
        use.parameter_bytes += param->kind == ISA_PARAM_VALUE ? param->layout.size_bytes : sizeof(cl_mem);
        use.constant_buffers += is_constant_buffer(param);
        use.read_images += param->kind == ISA_PARAM_IMAGE && !param->image.is_writable;
        use.written_images += param->kind == ISA_PARAM_IMAGE && param->image.is_writable;
        use.samplers += param->kind == ISA_PARAM_SAMPLER;
    }
    return use;
}

// The specification gives clEnqueueNDRangeKernel this one code for all that a kernel has too much of.
static bool check(Call *call, const char *owner, uint64_t count, const char *what, const char *limit_name,
                  uint64_t limit) {
    return REQUIRE(call, count <= limit, CL_OUT_OF_RESOURCES, "'%s' has %" PRIu64 " %s, and %s is %" PRIu64,
                   owner, count, what, limit_name, limit);
}

bool limits_check_arguments(Call *call, const IsaSignature *signature, const ExecArgument *arguments) {
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (is_constant_buffer(&signature->params[i]) &&
            !check(call, signature->params[i].name, arguments[i].size_bytes, "bytes",
                   "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", simulator->max_constant_bytes))
            return false;
    }
    ArgumentUse use = measure(signature);
    const char *name = signature->name;
    return check(call, name, use.parameter_bytes, "bytes of arguments", "CL_DEVICE_MAX_PARAMETER_SIZE",
                 DEVICE_MAX_PARAMETER_BYTES) &&
           check(call, name, use.constant_buffers, "constant arguments", "CL_DEVICE_MAX_CONSTANT_ARGS",
                 DEVICE_MAX_CONSTANT_ARGS) &&
           check(call, name, use.read_images, "images to read", "CL_DEVICE_MAX_READ_IMAGE_ARGS",
                 DEVICE_MAX_READ_IMAGE_ARGS) &&
           check(call, name, use.written_images, "images to write", "CL_DEVICE_MAX_WRITE_IMAGE_ARGS",
                 DEVICE_MAX_WRITE_IMAGE_ARGS) &&
           check(call, name, use.samplers, "samplers", "CL_DEVICE_MAX_SAMPLERS", DEVICE_MAX_SAMPLERS);
}
