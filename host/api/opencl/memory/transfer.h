// Every read, write, copy and fill, of buffers and of images.
#pragma once

#include "host/api/opencl/queue/command.h"
#include "host/device/box.h"

// A box in a memory object, or else in the host's bytes.
typedef struct {
    cl_mem memory;
    void *host_bytes;
    Box box;
} TransferEnd;

// The caller has checked the submission, and that each box lies in its memory object. These check the rest.
void transfer_copy(Call *call, const Submission *submission, TransferEnd to, TransferEnd from);
// Rows hold whole patterns.
void transfer_fill(Call *call, const Submission *submission, TransferEnd to, const void *pattern,
                   size_t pattern_bytes);
// Between a memory object and the host, in the direction that the submission's type says.
void transfer_with_host(Call *call, const Submission *submission, TransferEnd device, TransferEnd host);
