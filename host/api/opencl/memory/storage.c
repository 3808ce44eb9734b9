#include "host/api/opencl/memory/storage.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "host/api/opencl/simulator.h"

enum { MAX_PADDING_BYTES = 15 };

static _Atomic uint64_t used_bytes;

Storage *storage_create(size_t size_bytes, void *host_bytes) {
    Storage *storage = alloc_zeroed(1, sizeof *storage);
    *storage = (Storage){.size_bytes = size_bytes, .is_hosts = host_bytes};
    if (atomic_fetch_add(&used_bytes, size_bytes) + size_bytes <= simulator->memory_bytes)
        storage->bytes = host_bytes ? host_bytes : alloc_pages(size_bytes);
    bool needs_marks = !host_bytes && !simulator->setup.settings.no_check;
    if (storage->bytes && needs_marks)
        storage->is_set = alloc_pages(size_bytes);
    if (storage->bytes && (storage->is_set || !needs_marks))
        return storage;
    storage_destroy(storage);
    return NULL;
}

static void drop_marks(Storage *storage) {
    free_pages(storage->is_set, storage->size_bytes);
    storage->is_set = NULL;
}

void storage_destroy(Storage *storage) {
    used_bytes -= storage->size_bytes;
    if (!storage->is_hosts)
        free_pages(storage->bytes, storage->size_bytes);
    drop_marks(storage);
    free(storage->mappings.items);
    free(storage->uses.items);
    free(storage);
}

uint64_t storage_used_bytes(void) {
    return used_bytes;
}

void storage_mark_set(Storage *storage, size_t offset, size_t size_bytes) {
    if (size_bytes == storage->size_bytes)
        drop_marks(storage);
    if (storage->is_set)
        memset(storage->is_set + offset, 1, size_bytes);
}

void storage_copy_marks(Storage *to, size_t to_offset, const Storage *from, size_t from_offset,
                        size_t size_bytes) {
    if (!from->is_set || !to->is_set) {
        storage_mark_set(to, to_offset, size_bytes);
        return;
    }
    memmove(to->is_set + to_offset, from->is_set + from_offset, size_bytes);
    to->set_bytes = MIN(to->set_bytes, to_offset);
}

static size_t find_mark(const Storage *storage, size_t begin, size_t end, bool is_set) {
    const uint8_t *found = memchr(storage->is_set + begin, is_set, end - begin);
    return found ? (size_t)(found - storage->is_set) : end;
}

void storage_settle_marks(Storage *storage) {
    if (!storage->is_set)
        return;
    storage->set_bytes = find_mark(storage, storage->set_bytes, storage->size_bytes, false);
    if (storage->set_bytes == storage->size_bytes)
        drop_marks(storage);
}

ExecSpan storage_find_unset(const Storage *storage, size_t offset, size_t size_bytes) {
    for (size_t at = offset, end = offset + size_bytes; storage->is_set && at < end;) {
        size_t begin = find_mark(storage, at, end, false);
        at = find_mark(storage, begin, end, true);
        if (at - begin > MAX_PADDING_BYTES || at - begin == size_bytes)
            return (ExecSpan){begin, at};
    }
    return (ExecSpan){0};
}
