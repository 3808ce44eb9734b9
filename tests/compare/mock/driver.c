// An OpenCL driver with one "GPU" that keeps buffers and runs nothing. The environment steers it:
//
//     MOCK_FAULT      WHAT:WHERE, as in crash:launch. WHAT is crash, hang, exit or error; WHERE is list,
//     build or launch MOCK_PLATFORM, MOCK_DEVICE, MOCK_IL, MOCK_EXTENSIONS    its answers to those queries
//     MOCK_BINARY     a file for the binary that it is given
//     MOCK_OPTIONS    a file for the options of its builds
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/bits.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter): the API fixes the signatures

#define EXPORTED __attribute__((visibility("default")))
enum { SPIRV_MAGIC = 0x07230203 };

typedef struct {
    const cl_icd_dispatch *dispatch;
    unsigned char bytes[];
} Object;

static const cl_icd_dispatch dispatch;
static Object only_object = {&dispatch}; // stands for all but buffers

// The first launch is slow, as a real one is. The median of the next three is 20.
static const cl_ulong launch_times_us[] = {5000, 90, 10, 20};
static size_t launch_count;

static const char *setting(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value ? value : otherwise;
}

static bool fails_at(const char *place) {
    const char *fault = setting("MOCK_FAULT", "");
    if (!strstr(fault, place))
        return false;
    (void)fprintf(stderr, "mock driver: giving up\n");
    if (strstr(fault, "crash"))
        (void)raise(SIGSEGV);
    if (strstr(fault, "exit"))
        _exit(0);
    while (strstr(fault, "hang"))
        pause();
    return true;
}

static cl_int answer(const void *value, size_t value_bytes, size_t room, void *out, size_t *size_bytes) {
    if (out && room < value_bytes)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, value_bytes);
    if (size_bytes)
        *size_bytes = value_bytes;
    return CL_SUCCESS;
}

static cl_int answer_text(const char *text, size_t room, void *out, size_t *size_bytes) {
    return answer(text, strlen(text) + 1, room, out, size_bytes);
}

static cl_int answer_number(cl_ulong number, size_t room, void *out, size_t *size_bytes) {
    return answer(&number, sizeof number, room, out, size_bytes);
}

static void *made(cl_int *status) {
    *status = CL_SUCCESS;
    return &only_object;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    if (platforms)
        *platforms = (cl_platform_id)&only_object;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info key, size_t room, void *out,
                            size_t *size) {
    switch (key) {
    case CL_PLATFORM_NAME: return answer_text(setting("MOCK_PLATFORM", "Mock Platform"), room, out, size);
    case CL_PLATFORM_EXTENSIONS: return answer_text("cl_khr_icd", room, out, size);
    case CL_PLATFORM_VERSION: return answer_text("OpenCL 3.0 ", room, out, size);
    default: return answer_text("MOCK", room, out, size);
    }
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids,
                           cl_uint *count) {
    return fails_at("list") ? CL_DEVICE_NOT_FOUND : list_platforms(room, (cl_platform_id *)ids, count);
}

static cl_int device_info(cl_device_id device, cl_device_info key, size_t room, void *out, size_t *size) {
    switch (key) {
    case CL_DEVICE_NAME: return answer_text(setting("MOCK_DEVICE", "Mock Device"), room, out, size);
    case CL_DRIVER_VERSION: return answer_text("1.0", room, out, size);
    case CL_DEVICE_IL_VERSION: return answer_text(setting("MOCK_IL", ""), room, out, size);
    case CL_DEVICE_EXTENSIONS: return answer_text(setting("MOCK_EXTENSIONS", ""), room, out, size);
    case CL_DEVICE_TYPE: return answer_number(CL_DEVICE_TYPE_GPU, room, out, size);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return answer_number(1 << 20, room, out, size);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return answer_number(256, room, out, size);
    case CL_DEVICE_LOCAL_MEM_SIZE: return answer_number(1024, room, out, size);
    default: return CL_INVALID_VALUE;
    }
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *ids,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *status) {
    return made(status);
}

