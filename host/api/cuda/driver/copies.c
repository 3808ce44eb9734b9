// Copies and fills.
#include "base/bits.h"
#include "host/api/cuda/driver/driver.h"

#define COPY_CALLS(name, kind, To, to_pointer, From, from_pointer)                            \
    CUresult name(To to, From from, size_t size_bytes) {                                      \
        return DRIVER_CALL(cudaMemcpy(to_pointer(to), from_pointer(from), size_bytes, kind)); \
    }
#define ASYNC_COPY_CALLS(name, kind, To, to_pointer, From, from_pointer)                                   \
    CUresult name(To to, From from, size_t size_bytes, CUstream stream) {                                  \
        return DRIVER_CALL(cudaMemcpyAsync(to_pointer(to), from_pointer(from), size_bytes, kind, stream)); \
    }
#define BOTH(name, async_name, ...) COPY_CALLS(name, __VA_ARGS__) ASYNC_COPY_CALLS(async_name, __VA_ARGS__)
#define DEVICE CUdeviceptr, cuda_pointer

// clang-format off
BOTH(cuMemcpy, cuMemcpyAsync, cudaMemcpyDefault, DEVICE, DEVICE)
BOTH(cuMemcpyHtoD, cuMemcpyHtoDAsync, cudaMemcpyHostToDevice, DEVICE, const void *, )
BOTH(cuMemcpyDtoH, cuMemcpyDtoHAsync, cudaMemcpyDeviceToHost, void *, , DEVICE)
BOTH(cuMemcpyDtoD, cuMemcpyDtoDAsync, cudaMemcpyDeviceToDevice, DEVICE, DEVICE)

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context,
                      size_t size_bytes) {
    // clang-format on
    (void)to_context, (void)from_context;
    return DRIVER_CALL(cuMemcpyDtoD(to, from, size_bytes));
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context,
                           size_t size_bytes, CUstream stream) {
    (void)to_context, (void)from_context;
    return DRIVER_CALL(cuMemcpyDtoDAsync(to, from, size_bytes, stream));
}

// One end of a copy in rows.
typedef struct {
    CUmemorytype type;
    const void *host;
    CUdeviceptr device;
    CUarray array;
    struct cudaPos position; // x is in bytes
    size_t pitch_bytes, row_count;
} End;

