#include "sim/memory/marks.h"
#include "tests/memory/support.h"

#define GIB (UINT64_C(1) << 30)

static MemoryAllocation *sized(MemorySpace *space, uint64_t size_bytes) {
    return test_allocate(space, (MemoryRequest){.size_bytes = size_bytes});
}

static const MemoryAllocation *owner_of(MemorySpace *space, uint64_t address) {
    MemoryAllocation *found = memory_find(space, address);
    memory_drop(found);
    return found;
}

static const char *refusal(MemorySpace *space, MemoryRequest request) {
    Error error;
    ck_assert_ptr_null(memory_allocate(space, &request, &error));
    return test_format("%s", error.message);
}

TEST(addresses_repeat_from_space_to_space) {
    MemorySpace *first = test_space(), *second = test_space();
    for (uint64_t size_bytes = 0; size_bytes < 3000; size_bytes += 10) {
        MemoryAllocation *a = sized(first, size_bytes), *b = sized(second, size_bytes);
        ck_assert_uint_eq(a->address, b->address);
        ck_assert_uint_eq(a->address % 256, 0);
        ck_assert_ptr_ne(a->bytes, b->bytes);
    }
}

TEST(an_address_far_outside_still_belongs_to_its_allocation) {
    MemorySpace *space = test_space();
    MemoryAllocation *all[] = {sized(space, 4), sized(space, 40 * GIB), sized(space, 0)};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        ck_assert_ptr_eq(owner_of(space, all[i]->address - 16 * GIB), all[i]);
        ck_assert_ptr_eq(owner_of(space, all[i]->address + all[i]->size_bytes + 15 * GIB), all[i]);
    }
    ck_assert_ptr_null(owner_of(space, 0));
    ck_assert_ptr_null(owner_of(space, (uintptr_t)all));
}

