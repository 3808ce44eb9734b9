// What libsimt-cuda.so exports to the libraries beside it, which compute their results on the host.
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>

#include "sim/gpus/gpu.h"

// Rows in slices that the work reads, writes, or both. Rows do not overlap.
typedef struct {
    const char *name;      // for findings: "A". It must last
    const void *pointer;   // as the program gave it
    size_t size[3];        // bytes, rows and slices. With a 0 among them, the range is ignored
    size_t pitch_bytes[2]; // from row to row, and from slice to slice; unused where there is only one
    bool is_read, is_written;
    bool may_be_on_host; // any host memory will do, as for a result in the host's pointer mode
} SimtCudaRange;

// `bytes` has the host's pointer to the first byte of each range. It may not call the runtime.
// False if the host's memory ran out.
typedef bool SimtCudaCompute(const void *arguments, void *const *bytes);

typedef struct {
    const char *name; // of the program's call: "cublasSgemm". It must last
    const SimtCudaRange *ranges;
    unsigned range_count;
    double time_us; // an estimate, which moves the simulated clock and is shown as such
    SimtCudaCompute *compute;
    const void *arguments; // copied, with the alignment of malloc; so are the ranges
    size_t argument_bytes;
    bool is_blocking; // the call waits for it, as it must where it writes pageable memory
} SimtCudaWork;

#pragma GCC visibility push(default)

// Puts the work in the stream, or in the graph that the stream is captured to. Its ranges are checked as a
// copy's are; where one is at fault, that is a finding and nothing is computed. It sets no last error.
cudaError_t simt_cuda_submit_work(const SimtCudaWork *work, cudaStream_t stream);
// NULL if the simulator cannot start.
const Gpu *simt_cuda_gpu(void);
// Prints "simt: " and the line, and counts a failed call. Of one `cause` in one call, which are told apart
// by their addresses, only the first few lines are printed.
void simt_cuda_note_failed_call(const char *call_name, const char *cause, const char *line);

#pragma GCC visibility pop
