// A call of a library, as work in a stream. For each member of a batch it loads the tensors into their dense
// form, computes, and stores those that are written; so an output may be an input too.
#pragma once

#include "host/api/cuda/libraries/common/tensor.h"

enum { JOB_MAX_TENSORS = 14, JOB_MAX_RANGES = 1 << 22 };

// `dense` has NULL for an absent tensor, and zeros for one that is only written. False if memory ran out.
typedef bool JobCompute(const Tensor *tensors, double *const *dense, int variant);

typedef struct {
    const char *call_name;
    cudaStream_t stream;
    JobCompute *compute;
    int variant;
    Tensor tensors[JOB_MAX_TENSORS];
    double operations; // of one member
    LibraryArithmetic arithmetic;

    size_t batch_count; // 0 stands for 1
    // Where the members of each tensor lie: this many elements apart, or at the pointers of a list that the
    // device holds.
    int64_t batch_steps[JOB_MAX_TENSORS];
    const void *batch_lists[JOB_MAX_TENSORS];
} Job;

cudaError_t job_submit(const Job *given);
