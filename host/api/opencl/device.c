#include "host/api/opencl/device.h"

#include <math.h>

#include "host/api/opencl/info.h"
#include "host/api/opencl/platform.h"
#include "host/api/opencl/simulator.h"

enum {
    FLOAT_CONFIG = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                   CL_FP_ROUND_TO_INF | CL_FP_FMA,
    KNOWN_TYPES = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                  CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM,
};

static const char extensions[] = "cl_khr_icd cl_khr_il_program cl_khr_byte_addressable_store "
                                 "cl_khr_fp16 cl_khr_fp64 cl_khr_3d_image_writes "
                                 "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
                                 "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "
                                 "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics";

struct _cl_device_id icd_device = {&icd_dispatch};

bool device_check(Call *call, cl_device_id device) {
    return REQUIRE(call, device == &icd_device, CL_INVALID_DEVICE, "the device is %s",
                   device ? "not simt's" : "NULL");
}

bool device_check_list(Call *call, cl_uint count, const cl_device_id *devices) {
    bool is_valid = call_check_list(call, count, devices, "devices");
    for (cl_uint i = 0; is_valid && i < count; i++)
        is_valid = device_check(call, devices[i]);
    return is_valid;
}

bool device_has_type(Call *call, cl_device_type type) {
    if (type != CL_DEVICE_TYPE_ALL && (!type || type & ~(cl_device_type)KNOWN_TYPES))
        return REFUSE(call, CL_INVALID_DEVICE_TYPE, "0x%llX is no set of device types",
                      (unsigned long long)type);
    if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)))
        call->status = CL_DEVICE_NOT_FOUND;
    return call->status == CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                      cl_uint *count) {
    Call call = CALL_BEGIN;
    bool is_found = (!platform || platform_check(&call, platform)) &&
                    REQUIRE(&call, devices ? room > 0 : count != NULL, CL_INVALID_VALUE,
                            "there is no room for an answer") &&
                    device_has_type(&call, type);
    if (is_found && devices)
        devices[0] = &icd_device;
    if (count)
        *count = is_found;
    return call_end(&call);
}

