#include "host/api/cuda/libraries/common/tensor.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "isa/semantics.h"

static double from_e4m3(uint8_t bits) {
    if ((bits & 0x7f) == 0x7f)
        return NAN;
    // Moved into a half's fields, its exponent has a bias that is too large by 8.
    return 256.0 * isa_from_f16((uint32_t)(bits & 0x80) << 8 | (uint32_t)(bits & 0x7f) << 7);
}

// The name, what holds a real part, its value, and what holds a value.
// clang-format off
#define PARTS(X) \
    X(32F, float, part, (float)value) \
    X(64F, double, part, value) \
    X(16F, uint16_t, isa_from_f16(part), isa_round_f16(value, ISA_TO_NEAREST)) \
    X(16BF, uint16_t, isa_unpack_F32((uint32_t)part << 16, 0), isa_round_bf16(value, ISA_TO_NEAREST)) \
    X(8F_E4M3, uint8_t, from_e4m3(part), isa_saturate_e4m3(value)) \
    X(8F_E5M2, uint8_t, isa_from_f16((uint32_t)part << 8), isa_saturate_e5m2(value)) \
    X(8I, int8_t, part, isa_saturate_s32(fmin(fmax(rint(value), INT8_MIN), INT8_MAX))) \
    X(32I, int32_t, part, isa_saturate_s32(rint(value))) \
    X(32U, uint32_t, part, isa_saturate_u32(value))

#define X(name, Part, loaded, stored) \
    static void load_##name(const char *from, int64_t step_bytes, double *to, size_t to_step, int64_t count) { \
        for (int64_t i = 0; i < count; i++) { \
            Part part; \
            memcpy(&part, from + i * step_bytes, sizeof part); \
            to[i * to_step] = loaded; \
        } \
    } \
    static void store_##name(char *to, int64_t step_bytes, const double *from, size_t from_step, int64_t count) { \
        for (int64_t i = 0; i < count; i++) { \
            double value = from[i * from_step]; \
            Part part = (Part)(stored); \
            memcpy(to + i * step_bytes, &part, sizeof part); \
        } \
    }
PARTS(X)
#undef X

static const struct Part {
    size_t size_bytes;
    void (*load)(const char *, int64_t, double *, size_t, int64_t);
    void (*store)(char *, int64_t, const double *, size_t, int64_t);
} parts[] = {
#define X(name, Part, ...) [CUDA_R_##name] = {sizeof(Part), load_##name, store_##name},
    PARTS(X)
#undef X
};
// clang-format on

static cudaDataType real_type(cudaDataType type) {
    switch (type) {
    case CUDA_C_32F: return CUDA_R_32F;
    case CUDA_C_64F: return CUDA_R_64F;
    case CUDA_C_16F: return CUDA_R_16F;
    case CUDA_C_16BF: return CUDA_R_16BF;
    case CUDA_C_8I: return CUDA_R_8I;
    case CUDA_C_32U: return CUDA_R_32U;
    default: return type;
    }
}

bool tensor_is_complex(cudaDataType type) {
    return real_type(type) != type;
}

size_t tensor_element_bytes(cudaDataType type) {
    return (size_t)type < COUNT_OF(parts) ? parts[real_type(type)].size_bytes << tensor_is_complex(type) : 0;
}

static int64_t count_of(TensorAxis axis) {
    return MAX(axis.count, 1);
}

size_t tensor_element_count(const Tensor *tensor) {
    size_t count = 1;
    for (int i = 0; i < TENSOR_AXES; i++)
        count *= (size_t)count_of(tensor->axes[i]);
    return count;
}

size_t tensor_double_count(const Tensor *tensor) {
    return tensor_element_count(tensor) << tensor_is_complex(tensor->type);
}

bool tensor_is_measurable(const Tensor *tensor) {
    double count = 1, span = 1;
    for (int i = 0; i < TENSOR_AXES; i++) {
        count *= (double)count_of(tensor->axes[i]);
        span += (double)(count_of(tensor->axes[i]) - 1) * fabs((double)tensor->axes[i].step);
    }
    return fmax(count, span) < 0x1p48;
}

