// Real devices, as plain data that can cross from one process to another and into a recording.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

enum { DEVICE_NAME_BYTES = 256, DEVICE_MAX_COUNT = 64 };

typedef enum { DEVICE_OPENCL, DEVICE_VULKAN, DEVICE_API_COUNT } DeviceApi;
// In the order in which they are preferred. A simulator is never a GPU, whatever it claims.
typedef enum { DEVICE_GPU, DEVICE_ACCELERATOR, DEVICE_CPU, DEVICE_SIMULATOR, DEVICE_KIND_COUNT } DeviceKind;

extern const char *const device_api_names[DEVICE_API_COUNT];   // "OpenCL"
extern const char *const device_kind_names[DEVICE_KIND_COUNT]; // "GPU"

typedef struct {
    DeviceApi api;
    DeviceKind kind;
    char name[DEVICE_NAME_BYTES], platform[DEVICE_NAME_BYTES], driver[DEVICE_NAME_BYTES];
    uint32_t sub_group_size; // 0 where the driver does not say
} RealDevice;

typedef struct {
    RealDevice devices[DEVICE_MAX_COUNT];
    uint32_t count;
} DeviceList;

// `wanted` is "gpu", "cpu", or part of a device's or a platform's name, in either letter case. The error
// lists the devices that there are.
bool device_choose(const DeviceList *list, const char *wanted, uint32_t *index, Error *error);
// Appends "NVIDIA H100 (GPU; OpenCL on NVIDIA CUDA, driver 580.1)".
void device_format(Text *text, const RealDevice *device);
// Copies a driver's string into one of a RealDevice's, as one line of ASCII without spaces around it.
void device_set_name(char name[DEVICE_NAME_BYTES], const char *text);
