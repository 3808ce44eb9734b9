// The bytes behind a memory object, which its sub-buffers share, and which of them were ever written.
// Once made, a storage's contents are guarded by the device lock.
#pragma once

#include "base/list.h"
#include "host/api/opencl/memory/hazard.h"

typedef struct Storage {
    uint8_t *bytes;
    size_t size_bytes;
    bool is_hosts;
    uint8_t *is_set;                 // a byte for each; NULL once all are set, or without checks
    size_t set_bytes;                // all before this are known to be set
    LIST(struct Mapping *) mappings; // guarded by the state lock
    HazardUses uses;
} Storage;

// Over the host's bytes, if they are given. NULL when the device's or the host's memory is used up.
Storage *storage_create(size_t size_bytes, void *host_bytes);
void storage_destroy(Storage *storage);
uint64_t storage_used_bytes(void);

void storage_mark_set(Storage *storage, size_t offset, size_t size_bytes);
void storage_copy_marks(Storage *to, size_t to_offset, const Storage *from, size_t from_offset,
                        size_t size_bytes);
// Frees the marks if all are set by now.
void storage_settle_marks(Storage *storage);
// The first unset bytes in a range that are too many to be a struct's padding, or else an empty span.
ExecSpan storage_find_unset(const Storage *storage, size_t offset, size_t size_bytes);
