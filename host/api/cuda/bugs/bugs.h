// The bugs of the host's code that are found outside the device. docs/cuda.md lists them.
#pragma once

#include "host/api/cuda/core/core.h"

// report.c

typedef struct {
    FindingKind kind;
    bool is_warning;
    const char *call_name; // NULL for the present call's; likewise the next
    const HostSite *site;
    const MemoryAllocation *memory; // whose lines it names; may be NULL
    const char *advice;
    FindingNote note;
    uint64_t count; // 0 for one
} CudaBug;

__attribute__((format(printf, 2, 3))) void cuda_report(const CudaBug *bug, const char *format, ...);

typedef struct {
    char text[512];
} CudaWords;

// "the 400 bytes of device memory from main.cu:12", or "the 16 bytes of the variable 'weights'".
CudaWords cuda_describe(const MemoryAllocation *memory);

// pointers.c. Each check that is false has made a finding, and failed the call as a GPU would.
// An action is a verb: "reads".

bool cuda_check_bounds(const MemoryAllocation *memory, size_t offset_bytes, size_t size_bytes,
                       const char *action);
bool cuda_check_place(const DevicePlace *place, const char *action);
bool cuda_check_on_device(const DevicePlace *place, const char *role);
bool cuda_check_direction(const DevicePlace *to, const DevicePlace *from, enum cudaMemcpyKind kind);
void cuda_report_overlap(const MemoryAllocation *memory);
// The allocation that starts at the pointer, if it is of one of `kinds`, a bit for each CudaMemoryKind.
CudaAllocation *cuda_check_free(const void *pointer, unsigned kinds);

// leaks.c
void cuda_report_leaks(void);

// unread_errors.c
void cuda_note_failed_launch(const CudaCall *call);
// Outside a call.
void cuda_note_error_read(void);
void cuda_report_unread_errors(void);

// signals.c
void cuda_watch_host(void);
// For a thread of ours that runs the program's code.
void cuda_accept_faults(void);
// The process may be about to end by abort.
void cuda_watch_for_abort(void);
void cuda_report_device_pointer(const void *pointer, bool is_write);
// Reports the host's use of these bytes, if it is too early.
bool cuda_check_host_use(const void *pointer, size_t size_bytes, bool is_write);

// system_calls.c. Whether the program's calls of read and its like come through there.
bool cuda_sees_system_calls(void);
