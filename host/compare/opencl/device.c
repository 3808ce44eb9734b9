#include "host/compare/opencl/device.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/bits.h"

#define LOADER "libOpenCL.so.1"

typedef struct {
    DeviceList list;
    cl_platform_id platforms[DEVICE_MAX_COUNT];
    cl_device_id ids[DEVICE_MAX_COUNT];
} Census;

// These claim to be GPUs.
static const char *const simulator_platforms[] = {"simt", "Oclgrind"};

// clang-format off
#define X(name) {CL_##name, "CL_" #name},
static const struct {
    cl_int status;
    const char *name;
} status_names[] = {
    X(DEVICE_NOT_AVAILABLE) X(COMPILER_NOT_AVAILABLE) X(MEM_OBJECT_ALLOCATION_FAILURE) X(OUT_OF_RESOURCES)
    X(OUT_OF_HOST_MEMORY) X(PROFILING_INFO_NOT_AVAILABLE) X(IMAGE_FORMAT_NOT_SUPPORTED) X(BUILD_PROGRAM_FAILURE)
    X(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) X(KERNEL_ARG_INFO_NOT_AVAILABLE) X(INVALID_VALUE)
    X(INVALID_DEVICE) X(INVALID_CONTEXT) X(INVALID_COMMAND_QUEUE) X(INVALID_MEM_OBJECT)
    X(INVALID_IMAGE_FORMAT_DESCRIPTOR) X(INVALID_IMAGE_SIZE) X(INVALID_BINARY) X(INVALID_BUILD_OPTIONS)
    X(INVALID_PROGRAM) X(INVALID_PROGRAM_EXECUTABLE) X(INVALID_KERNEL_NAME) X(INVALID_KERNEL)
    X(INVALID_ARG_INDEX) X(INVALID_ARG_VALUE) X(INVALID_ARG_SIZE) X(INVALID_KERNEL_ARGS)
    X(INVALID_WORK_GROUP_SIZE) X(INVALID_WORK_ITEM_SIZE) X(INVALID_GLOBAL_OFFSET) X(INVALID_OPERATION)
    X(INVALID_BUFFER_SIZE) X(INVALID_GLOBAL_WORK_SIZE) X(INVALID_IMAGE_DESCRIPTOR)
};
#undef X
// clang-format on

bool opencl_check(cl_int status, const char *action, Error *error) {
    if (status == CL_SUCCESS)
        return true;
    for (size_t i = 0; i < COUNT_OF(status_names); i++) {
        if (status_names[i].status == status)
            return error_set(error, "the driver could not %s: %s", action, status_names[i].name);
    }
    return error_set(error, "the driver could not %s: OpenCL error %d", action, status);
}

// The calls for SPIR-V and for shared virtual memory are newer than OpenCL 1.2, and so may be left NULL.
static bool load_api(OpenclApi *api, Error *error) {
    void *loader = dlopen(LOADER, RTLD_NOW | RTLD_LOCAL);
    if (!loader)
        return error_set(error, "cannot open " LOADER "; on Debian or Ubuntu: sudo apt install "
                                "ocl-icd-libopencl1, and a driver such as pocl-opencl-icd");
#define X(name) api->name = (__typeof__(api->name))dlsym(loader, "cl" #name);
    OPENCL_FUNCTIONS(X)
#undef X
    return api->EnqueueFillBuffer || error_set(error, LOADER " is older than OpenCL 1.2");
}

uint64_t opencl_device_number(const OpenclDevice *device, cl_device_info key) {
    union {
        uint32_t narrow;
        uint64_t wide;
    } value = {.wide = 0};
    size_t size_bytes = 0;
    if (device->api.GetDeviceInfo(device->id, key, sizeof value, &value, &size_bytes) != CL_SUCCESS)
        return 0;
    return size_bytes == sizeof value.narrow ? value.narrow : value.wide;
}

const char *opencl_device_text(const OpenclDevice *device, cl_device_info key, Arena *arena) {
    size_t size_bytes = 0;
    if (device->api.GetDeviceInfo(device->id, key, 0, NULL, &size_bytes) != CL_SUCCESS)
        return "";
    char *text = arena_alloc(arena, size_bytes + 1, 1);
    device->api.GetDeviceInfo(device->id, key, size_bytes, text, NULL);
    return text;
}

bool opencl_has_extension(const OpenclDevice *device, const char *name) {
    Arena arena = {0};
    const char *all = arena_format(&arena, " %s ", opencl_device_text(device, CL_DEVICE_EXTENSIONS, &arena));
    bool has_it = strstr(all, arena_format(&arena, " %s ", name)) != NULL;
    arena_release(&arena);
    return has_it;
}

bool opencl_has_svm(const OpenclDevice *device) {
    return device->api.SVMAlloc && opencl_device_number(device, CL_DEVICE_SVM_CAPABILITIES);
}

