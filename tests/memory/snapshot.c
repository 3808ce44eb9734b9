#include "sim/memory/marks.h"
#include "tests/memory/support.h"

enum { SIZE_BYTES = 10000 };

static MemoryAllocation *ones(MemoryTraits traits) {
    MemoryAllocation *allocation =
        test_allocate(test_space(), (MemoryRequest){.size_bytes = SIZE_BYTES, .traits = traits});
    memset(allocation->bytes, 1, SIZE_BYTES);
    return allocation;
}

static void put(MemorySnapshot *snapshot, MemoryAllocation *allocation, uint64_t at, uint8_t byte) {
    memory_snapshot_write(snapshot, allocation, at, &byte, 1);
}

static uint8_t get(MemorySnapshot *snapshot, MemoryAllocation *allocation, uint64_t at) {
    uint8_t byte;
    memory_snapshot_read(snapshot, allocation, at, &byte, 1);
    return byte;
}

TEST(an_undo_log_takes_back_only_its_own_writes) {
    MemoryAllocation *memory = ones((MemoryTraits){0});
    MemorySnapshot *log = new_snapshot(MEMORY_UNDO_LOG, NULL);
    for (uint8_t round = 2; round < 4; round++) {
        put(log, memory, 5000, 9);
        ck_assert_int_eq(memory->bytes[5000], 9);
        memory->bytes[5001] = round;
        memory_snapshot_revert(log);
        ck_assert(memory->bytes[5000] == 1 && memory->bytes[5001] == round);
    }
}

TEST(a_view_leaves_its_base_alone_until_it_is_committed) {
    MemoryAllocation *memory = ones((MemoryTraits){0});
    MemorySnapshot *outer = new_snapshot(MEMORY_VIEW, NULL), *inner = new_snapshot(MEMORY_VIEW, outer);
    put(outer, memory, 0, 2);
    put(inner, memory, SIZE_BYTES - 1, 3);
    ck_assert(get(inner, memory, 0) == 2 && get(outer, memory, SIZE_BYTES - 1) == 1 && memory->bytes[0] == 1);
    memory_snapshot_commit(inner);
    ck_assert(get(outer, memory, SIZE_BYTES - 1) == 3 && memory->bytes[SIZE_BYTES - 1] == 1);
    memory->bytes[1] = 4;
    memory_snapshot_commit(outer);
    ck_assert(memory->bytes[0] == 2 && memory->bytes[1] == 4 && memory->bytes[SIZE_BYTES - 1] == 3);
}

TEST(a_view_of_the_past_sees_the_host_but_not_the_logged_run) {
    MemoryAllocation *memory = ones((MemoryTraits){0});
    MemorySnapshot *log = new_snapshot(MEMORY_UNDO_LOG, NULL), *past = new_snapshot(MEMORY_VIEW_OF_PAST, log);
    put(log, memory, 10, 2);
    memory->bytes[11] = 3;
    put(past, memory, 12, 4);
    ck_assert(get(past, memory, 10) == 1 && get(past, memory, 11) == 3);
    ck_assert_mem_eq(memory->bytes + 10, "\2\3\1", 3);
    memory_snapshot_commit(past);
    ck_assert_mem_eq(memory->bytes + 10, "\1\3\4", 3);
}

TEST(a_frozen_view_misses_what_the_host_writes_later) {
    MemoryAllocation *memory = ones((MemoryTraits){.is_host_visible = true});
    MemorySnapshot *frozen = new_snapshot(MEMORY_FROZEN_VIEW, NULL);
    memory_snapshot_bytes(new_snapshot(MEMORY_VIEW, frozen), memory);
    memory->bytes[9000] = 2;
    ck_assert_int_eq(memory_snapshot_bytes(frozen, memory)[9000], 1);
    ck_assert_ptr_eq(memory_snapshot_allocation(frozen, 0), memory);
    ck_assert_ptr_null(memory_snapshot_allocation(frozen, 1));
}

TEST(aliases_stay_aliases_in_a_view) {
    static uint8_t bytes[16];
    MemorySpace *space = test_space();
    MemoryAllocation *low = test_allocate(space, (MemoryRequest){.size_bytes = 12, .host_bytes = bytes});
    MemoryAllocation *high = test_allocate(space, (MemoryRequest){.size_bytes = 8, .host_bytes = bytes + 8});
    MemoryAllocation *window = window_on(space, high, (MemorySpan){1, 4}, (MemoryTraits){0});
    MemorySnapshot *view = new_snapshot(MEMORY_VIEW, NULL);
    put(view, low, 9, 5);
    ck_assert(get(view, high, 1) == 5 && get(view, window, 0) == 5 && bytes[9] == 0);
}

TEST(written_bytes_can_be_marked_as_set) {
    MemoryAllocation *memory = ones((MemoryTraits){.starts_unset = true});
    MemorySnapshot *view = new_snapshot(MEMORY_VIEW, NULL);
    memory_snapshot_write(view, memory, 4094, "four", 4);
    memory_snapshot_mark_set(view);
    ck_assert_uint_eq(memory_unset_bytes(memory, 4093, 6), 0x21);
}
