// cuFFT. Transforms are not normalised, and the last axis is the contiguous one.
#pragma once
#define _CUFFT_H_ // programs test this to learn that the header has been included

#include <cuComplex.h>
#include <driver_types.h>
#include <library_types.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CUFFT_VER_MAJOR 11
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VERSION 11000
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

// clang-format off
typedef enum cufftResult_t {
    CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE, CUFFT_INVALID_VALUE, CUFFT_INTERNAL_ERROR,
    CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED, CUFFT_INVALID_SIZE, CUFFT_UNALIGNED_DATA, CUFFT_INCOMPLETE_PARAMETER_LIST,
    CUFFT_INVALID_DEVICE, CUFFT_PARSE_ERROR, CUFFT_NO_WORKSPACE, CUFFT_NOT_IMPLEMENTED, CUFFT_LICENSE_ERROR,
    CUFFT_NOT_SUPPORTED, CUFFT_MISSING_DEPENDENCY, CUFFT_NVRTC_FAILURE, CUFFT_NVJITLINK_FAILURE, CUFFT_NVSHMEM_FAILURE,
} cufftResult;
typedef enum cufftType_t {
    CUFFT_C2C = 0x29, CUFFT_R2C = 0x2a, CUFFT_C2R = 0x2c, CUFFT_Z2Z = 0x69, CUFFT_D2Z = 0x6a, CUFFT_Z2D = 0x6c,
} cufftType;

cufftResult cufftCreate(cufftHandle *handle);
cufftResult cufftDestroy(cufftHandle handle);
cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream);
cufftResult cufftGetSize(cufftHandle handle, size_t *work_bytes);
cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates);
cufftResult cufftSetWorkArea(cufftHandle handle, void *area);
cufftResult cufftGetVersion(int *version);
cufftResult cufftGetProperty(libraryPropertyType property, int *value);

// Each shape can be planned anew, or in a handle from cufftCreate, or be asked for the size of its work area.
#define __SIMT_FFT_1D int nx, cufftType type, int batch_count
#define __SIMT_FFT_2D int nx, int ny, cufftType type
#define __SIMT_FFT_3D int nx, int ny, int nz, cufftType type
#define __SIMT_FFT_MANY(Int) \
    int rank, Int *sizes, Int *in_sizes, Int in_stride, Int in_distance, Int *out_sizes, Int out_stride, Int out_distance, \
    cufftType type, Int batch_count
#define __SIMT_FFT_SHAPE(Shape, ...) \
    cufftResult cufftPlan##Shape(cufftHandle *handle, __VA_ARGS__); \
    cufftResult cufftMakePlan##Shape(cufftHandle handle, __VA_ARGS__, size_t *work_bytes); \
    cufftResult cufftGetSize##Shape(cufftHandle handle, __VA_ARGS__, size_t *work_bytes); \
    cufftResult cufftEstimate##Shape(__VA_ARGS__, size_t *work_bytes);
__SIMT_FFT_SHAPE(1d, __SIMT_FFT_1D)
__SIMT_FFT_SHAPE(2d, __SIMT_FFT_2D)
__SIMT_FFT_SHAPE(3d, __SIMT_FFT_3D)
__SIMT_FFT_SHAPE(Many, __SIMT_FFT_MANY(int))
__SIMT_FFT_SHAPE(Many64, __SIMT_FFT_MANY(long long))
// clang-format on

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex *in, cufftComplex *out, int direction);
cufftResult cufftExecR2C(cufftHandle handle, cufftReal *in, cufftComplex *out);
cufftResult cufftExecC2R(cufftHandle handle, cufftComplex *in, cufftReal *out);
cufftResult cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleComplex *out, int direction);
cufftResult cufftExecD2Z(cufftHandle handle, cufftDoubleReal *in, cufftDoubleComplex *out);
cufftResult cufftExecZ2D(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleReal *out);

#ifdef __cplusplus
}
#endif