TEST(many_allocations_keep_their_gaps) {
    enum { COUNT = 100000, GAP_BYTES = 4 << 20 };
    MemorySpace *space = test_space();
    MemoryAllocation **all = ARENA_NEW(test_arena(), MemoryAllocation *, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        all[i] = sized(space, 16);
    size_t found = 0;
    for (size_t i = 0; i < COUNT; i++)
        found += owner_of(space, all[i]->address - GAP_BYTES) == all[i] &&
                 owner_of(space, all[i]->address + GAP_BYTES) == all[i];
    ck_assert_uint_eq(found, COUNT);
    ck_assert_uint_eq(memory_used_bytes(space), UINT64_C(16) * COUNT);
}

TEST(a_freed_address_is_named_until_it_leaves_the_quarantine) {
    MemorySpace *space = test_space();
    MemoryAllocation *first = test_allocate(space, (MemoryRequest){.size_bytes = 8, .traits.name = "old"});
    uint64_t address = first->address;
    memory_free(space, first, "main.cu:9");
    for (int i = 0; i < MEMORY_QUARANTINE_COUNT; i++) {
        const MemoryAllocation *found = owner_of(space, address);
        ck_assert(found->is_freed && !strcmp(found->traits.name, "old") &&
                  !strcmp(found->freed_at, "main.cu:9"));
        memory_free(space, sized(space, 8), NULL);
    }
    ck_assert_ptr_null(owner_of(space, address));
    ck_assert_uint_eq(sized(space, 8)->address, address);
}

TEST(a_hold_or_a_window_keeps_freed_bytes) {
    MemorySpace *space = test_space();
    MemoryAllocation *parent = sized(space, 1 << 20), *held = memory_hold(sized(space, 1 << 20));
    MemoryAllocation *window = window_on(space, parent, (MemorySpan){128, 256}, (MemoryTraits){0});
    parent->bytes[130] = held->bytes[5] = 7;
    memory_free(space, parent, NULL);
    memory_free(space, held, NULL);
    ck_assert_int_eq(window->bytes[2] + held->bytes[5], 14);
    ck_assert_uint_eq(memory_used_bytes(space), 0);
    memory_drop(held);
}

// Only one space in a process can have the fixed range.
TEST(host_visible_memory_lies_at_its_host_pointer) {
    static char registered[100];
    for (int i = 0; i < 2; i++) {
        MemorySpace *space = test_space();
        ck_assert(!memory_has_host_visible(space));
        MemoryRequest request = {.size_bytes = sizeof registered, .traits.is_host_visible = true};
        MemoryAllocation *managed = test_allocate(space, request);
        managed->bytes[99] = 1;
        ck_assert_uint_eq(managed->address, (uintptr_t)managed->bytes);
        ck_assert_ptr_eq(owner_of(space, managed->address + 100), managed);
        request.host_bytes = registered;
        MemoryAllocation *own = test_allocate(space, request);
        ck_assert_ptr_eq(owner_of(space, (uintptr_t)(registered + 50)), own);
        ck_assert_contains(refusal(space, request), "too near");
        memory_free(space, own, NULL);
        own = test_allocate(space, request);
        ck_assert_ptr_eq(owner_of(space, (uintptr_t)registered), own);
        ck_assert(memory_has_host_visible(space));
    }
}

TEST(a_recorded_address_can_be_asked_for) {
    MemorySpace *recorded = test_space(), *replayed = test_space();
    sized(recorded, 8);
    MemoryRequest request = {.size_bytes = 8, .address = sized(recorded, 8)->address};
    MemoryAllocation *again = test_allocate(replayed, request);
    ck_assert_uint_eq(again->address, request.address);
    ck_assert_contains(refusal(replayed, request), "too near");
    for (int i = 0; i < 3; i++)
        ck_assert_uint_ne(sized(replayed, 8)->address, request.address);
    ck_assert_contains(refusal(replayed, (MemoryRequest){.size_bytes = 8, .address = UINT64_MAX - 4}),
                       "cannot lie at");
    ck_assert_contains(refusal(replayed, (MemoryRequest){.size_bytes = UINT64_MAX}), "no memory");
}

TEST(borrowed_bytes_that_overlap_share_an_extent) {
    static uint8_t bytes[100];
    MemorySpace *space = test_space();
    MemoryAllocation *low = test_allocate(space, (MemoryRequest){.size_bytes = 40, .host_bytes = bytes});
    MemoryAllocation *high =
        test_allocate(space, (MemoryRequest){.size_bytes = 60, .host_bytes = bytes + 40});
    ck_assert_ptr_eq(memory_extent(high).bytes, bytes + 40);
    MemoryAllocation *bridge =
        test_allocate(space, (MemoryRequest){.size_bytes = 20, .host_bytes = bytes + 30});
    ck_assert_ptr_eq(memory_extent(high).bytes, bytes);
    ck_assert_uint_eq(memory_extent(low).size_bytes, 100);
    MemorySpan shared = memory_overlap(low, (MemorySpan){0, 40}, bridge, (MemorySpan){5, 20});
    ck_assert(shared.begin == 35 && shared.end == 40);
    memory_free(space, bridge, NULL);
    ck_assert_ptr_eq(memory_extent(high).bytes, bytes + 40);
    ck_assert_uint_eq(memory_extent(low).size_bytes, 40);
}

TEST(marks_follow_writes_windows_and_copies) {
    MemorySpace *space = test_space();
    MemoryRequest request = {.size_bytes = 200, .traits.starts_unset = true};
    MemoryAllocation *from = test_allocate(space, request), *to = test_allocate(space, request);
    memory_mark_set(window_on(space, from, (MemorySpan){60, 100}, (MemoryTraits){0}), (MemorySpan){0, 10});
    ck_assert_uint_eq(memory_unset_bytes(from, 58, 14), 0x3003);
    memory_mark_set(to, (MemorySpan){0, 150});
    memory_copy_marks(to, 3, from, 60, 30);
    MemorySpan unset = memory_find_unset(to, (MemorySpan){0, 200});
    ck_assert(unset.begin == 13 && unset.end == 33);
    memory_mark_set(to, (MemorySpan){150, 200});
    ck_assert(!memory_is_all_set(to));
    memory_mark_set(to, unset);
    ck_assert(memory_is_all_set(to));
}