#define END_OF(copy, end)                                           \
    ((End){(copy)->end##MemoryType,                                 \
           (copy)->end##Host,                                       \
           (copy)->end##Device,                                     \
           (copy)->end##Array,                                      \
           {(copy)->end##XInBytes, (copy)->end##Y, (copy)->end##Z}, \
           (copy)->end##Pitch,                                      \
           (copy)->end##Height})

// The runtime counts an array's positions in elements, and then the width too.
static bool describe_end(End end, const CUDA_MEMCPY3D *copy, cudaArray_t *array, struct cudaPos *position,
                         struct cudaPitchedPtr *pitched, size_t *width) {
    *position = end.position;
    if (end.type == CU_MEMORYTYPE_ARRAY) {
        size_t element_bytes = driver_array_element_bytes(end.array);
        if (!element_bytes ||
            !CUDA_REQUIRE((position->x | copy->WidthInBytes) % element_bytes == 0, cudaErrorInvalidValue,
                          "the copy cuts through the array's elements, which have %zu bytes", element_bytes))
            return false;
        *array = (cudaArray_t)end.array;
        position->x /= element_bytes;
        *width = copy->WidthInBytes / element_bytes;
        return true;
    }
    size_t row_bytes = position->x + copy->WidthInBytes;
    bool is_one_row = copy->Height <= 1 && copy->Depth <= 1 && !position->y && !position->z;
    *pitched =
        (struct cudaPitchedPtr){end.type == CU_MEMORYTYPE_HOST ? (void *)end.host : cuda_pointer(end.device),
                                !end.pitch_bytes || is_one_row ? row_bytes : end.pitch_bytes, row_bytes,
                                end.row_count ? end.row_count : position->y + copy->Height};
    return CUDA_REQUIRE(end.type >= CU_MEMORYTYPE_HOST && end.type <= CU_MEMORYTYPE_UNIFIED,
                        cudaErrorInvalidValue, "%d is no type of memory; set srcMemoryType and dstMemoryType",
                        end.type);
}

bool driver_describe_copy(const CUDA_MEMCPY3D *copy, struct cudaMemcpy3DParms *parameters) {
    if (!CUDA_GIVEN(copy))
        return false;
    CUmemorytype from = copy->srcMemoryType, to = copy->dstMemoryType;
    int kind = 2 * (from != CU_MEMORYTYPE_HOST) + (to != CU_MEMORYTYPE_HOST);
    struct cudaMemcpy3DParms *p = parameters;
    *p = (struct cudaMemcpy3DParms){.extent = {copy->WidthInBytes, copy->Height, copy->Depth},
                                    .kind = from == CU_MEMORYTYPE_UNIFIED || to == CU_MEMORYTYPE_UNIFIED
                                                ? cudaMemcpyDefault
                                                : (enum cudaMemcpyKind)kind};
    return describe_end(END_OF(copy, src), copy, &p->srcArray, &p->srcPos, &p->srcPtr, &p->extent.width) &&
           describe_end(END_OF(copy, dst), copy, &p->dstArray, &p->dstPos, &p->dstPtr, &p->extent.width);
}

static CUmemorytype type_of(cudaArray_t array, enum cudaMemcpyKind kind, bool is_on_device) {
    return array                       ? CU_MEMORYTYPE_ARRAY
           : kind == cudaMemcpyDefault ? CU_MEMORYTYPE_UNIFIED
           : is_on_device              ? CU_MEMORYTYPE_DEVICE
                                       : CU_MEMORYTYPE_HOST;
}

CUDA_MEMCPY3D driver_spell_copy(const struct cudaMemcpy3DParms *parameters) {
    const struct cudaMemcpy3DParms *p = parameters;
    size_t from_bytes = p->srcArray ? driver_array_element_bytes((CUarray)p->srcArray) : 1;
    size_t to_bytes = p->dstArray ? driver_array_element_bytes((CUarray)p->dstArray) : 1;
#define SPELL(end, element_bytes, is_on_device)                                                         \
    .end##XInBytes = p->end##Pos.x * (element_bytes), .end##Y = p->end##Pos.y, .end##Z = p->end##Pos.z, \
    .end##MemoryType = type_of(p->end##Array, p->kind, is_on_device), .end##Host = p->end##Ptr.ptr,     \
    .end##Device = (uintptr_t)p->end##Ptr.ptr, .end##Array = (CUarray)p->end##Array,                    \
    .end##Pitch = p->end##Ptr.pitch, .end##Height = p->end##Ptr.ysize
    return (CUDA_MEMCPY3D){SPELL(src, from_bytes, p->kind & 2), SPELL(dst, to_bytes, p->kind & 1),
                           .WidthInBytes = p->extent.width * MAX(from_bytes, to_bytes),
                           .Height = p->extent.height, .Depth = p->extent.depth};
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D *copy) {
    struct cudaMemcpy3DParms parameters;
    return DRIVER_CALL(driver_describe_copy(copy, &parameters) && cudaMemcpy3D(&parameters));
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *copy, CUstream stream) {
    struct cudaMemcpy3DParms parameters;
    return DRIVER_CALL(driver_describe_copy(copy, &parameters) && cudaMemcpy3DAsync(&parameters, stream));
}

CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *copy) {
    return DRIVER_CALL(cuMemcpy3D(copy));
}

CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *copy, CUstream stream) {
    return DRIVER_CALL(cuMemcpy3DAsync(copy, stream));
}

static bool deepen(const CUDA_MEMCPY2D *copy, CUDA_MEMCPY3D *deep) {
#define KEEP(end)                                                                                           \
    .end##XInBytes = copy->end##XInBytes, .end##Y = copy->end##Y, .end##MemoryType = copy->end##MemoryType, \
    .end##Host = copy->end##Host, .end##Device = copy->end##Device, .end##Array = copy->end##Array,         \
    .end##Pitch = copy->end##Pitch
    if (!CUDA_GIVEN(copy))
        return false;
    *deep = (CUDA_MEMCPY3D){KEEP(src), KEEP(dst), .WidthInBytes = copy->WidthInBytes, .Height = copy->Height,
                            .Depth = 1};
    return true;
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *copy) {
    CUDA_MEMCPY3D deep;
    return DRIVER_CALL(deepen(copy, &deep) && cuMemcpy3D(&deep));
}

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *copy) {
    return DRIVER_CALL(cuMemcpy2D(copy));
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream) {
    CUDA_MEMCPY3D deep;
    return DRIVER_CALL(deepen(copy, &deep) && cuMemcpy3DAsync(&deep, stream));
}

// One row of an array

#define ROW(...) (&(CUDA_MEMCPY3D){__VA_ARGS__, .WidthInBytes = size_bytes, .Height = 1, .Depth = 1})
#define IN_ARRAY(end, array, offset_bytes) \
    .end##MemoryType = CU_MEMORYTYPE_ARRAY, .end##Array = (array), .end##XInBytes = (offset_bytes)
#define ON_HOST(end, pointer) .end##MemoryType = CU_MEMORYTYPE_HOST, .end##Host = (pointer)
#define ON_DEVICE(end, address) .end##MemoryType = CU_MEMORYTYPE_DEVICE, .end##Device = (address)