// In elements, where the row-th run along axis 0 begins.
static int64_t row_offset(const Tensor *tensor, int64_t row) {
    int64_t offset = 0;
    for (int i = 0; i < TENSOR_AXES; i++) {
        TensorAxis axis = tensor->axes[i];
        int64_t index = i ? row % count_of(axis) : 0;
        row /= i ? count_of(axis) : 1;
        offset += (axis.step < 0 ? index - (count_of(axis) - 1) : index) * axis.step;
    }
    return offset;
}

// One of `loaded` and `stored` is NULL.
static void convert(const Tensor *tensor, char *bytes, double *loaded, const double *stored) {
    const struct Part *part = &parts[real_type(tensor->type)];
    size_t part_count = 1 + tensor_is_complex(tensor->type);
    int64_t element_bytes = (int64_t)tensor_element_bytes(tensor->type), length = count_of(tensor->axes[0]);
    int64_t step_bytes = tensor->axes[0].step * element_bytes,
            rows = (int64_t)tensor_element_count(tensor) / length;
    for (int64_t row = 0; row < rows; row++)
        for (size_t i = 0; i < part_count; i++) {
            char *first = bytes + row_offset(tensor, row) * element_bytes + i * part->size_bytes;
            size_t index = (size_t)(row * length) * part_count + i;
            if (loaded)
                part->load(first, step_bytes, loaded + index, part_count, length);
            else
                part->store(first, step_bytes, stored + index, part_count, length);
        }
}

void tensor_load(const Tensor *tensor, const void *bytes, double *dense) {
    convert(tensor, (char *)bytes, dense, NULL);
    if (tensor->is_conjugated && tensor_is_complex(tensor->type))
        for (size_t i = 1, count = tensor_double_count(tensor); i < count; i += 2)
            dense[i] = -dense[i];
}

void tensor_store(const Tensor *tensor, void *bytes, const double *dense) {
    convert(tensor, bytes, NULL, dense);
}

static int by_step(const void *first, const void *second) {
    int64_t a = ((const TensorAxis *)first)->step, b = ((const TensorAxis *)second)->step;
    return (a > b) - (a < b);
}

// From the shortest step up, an axis lengthens the range's outermost level if it continues that, or else adds
// a level. Where none is left, or its parts would overlap, the range is repeated along it.
size_t tensor_ranges(const Tensor *tensor, SimtCudaRange *ranges) {
    size_t element_bytes = tensor_element_bytes(tensor->type), extent_bytes = element_bytes;
    SimtCudaRange range = {tensor->name,    tensor->pointer,    {element_bytes, 1, 1}, {0},
                           tensor->is_read, tensor->is_written, tensor->is_on_host};
    TensorAxis axes[TENSOR_AXES];
    for (int i = 0; i < TENSOR_AXES; i++)
        axes[i] = (TensorAxis){count_of(tensor->axes[i]), llabs(tensor->axes[i].step)};
    qsort(axes, TENSOR_AXES, sizeof *axes, by_step);

    Tensor repeats = {0};
    for (int i = 0, level = 0, repeated = 0; i < TENSOR_AXES; i++) {
        size_t count = (size_t)axes[i].count, step_bytes = (size_t)axes[i].step * element_bytes;
        if (count == 1 || !step_bytes)
            continue;
        if (step_bytes == range.size[level] * (level ? range.pitch_bytes[level - 1] : 1)) {
            range.size[level] *= count;
        } else if (level < 2 && step_bytes >= extent_bytes) {
            range.pitch_bytes[level++] = step_bytes;
            range.size[level] = count;
        } else {
            repeats.axes[++repeated] = axes[i]; // the first axis always joins the range, so there is room
            continue;
        }
        extent_bytes = range.size[level] * (level ? range.pitch_bytes[level - 1] : 1);
    }
    size_t count = tensor_element_count(&repeats);
    for (size_t i = 0; ranges && i < count; i++) {
        ranges[i] = range;
        ranges[i].pointer =
            (const char *)range.pointer + (size_t)row_offset(&repeats, (int64_t)i) * element_bytes;
    }
    return count;
}