#define VECTOR_WIDTHS(TYPE)                                    \
    INFO(CL_DEVICE_PREFERRED_VECTOR_WIDTH_##TYPE, cl_uint, 1), \
        INFO(CL_DEVICE_NATIVE_VECTOR_WIDTH_##TYPE, cl_uint, 1)

static void answer(Call *call, InfoQuery query) {
    const Gpu *gpu = &simulator->monitor.setup.gpu;
    const Info table[] = {
        INFO(CL_DEVICE_TYPE, cl_device_type, CL_DEVICE_TYPE_GPU),
        INFO(CL_DEVICE_PLATFORM, cl_platform_id, &icd_platform),
        INFO_TEXT(CL_DEVICE_NAME, simulator->device_name),
        INFO_TEXT(CL_DEVICE_VENDOR, PLATFORM_VENDOR),
        INFO(CL_DEVICE_VENDOR_ID, cl_uint, 0),
        INFO_TEXT(CL_DEVICE_PROFILE, "FULL_PROFILE"),
        INFO_TEXT(CL_DEVICE_VERSION, PLATFORM_VERSION),
        INFO_TEXT(CL_DRIVER_VERSION, simulator->driver_version),
        INFO_TEXT(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 simt"),
        INFO_TEXT(CL_DEVICE_IL_VERSION_KHR, "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4"),
        INFO_TEXT(CL_DEVICE_EXTENSIONS, extensions),
        INFO_TEXT(CL_DEVICE_BUILT_IN_KERNELS, ""),
        INFO(CL_DEVICE_AVAILABLE, cl_bool, CL_TRUE),
        INFO(CL_DEVICE_COMPILER_AVAILABLE, cl_bool, simulator->has_compiler),
        INFO(CL_DEVICE_LINKER_AVAILABLE, cl_bool, simulator->has_compiler),
        INFO(CL_DEVICE_EXECUTION_CAPABILITIES, cl_device_exec_capabilities, CL_EXEC_KERNEL),
        INFO(CL_DEVICE_QUEUE_PROPERTIES, cl_command_queue_properties, DEVICE_QUEUE_PROPERTIES),
        INFO(CL_DEVICE_PROFILING_TIMER_RESOLUTION, size_t, 1),
        INFO(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),
        INFO(CL_DEVICE_PRINTF_BUFFER_SIZE, size_t, EXEC_MAX_PRINT_BYTES),

        INFO(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, gpu->compute_units),
        INFO(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint, (cl_uint)lround(gpu->clock_mhz)),
        INFO(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
        INFO(CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t, gpu_max_group_axis(gpu, 0), gpu_max_group_axis(gpu, 1),
             gpu_max_group_axis(gpu, 2)),
        INFO(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, gpu_max_group_size(gpu)),
        INFO(CL_DEVICE_MAX_PARAMETER_SIZE, size_t, DEVICE_MAX_PARAMETER_BYTES),
        VECTOR_WIDTHS(CHAR),
        VECTOR_WIDTHS(SHORT),
        VECTOR_WIDTHS(INT),
        VECTOR_WIDTHS(LONG),
        VECTOR_WIDTHS(HALF),
        VECTOR_WIDTHS(FLOAT),
        VECTOR_WIDTHS(DOUBLE),
        INFO(CL_DEVICE_HALF_FP_CONFIG, cl_device_fp_config, FLOAT_CONFIG),
        INFO(CL_DEVICE_SINGLE_FP_CONFIG, cl_device_fp_config,
             FLOAT_CONFIG | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
        INFO(CL_DEVICE_DOUBLE_FP_CONFIG, cl_device_fp_config, FLOAT_CONFIG),

        INFO(CL_DEVICE_ADDRESS_BITS, cl_uint, 64),
        INFO(CL_DEVICE_ENDIAN_LITTLE, cl_bool, CL_TRUE),
        INFO(CL_DEVICE_ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
        INFO(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, CL_FALSE),
        INFO(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, simulator->monitor.memory_bytes),
        INFO(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, simulator->max_object_bytes),
        INFO(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, 8 * DEVICE_ALIGNMENT_BYTES),
        INFO(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, DEVICE_ALIGNMENT_BYTES),
        INFO(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type,
             gpu->l2_bytes ? CL_READ_WRITE_CACHE : CL_NONE),
        INFO(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, cl_uint, gpu->sector_bytes * gpu->line_sectors),
        INFO(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cl_ulong, gpu->l2_bytes),
        INFO(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong, simulator->max_constant_bytes),
        INFO(CL_DEVICE_MAX_CONSTANT_ARGS, cl_uint, DEVICE_MAX_CONSTANT_ARGS),
        INFO(CL_DEVICE_LOCAL_MEM_TYPE, cl_device_local_mem_type, CL_LOCAL),
        INFO(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, gpu_max_local_bytes(gpu, false)),

        INFO(CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_TRUE),
        INFO(CL_DEVICE_MAX_READ_IMAGE_ARGS, cl_uint, DEVICE_MAX_READ_IMAGE_ARGS),
        INFO(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, cl_uint, DEVICE_MAX_WRITE_IMAGE_ARGS),
        INFO(CL_DEVICE_MAX_SAMPLERS, cl_uint, DEVICE_MAX_SAMPLERS),
        INFO(CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t, DEVICE_MAX_IMAGE_2D),
        INFO(CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t, DEVICE_MAX_IMAGE_2D),
        INFO(CL_DEVICE_IMAGE3D_MAX_WIDTH, size_t, DEVICE_MAX_IMAGE_3D),
        INFO(CL_DEVICE_IMAGE3D_MAX_HEIGHT, size_t, DEVICE_MAX_IMAGE_3D),
        INFO(CL_DEVICE_IMAGE3D_MAX_DEPTH, size_t, DEVICE_MAX_IMAGE_3D),
        INFO(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, size_t, DEVICE_MAX_IMAGE_BUFFER),
        INFO(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, size_t, DEVICE_MAX_IMAGE_LAYERS),

        INFO(CL_DEVICE_REFERENCE_COUNT, cl_uint, 1),
        INFO(CL_DEVICE_PARENT_DEVICE, cl_device_id, NULL),
        INFO(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
        INFO(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, 0),
        INFO(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain, 0),
        INFO(CL_DEVICE_PARTITION_TYPE, cl_device_partition_property, 0),
    };
    INFO_ANSWER(call, query, table);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *size) {
    Call call = CALL_BEGIN;
    if (device_check(&call, device))
        answer(&call, (InfoQuery){name, room, value, size});
    return call_end(&call);
}

// A root device is not counted.
cl_int clRetainDevice(cl_device_id device) {
    Call call = CALL_BEGIN;
    device_check(&call, device);
    return call_end(&call);
}

cl_int clReleaseDevice(cl_device_id device) {
    Call call = CALL_BEGIN;
    device_check(&call, device);
    return call_end(&call);
}

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property *properties, cl_uint room,
                          cl_device_id *devices, cl_uint *count) {
    (void)properties, (void)room, (void)devices, (void)count;
    Call call = CALL_BEGIN;
    if (device_check(&call, device))
        (void)REFUSE(&call, CL_INVALID_VALUE, "the device supports no way of partitioning");
    return call_end(&call);
}