static cl_command_queue create_queue(cl_context context, cl_device_id id, cl_command_queue_properties flags,
                                     cl_int *status) {
    return made(status);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    Object *buffer = calloc(1, sizeof *buffer + size);
    *status = buffer ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    if (buffer)
        buffer->dispatch = &dispatch;
    return (cl_mem)buffer;
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                           const void *bytes, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    memcpy(((Object *)buffer)->bytes + offset, bytes, size);
    return CL_SUCCESS;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                          void *bytes, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    memcpy(bytes, ((Object *)buffer)->bytes + offset, size);
    return CL_SUCCESS;
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                          size_t offset, size_t size, cl_uint wait_count, const cl_event *waits,
                          cl_event *event) {
    memset(((Object *)buffer)->bytes + offset, *(const char *)pattern, size);
    return CL_SUCCESS;
}

static cl_program create_from_source(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *status) {
    return (cl_program)create_buffer(context, 0, 0, NULL, status); // any object of its own;
}

static cl_program create_from_il(cl_context context, const void *il, size_t size, cl_int *status) {
    *status = CL_INVALID_VALUE;
    return *(const cl_uint *)il == SPIRV_MAGIC ? made(status) : NULL;
}

static cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id *ids,
                                     const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                                     cl_int *status) {
    FILE *file = fopen(setting("MOCK_BINARY", "/dev/null"), "wb");
    if (file) {
        (void)fwrite(*binaries, 1, *sizes, file);
        (void)fclose(file);
    }
    return made(status);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
    FILE *file = getenv("MOCK_OPTIONS") ? fopen(getenv("MOCK_OPTIONS"), "ae") : NULL;
    if (file) {
        (void)fprintf(file, "%s\n", options);
        (void)fclose(file);
    }
    bool fails = fails_at("build") || (options && strstr(options, "-cl-std") && fails_at("standard"));
    return fails ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

static cl_int build_info(cl_program program, cl_device_id id, cl_program_build_info key, size_t room,
                         void *out, size_t *size) {
    return answer_text("the mock compiler's log\n", room, out, size);
}

static cl_int release_program(cl_program program) {
    return CL_SUCCESS;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status) {
    return made(status);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    return CL_SUCCESS;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
                     cl_event *event) {
    if (event)
        *event = (cl_event)&only_object;
    return fails_at("launch") ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events) {
    return CL_SUCCESS;
}

static cl_int event_time(cl_event event, cl_profiling_info key, size_t room, void *out, size_t *size) {
    cl_ulong end_ns = 1000 * launch_times_us[launch_count % COUNT_OF(launch_times_us)];
    return answer_number(key == CL_PROFILING_COMMAND_END ? end_ns : 0, room, out, size);
}

static cl_int release_event(cl_event event) {
    launch_count++;
    return CL_SUCCESS;
}

static const cl_icd_dispatch dispatch = {
    .clGetPlatformInfo = platform_info,
    .clGetDeviceIDs = list_devices,
    .clGetDeviceInfo = device_info,
    .clCreateContext = create_context,
    .clCreateCommandQueue = create_queue,
    .clCreateBuffer = create_buffer,
    .clEnqueueWriteBuffer = write_buffer,
    .clEnqueueReadBuffer = read_buffer,
    .clEnqueueFillBuffer = fill_buffer,
    .clCreateProgramWithSource = create_from_source,
    .clCreateProgramWithIL = create_from_il,
    .clCreateProgramWithBinary = create_from_binary,
    .clBuildProgram = build,
    .clGetProgramBuildInfo = build_info,
    .clReleaseProgram = release_program,
    .clCreateKernel = create_kernel,
    .clSetKernelArg = set_argument,
    .clEnqueueNDRangeKernel = launch,
    .clWaitForEvents = wait_for_events,
    .clGetEventProfilingInfo = event_time,
    .clReleaseEvent = release_event,
};

EXPORTED void *clGetExtensionFunctionAddress(const char *func_name) {
    if (strcmp(func_name, "clGetPlatformInfo") == 0)
        return (void *)platform_info;
    return strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)list_platforms : NULL;
}

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
