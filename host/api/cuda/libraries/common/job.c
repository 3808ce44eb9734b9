#include "host/api/cuda/libraries/common/job.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"

// What the stream keeps of a job. Each range's pointer follows it, as the program gave it.
typedef struct {
    Job job;
    size_t range_counts[JOB_MAX_TENSORS]; // of one member; 0 for a tensor that is absent or has been read
    const char *pointers[];
} Arguments;

static bool is_read_by_call(const Tensor *tensor) {
    return tensor->is_on_host && !tensor->is_written;
}

// The ranges of a tensor are checked one by one, so a wild step could put them in different allocations.
static bool lie_together(const char *const *pointers, void *const *bytes, size_t count) {
    for (size_t i = 1; i < count; i++)
        if ((uintptr_t)bytes[i] - (uintptr_t)bytes[0] != (uintptr_t)pointers[i] - (uintptr_t)pointers[0])
            return false;
    return true;
}

static bool run_member(const Arguments *arguments, size_t *range, void *const *bytes, double *const *dense) {
    const Job *job = &arguments->job;
    void *firsts[JOB_MAX_TENSORS] = {0};
    for (int i = 0; i < JOB_MAX_TENSORS; *range += arguments->range_counts[i++]) {
        const Tensor *tensor = &job->tensors[i];
        if (!dense[i])
            continue;
        size_t dense_bytes = tensor_double_count(tensor) * sizeof(double);
        if (is_read_by_call(tensor)) {
            memcpy(dense[i], tensor->value, dense_bytes);
            continue;
        }
        if (!lie_together(arguments->pointers + *range, bytes + *range, arguments->range_counts[i]))
            return false;
        firsts[i] = bytes[*range];
        if (tensor->is_read || tensor->may_be_read)
            tensor_load(tensor, firsts[i], dense[i]);
        else
            memset(dense[i], 0, dense_bytes);
    }
    if (!job->compute(job->tensors, dense, job->variant))
        return false;
    for (int i = 0; i < JOB_MAX_TENSORS; i++)
        if (dense[i] && job->tensors[i].is_written)
            tensor_store(&job->tensors[i], firsts[i], dense[i]);
    return true;
}

static bool run(const void *opaque, void *const *bytes) {
    const Arguments *arguments = opaque;
    const Job *job = &arguments->job;
    double *dense[JOB_MAX_TENSORS] = {0};
    bool ok = true;
    for (int i = 0; ok && i < JOB_MAX_TENSORS; i++)
        if (job->tensors[i].name)
            ok = (dense[i] = malloc(tensor_double_count(&job->tensors[i]) * sizeof(double)));
    for (size_t member = 0, range = 0; ok && member < job->batch_count; member++)
        ok = run_member(arguments, &range, bytes, dense);
    for (int i = 0; i < JOB_MAX_TENSORS; i++)
        free(dense[i]);
    return ok;
}

static bool copy_list(const void *list_bytes, void *const *bytes) {
    memcpy(bytes[1], bytes[0], *(const size_t *)list_bytes);
    return true;
}

// A job's ranges must be known when it is submitted, so the call waits for a list of pointers.
static cudaError_t fetch_list(const Job *job, const void *list, const void **pointers) {
    size_t list_bytes = job->batch_count * sizeof *pointers;
    SimtCudaRange ranges[] = {
        {"array of pointers", list, {list_bytes, 1, 1}, .is_read = true},
        {"its copy", pointers, {list_bytes, 1, 1}, .is_written = true, .may_be_on_host = true}};
    SimtCudaWork work = {job->call_name, ranges,      COUNT_OF(ranges),  0,
                         copy_list,      &list_bytes, sizeof list_bytes, true};
    return simt_cuda_submit_work(&work, job->stream);
}

// Writes a tensor's ranges for each member. Those of successive members are `member_ranges` apart.
static cudaError_t add_ranges(const Job *job, int index, SimtCudaRange *ranges, size_t member_ranges) {
    Tensor member = job->tensors[index];
    const void **listed = NULL;
    cudaError_t error = cudaSuccess;
    if (job->batch_lists[index])
        error = (listed = calloc(job->batch_count, sizeof *listed))
                    ? fetch_list(job, job->batch_lists[index], listed)
                    : cudaErrorMemoryAllocation;
    uintptr_t first = (uintptr_t)member.pointer,
              step_bytes = (uintptr_t)job->batch_steps[index] * tensor_element_bytes(member.type);
    for (size_t i = 0; !error && i < job->batch_count; i++) {
        member.pointer = listed ? listed[i] : (const void *)(first + i * step_bytes);
        tensor_ranges(&member, ranges + i * member_ranges);
    }
    free(listed);
    return error;
}

static cudaError_t submit(Arguments *arguments, SimtCudaWork work, SimtCudaRange *ranges) {
    const Job *job = &arguments->job;
    size_t first = 0;
    for (int i = 0; i < JOB_MAX_TENSORS; first += arguments->range_counts[i++]) {
        cudaError_t error = arguments->range_counts[i]
                                ? add_ranges(job, i, ranges + first, work.range_count / job->batch_count)
                                : cudaSuccess;
        if (error)
            return error;
    }
    for (size_t i = 0; i < work.range_count; i++)
        arguments->pointers[i] = ranges[i].pointer;
    work.ranges = ranges;
    work.arguments = arguments;
    return simt_cuda_submit_work(&work, job->stream);
}

cudaError_t job_submit(const Job *given) {
    Arguments head = {.job = *given};
    Job *job = &head.job;
    job->batch_count = MAX(job->batch_count, 1);
    SimtCudaWork work = {.name = job->call_name, .compute = run};
    double traffic_bytes = 0, range_count = 0, members = (double)job->batch_count;
    for (int i = 0; i < JOB_MAX_TENSORS; i++) {
        Tensor *tensor = &job->tensors[i];
        if (!tensor->name)
            continue;
        if (!tensor_is_measurable(tensor))
            return library_fail(cudaErrorInvalidValue, job->call_name, "%s is larger than any memory",
                                tensor->name);
        if (is_read_by_call(tensor)) {
            tensor_load(tensor, tensor->pointer, tensor->value);
            continue;
        }
        work.is_blocking |= tensor->is_on_host;
        range_count += members * (double)(head.range_counts[i] = tensor_ranges(tensor, NULL));
        traffic_bytes += members *
                         (double)(tensor_element_count(tensor) * tensor_element_bytes(tensor->type)) *
                         (tensor->is_read + tensor->is_written);
    }
    if (range_count > JOB_MAX_RANGES)
        return library_fail(cudaErrorInvalidValue, job->call_name,
                            "its operands have %.0f separate parts, and simt takes at most %d", range_count,
                            JOB_MAX_RANGES);
    work.range_count = (unsigned)range_count;
    work.time_us = library_estimate_us(traffic_bytes, members * job->operations, job->arithmetic);
    work.argument_bytes = sizeof head + work.range_count * sizeof *head.pointers;

    Arguments *arguments = malloc(work.argument_bytes);
    SimtCudaRange *ranges = calloc(work.range_count, sizeof *ranges);
    cudaError_t error = cudaErrorMemoryAllocation;
    if (arguments && ranges) {
        *arguments = head;
        error = submit(arguments, work, ranges);
    }
    free(ranges);
    free(arguments);
    return error;
}
