#include "sim/memory/record.h"

#include <assert.h>
#include <string.h>

void records_reserve(MemoryRecords *records) {
    LIST_PUSH(NULL, *records, NULL);
    records->count--;
}

void records_insert(MemoryRecords *records, uint32_t at, MemoryRecord *record) {
    assert(records->count < records->capacity);
    memmove(records->items + at + 1, records->items + at, (records->count++ - at) * sizeof(MemoryRecord *));
    records->items[at] = record;
}

void records_remove(MemoryRecords *records, uint32_t at) {
    memmove(records->items + at, records->items + at + 1, (--records->count - at) * sizeof(MemoryRecord *));
}
