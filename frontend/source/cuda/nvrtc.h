// NVRTC, which compiles CUDA source while a program runs. What it gives for PTX or a cubin is simt's own
// module as text, which cuModuleLoadData and the linker take.
#pragma once

#define __NVRTC_H__

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define __SIMT_RTC_ERRORS(X)                 \
    X(OUT_OF_MEMORY)                         \
    X(PROGRAM_CREATION_FAILURE)              \
    X(INVALID_INPUT)                         \
    X(INVALID_PROGRAM)                       \
    X(INVALID_OPTION)                        \
    X(COMPILATION)                           \
    X(BUILTIN_OPERATION_FAILURE)             \
    X(NO_NAME_EXPRESSIONS_AFTER_COMPILATION) \
    X(NO_LOWERED_NAMES_BEFORE_COMPILATION)   \
    X(NAME_EXPRESSION_NOT_VALID)             \
    X(INTERNAL_ERROR)
#define __SIMT_NVRTC_ERROR(name) NVRTC_ERROR_##name,
typedef enum { NVRTC_SUCCESS, __SIMT_RTC_ERRORS(__SIMT_NVRTC_ERROR) } nvrtcResult;
typedef struct _nvrtcProgram *nvrtcProgram;

const char *nvrtcGetErrorString(nvrtcResult);
nvrtcResult nvrtcVersion(int *major, int *minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *versions);
nvrtcResult nvrtcCreateProgram(nvrtcProgram *, const char *source, const char *name, int header_count,
                               const char *const *header_texts, const char *const *header_names);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *);
nvrtcResult nvrtcAddNameExpression(nvrtcProgram, const char *expression);
nvrtcResult nvrtcCompileProgram(nvrtcProgram, int option_count, const char *const *options);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram, const char *expression, const char **symbol);
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram, size_t *size_bytes);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram, char *log);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram, size_t *size_bytes);
nvrtcResult nvrtcGetPTX(nvrtcProgram, char *image);
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram, size_t *size_bytes);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram, char *image);

// These fail, with a line that says so.
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram, size_t *size_bytes);
nvrtcResult nvrtcGetLTOIR(nvrtcProgram, char *image);
nvrtcResult nvrtcGetNVVMSize(nvrtcProgram, size_t *size_bytes);
nvrtcResult nvrtcGetNVVM(nvrtcProgram, char *image);
nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram, size_t *size_bytes);
nvrtcResult nvrtcGetOptiXIR(nvrtcProgram, char *image);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
