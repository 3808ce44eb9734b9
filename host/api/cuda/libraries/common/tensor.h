// Numbers that lie in a program's memory at regular steps, and their dense form: doubles, with axis 0 the
// fastest, and a complex number as two. The libraries compute on that form alone, so one routine serves every
// type, and a result is rounded once.
#pragma once

#include <stdint.h>

#include "host/api/cuda/libraries/common/library.h"

enum { TENSOR_AXES = 4 };

typedef struct {
    int64_t count; // 0 stands for 1
    int64_t step;  // in elements. One below 0 runs down to the pointer, as in BLAS
} TensorAxis;

typedef struct {
    const char *name; // for findings; NULL for a tensor that is absent
    const void *pointer;
    cudaDataType type;
    TensorAxis axes[TENSOR_AXES];
    bool is_conjugated;
    bool is_read, is_written;
    bool may_be_read; // whether it is depends on other data, so it is loaded but need not have been set
    bool is_on_host;  // a scalar that is read is then read by the call itself, into `value`
    double value[2];
} Tensor;

// 0 for a type that we lack.
size_t tensor_element_bytes(cudaDataType type);
bool tensor_is_complex(cudaDataType type);
size_t tensor_element_count(const Tensor *tensor);
size_t tensor_double_count(const Tensor *tensor);
// Whether its span and its dense form have sizes that can be counted.
bool tensor_is_measurable(const Tensor *tensor);

// `bytes` is the host's pointer to the tensor's lowest byte.
void tensor_load(const Tensor *tensor, const void *bytes, double *dense);
void tensor_store(const Tensor *tensor, void *bytes, const double *dense);

// Counts ranges that hold its bytes and no others, and writes them unless `ranges` is NULL. The first begins
// at its pointer.
size_t tensor_ranges(const Tensor *tensor, SimtCudaRange *ranges);
