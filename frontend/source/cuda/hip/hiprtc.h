// hipRTC, which is NVRTC under HIP's names. What it gives is a module for hipModuleLoadData.
#pragma once

#include <nvrtc.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define __SIMT_HIPRTC_ERROR(name) HIPRTC_ERROR_##name,
typedef enum hiprtcResult { HIPRTC_SUCCESS, __SIMT_RTC_ERRORS(__SIMT_HIPRTC_ERROR) } hiprtcResult;
typedef nvrtcProgram hiprtcProgram;

const char *hiprtcGetErrorString(hiprtcResult);
hiprtcResult hiprtcVersion(int *major, int *minor);
hiprtcResult hiprtcCreateProgram(hiprtcProgram *, const char *source, const char *name, int header_count,
                                 const char *const *header_texts, const char *const *header_names);
hiprtcResult hiprtcDestroyProgram(hiprtcProgram *);
hiprtcResult hiprtcAddNameExpression(hiprtcProgram, const char *expression);
hiprtcResult hiprtcCompileProgram(hiprtcProgram, int option_count, const char *const *options);
hiprtcResult hiprtcGetLoweredName(hiprtcProgram, const char *expression, const char **symbol);
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram, size_t *size_bytes);
hiprtcResult hiprtcGetProgramLog(hiprtcProgram, char *log);
hiprtcResult hiprtcGetCodeSize(hiprtcProgram, size_t *size_bytes);
hiprtcResult hiprtcGetCode(hiprtcProgram, char *image);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
