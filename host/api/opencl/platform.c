#include "host/api/opencl/platform.h"

#include "host/api/opencl/info.h"
#include "host/api/opencl/simulator.h"

// What loaders look up by name. Everything else is reached through the dispatch table.
#define EXPORTED __attribute__((visibility("default")))

struct _cl_platform_id icd_platform = {&icd_dispatch};

bool platform_check(Call *call, cl_platform_id platform) {
    return REQUIRE(call, platform == &icd_platform, CL_INVALID_PLATFORM, "the platform is not simt's");
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    Call call = CALL_BEGIN;
    if (!REQUIRE(&call, platforms ? room > 0 : count != NULL, CL_INVALID_VALUE,
                 "there is no room for an answer"))
        return call_end(&call);
    bool is_available = simulator_start();
    if (platforms && is_available)
        platforms[0] = &icd_platform;
    if (count)
        *count = is_available;
    return is_available ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

EXPORTED cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    return clGetPlatformIDs(room, platforms, count);
}

EXPORTED cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void *value,
                                  size_t *size) {
    Call call = CALL_BEGIN;
    const Info table[] = {
        INFO_TEXT(CL_PLATFORM_PROFILE, "FULL_PROFILE"),
        INFO_TEXT(CL_PLATFORM_VERSION, PLATFORM_VERSION),
        INFO_TEXT(CL_PLATFORM_NAME, "simt"),
        INFO_TEXT(CL_PLATFORM_VENDOR, PLATFORM_VENDOR),
        INFO_TEXT(CL_PLATFORM_EXTENSIONS, "cl_khr_icd cl_khr_il_program"),
        INFO_TEXT(CL_PLATFORM_ICD_SUFFIX_KHR, "SIMT"),
    };
    if (!platform || platform_check(&call, platform))
        INFO_ANSWER(&call, ((InfoQuery){name, room, value, size}), table);
    return call_end(&call);
}

EXPORTED void *clGetExtensionFunctionAddress(const char *name) {
    static const struct {
        const char *name;
        void *address;
    } functions[] = {
        {"clIcdGetPlatformIDsKHR", (void *)clIcdGetPlatformIDsKHR},
        {"clCreateProgramWithILKHR", (void *)clCreateProgramWithIL},
    };
    for (size_t i = 0; name && i < COUNT_OF(functions); i++) {
        if (strcmp(name, functions[i].name) == 0)
            return functions[i].address;
    }
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    return platform == &icd_platform ? clGetExtensionFunctionAddress(name) : NULL;
}

// The compilers are programs, which have ended already.
cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
    Call call = CALL_BEGIN;
    platform_check(&call, platform);
    return call_end(&call);
}

cl_int clUnloadCompiler(void) {
    return CL_SUCCESS;
}