unsigned opencl_llvm_version(const OpenclDevice *device) {
    char version[DEVICE_NAME_BYTES] = "";
    device->api.GetPlatformInfo(device->platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
    const char *named = strstr(version, "LLVM ");
    return named ? (unsigned)strtoul(named + strlen("LLVM "), NULL, 10) : 0;
}

static DeviceKind kind_of(const OpenclDevice *device, const char *platform) {
    for (size_t i = 0; i < COUNT_OF(simulator_platforms); i++) {
        if (strncasecmp(platform, simulator_platforms[i], strlen(simulator_platforms[i])) == 0)
            return DEVICE_SIMULATOR;
    }
    uint64_t type = opencl_device_number(device, CL_DEVICE_TYPE);
    return type & CL_DEVICE_TYPE_CPU   ? DEVICE_CPU
           : type & CL_DEVICE_TYPE_GPU ? DEVICE_GPU
                                       : DEVICE_ACCELERATOR;
}

static RealDevice describe(const OpenclDevice *device) {
    char platform[DEVICE_NAME_BYTES] = "";
    device->api.GetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof platform - 1, platform, NULL);
    RealDevice info = {.api = DEVICE_OPENCL, .kind = kind_of(device, platform)};
    Arena arena = {0};
    device_set_name(info.platform, platform);
    device_set_name(info.name, opencl_device_text(device, CL_DEVICE_NAME, &arena));
    device_set_name(info.driver, opencl_device_text(device, CL_DRIVER_VERSION, &arena));
    arena_release(&arena);
    if (opencl_has_extension(device, "cl_nv_device_attribute_query"))
        info.sub_group_size = (uint32_t)opencl_device_number(device, CL_DEVICE_WARP_SIZE_NV);
    return info;
}

static void add_platform(Census *census, const OpenclApi *api, cl_platform_id platform) {
    cl_uint first = census->list.count, room = DEVICE_MAX_COUNT - first, count = 0;
    if (!room ||
        api->GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, census->ids + first, &count) != CL_SUCCESS)
        return;
    census->list.count += MIN(count, room);
    for (uint32_t i = first; i < census->list.count; i++) {
        census->platforms[i] = platform;
        census->list.devices[i] =
            describe(&(OpenclDevice){.api = *api, .platform = platform, .id = census->ids[i]});
    }
}

static bool take_census(Census *census, OpenclApi *api, Error *error) {
    cl_platform_id platforms[DEVICE_MAX_COUNT];
    cl_uint count = 0;
    census->list.count = 0;
    if (!load_api(api, error))
        return false;
    if (api->GetPlatformIDs(DEVICE_MAX_COUNT, platforms, &count) != CL_SUCCESS)
        count = 0;
    for (cl_uint i = 0; i < MIN(count, DEVICE_MAX_COUNT); i++)
        add_platform(census, api, platforms[i]);
    return true;
}

bool opencl_list_devices(DeviceList *list, Error *error) {
    Census census = {0};
    bool is_taken = take_census(&census, &(OpenclApi){0}, error);
    *list = census.list;
    return is_taken;
}

bool opencl_open(OpenclDevice *device, const char *wanted, Error *error) {
    Census census = {0};
    uint32_t index = 0;
    *device = (OpenclDevice){0};
    if (!take_census(&census, &device->api, error) || !device_choose(&census.list, wanted, &index, error))
        return false;
    device->info = census.list.devices[index];
    device->platform = census.platforms[index];
    device->id = census.ids[index];
    cl_int status = CL_SUCCESS;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform, 0};
    device->context = device->api.CreateContext(properties, 1, &device->id, NULL, NULL, &status);
    if (!opencl_check(status, "create a context", error))
        return false;
    device->queue =
        device->api.CreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, &status);
    return opencl_check(status, "create a queue", error);
}

void opencl_close(OpenclDevice *device) {
    if (device->queue)
        device->api.ReleaseCommandQueue(device->queue);
    if (device->context)
        device->api.ReleaseContext(device->context);
    *device = (OpenclDevice){0};
}

bool opencl_build(const OpenclDevice *device, cl_program program, const char *options, Error *error) {
    const OpenclApi *api = &device->api;
    if (opencl_check(api->BuildProgram(program, 1, &device->id, options, NULL, NULL), "build the kernel",
                     error))
        return true;
    Arena arena = {0};
    size_t length = 0;
    api->GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &length);
    char *log = arena_alloc(&arena, length + 1, 1);
    api->GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, length, log, NULL);
    for (length = strlen(log); length && log[length - 1] == '\n';)
        log[--length] = '\0';
    error_reword(error, "%s%s%s", error->message, length ? "\n" : "", log);
    arena_release(&arena);
    return false;
}

cl_program opencl_build_source(const OpenclDevice *device, const char *source, const char *options,
                               Error *error) {
    cl_int status = CL_SUCCESS;
    cl_program program = device->api.CreateProgramWithSource(device->context, 1, &source, NULL, &status);
    if (!opencl_check(status, "take the source", error))
        return NULL;
    if (opencl_build(device, program, options, error))
        return program;
    device->api.ReleaseProgram(program);
    return NULL;
}

bool opencl_event_time(const OpenclDevice *device, cl_event event, double *time_us, Error *error) {
    const OpenclApi *api = &device->api;
    cl_ulong start_ns = 0, end_ns = 0;
    bool is_timed = opencl_check(api->WaitForEvents(1, &event), "finish the kernel", error) &&
                    opencl_check(api->GetEventProfilingInfo(event, CL_PROFILING_COMMAND_START,
                                                            sizeof start_ns, &start_ns, NULL),
                                 "time the kernel", error) &&
                    opencl_check(api->GetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end_ns,
                                                            &end_ns, NULL),
                                 "time the kernel", error);
    api->ReleaseEvent(event);
    *time_us = (double)(end_ns - start_ns) / 1000;
    return is_timed;
}