CUresult cuMemcpyHtoA(CUarray to, size_t offset_bytes, const void *from, size_t size_bytes) {
    return DRIVER_CALL(cuMemcpy3D(ROW(IN_ARRAY(dst, to, offset_bytes), ON_HOST(src, from))));
}

CUresult cuMemcpyAtoH(void *to, CUarray from, size_t offset_bytes, size_t size_bytes) {
    return DRIVER_CALL(cuMemcpy3D(ROW(ON_HOST(dst, to), IN_ARRAY(src, from, offset_bytes))));
}

CUresult cuMemcpyDtoA(CUarray to, size_t offset_bytes, CUdeviceptr from, size_t size_bytes) {
    return DRIVER_CALL(cuMemcpy3D(ROW(IN_ARRAY(dst, to, offset_bytes), ON_DEVICE(src, from))));
}

CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset_bytes, size_t size_bytes) {
    return DRIVER_CALL(cuMemcpy3D(ROW(ON_DEVICE(dst, to), IN_ARRAY(src, from, offset_bytes))));
}

CUresult cuMemcpyAtoA(CUarray to, size_t to_offset_bytes, CUarray from, size_t offset_bytes,
                      size_t size_bytes) {
    return DRIVER_CALL(
        cuMemcpy3D(ROW(IN_ARRAY(dst, to, to_offset_bytes), IN_ARRAY(src, from, offset_bytes))));
}

CUresult cuMemcpyHtoAAsync(CUarray to, size_t offset_bytes, const void *from, size_t size_bytes,
                           CUstream stream) {
    return DRIVER_CALL(cuMemcpy3DAsync(ROW(IN_ARRAY(dst, to, offset_bytes), ON_HOST(src, from)), stream));
}

CUresult cuMemcpyAtoHAsync(void *to, CUarray from, size_t offset_bytes, size_t size_bytes, CUstream stream) {
    return DRIVER_CALL(cuMemcpy3DAsync(ROW(ON_HOST(dst, to), IN_ARRAY(src, from, offset_bytes)), stream));
}

// Fills

// With NULL for the stream, it goes where cudaMemset's does.
static bool fill(CUdeviceptr address, size_t pitch_bytes, uint32_t value, uint32_t value_bytes, size_t width,
                 size_t height, const CUstream *stream) {
    CudaOperation operation = {CUDA_FILL, .fill = {{cuda_pointer(address), {pitch_bytes}},
                                                   {box_product(width, value_bytes), height, 1},
                                                   value,
                                                   value_bytes}};
    if ((address | (height > 1 ? pitch_bytes : 0)) % value_bytes)
        return CUDA_FAIL(cudaErrorInvalidValue, "the address and the pitch must be multiples of %u",
                         value_bytes);
    return stream ? cuda_submit(*stream, &operation) : cuda_submit_plain(&operation);
}

#define FILL_CALLS(bits, Element)                                                                           \
    CUresult cuMemsetD##bits##_v2(CUdeviceptr address, Element value, size_t count) {                       \
        return DRIVER_CALL(fill(address, 0, value, sizeof value, count, 1, NULL));                          \
    }                                                                                                       \
    CUresult cuMemsetD##bits##Async(CUdeviceptr address, Element value, size_t count, CUstream stream) {    \
        return DRIVER_CALL(fill(address, 0, value, sizeof value, count, 1, &stream));                       \
    }                                                                                                       \
    CUresult cuMemsetD2D##bits##_v2(CUdeviceptr address, size_t pitch_bytes, Element value, size_t width,   \
                                    size_t height) {                                                        \
        return DRIVER_CALL(fill(address, pitch_bytes, value, sizeof value, width, height, NULL));           \
    }                                                                                                       \
    CUresult cuMemsetD2D##bits##Async(CUdeviceptr address, size_t pitch_bytes, Element value, size_t width, \
                                      size_t height, CUstream stream) {                                     \
        return DRIVER_CALL(fill(address, pitch_bytes, value, sizeof value, width, height, &stream));        \
    }

// clang-format off
FILL_CALLS(8, unsigned char)
FILL_CALLS(16, unsigned short)
FILL_CALLS(32, unsigned)

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags) {
    // clang-format on
    return DRIVER_CALL(cuda_check_flags(flags, CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER) &&
                       fill(address, 0, value, sizeof value, 1, 1, &stream));
}

CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags) {
    return DRIVER_CALL(CUDA_REQUIRE(address % sizeof value == 0, cudaErrorInvalidValue,
                                    "the address must be a multiple of 8") &&
                       !cuStreamWriteValue32(stream, address + 4, (cuuint32_t)(value >> 32), flags) &&
                       cuStreamWriteValue32(stream, address, (cuuint32_t)value, flags));
}
