#include <hip/hip_version.h>
#include <hip/hiprtc.h>

#include "base/bits.h"
#include "host/api/cuda/nvrtc/program.h"

const char *hiprtcGetErrorString(hiprtcResult result) {
#define NAME(name) "HIPRTC_ERROR_" #name,
    static const char *const names[] = {"HIPRTC_SUCCESS", __SIMT_RTC_ERRORS(NAME)};
    return result < COUNT_OF(names) ? names[result] : "HIPRTC_ERROR unknown";
}

hiprtcResult hiprtcVersion(int *major, int *minor) {
    if (!major || !minor)
        return HIPRTC_ERROR_INVALID_INPUT;
    *major = HIP_VERSION_MAJOR;
    *minor = HIP_VERSION_MINOR;
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram *program, const char *source, const char *name,
                                 int header_count, const char *const *header_texts,
                                 const char *const *header_names) {
    nvrtcResult result = nvrtcCreateProgram(program, source, name, header_count, header_texts, header_names);
    if (!result)
        (*program)->is_hip = true;
    return (hiprtcResult)result;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *program) {
    return (hiprtcResult)nvrtcDestroyProgram(program);
}

hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char *expression) {
    return (hiprtcResult)nvrtcAddNameExpression(program, expression);
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count, const char *const *options) {
    return (hiprtcResult)nvrtcCompileProgram(program, option_count, options);
}

hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char *expression, const char **symbol) {
    return (hiprtcResult)nvrtcGetLoweredName(program, expression, symbol);
}

// Unlike NVRTC's, the size of an empty log is 0, and programs print the log unless it is.
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t *size_bytes) {
    nvrtcResult result = nvrtcGetProgramLogSize(program, size_bytes);
    if (!result && !program->log.length)
        *size_bytes = 0;
    return (hiprtcResult)result;
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char *log) {
    return program && !program->log.length ? HIPRTC_SUCCESS : (hiprtcResult)nvrtcGetProgramLog(program, log);
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *size_bytes) {
    return (hiprtcResult)nvrtcGetCUBINSize(program, size_bytes);
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char *image) {
    return (hiprtcResult)nvrtcGetCUBIN(program, image);
}
