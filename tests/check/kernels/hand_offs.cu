// Locks, flags, tickets and grid barriers under PTX's memory model. See ../cases.h for the comments.
#include <cooperative_groups.h>
#define kernel __global__
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define L threadIdx.x
#define G blockIdx.x
#define LAST (gridDim.x * blockDim.x - 1)
#define FENCE __threadfence()
#define SYNC __syncthreads()
#define LOCK(m)                      \
    do {                             \
        while (atomicCAS(m, 0, 1)) { \
        }                            \
        FENCE;                       \
    } while (0)
#define UNLOCK(m) (FENCE, atomicExch(m, 0))

// Scopes

kernel void block_atomic_across_blocks(int *sum) {
    atomicAdd_block(sum, 1); // ! race "too narrow"
}

kernel void block_atomics_kept_to_their_blocks(int *sums) {
    atomicAdd_block(sums + G, 1);
    atomicAdd(sums + G, 2);
}

kernel void block_atomic_meets_a_wide_one(int *sum) { // launch 2 1
    if (G == 0)
        atomicAdd(sum, 1);
    else
        atomicAdd_block(sum, 1); // ! race "atomic on line 33 is too narrow"
}

kernel void block_lock_across_blocks(int *mutex, int *total) { // launch 4 1
    while (atomicCAS_block(mutex, 0, 1)) {
    }
    FENCE;
    *total += 1; // ! race "atomic on line 37 is too narrow"
    FENCE;
    atomicExch_block(mutex, 0);
}

kernel void block_fence_across_blocks(volatile int *ready, volatile int *data) { // launch 2 1
    if (G == 0) {
        data[0] = 5;
        __threadfence_block();
        *ready = 1;
    } else {
        while (!*ready) {
        }
        data[1] = data[0]; // ! race "fence on line 48 is too narrow"
    }
}

kernel void order_is_cumulative(int *turn, int *data) { // launch 4 2
    while (atomicAdd(turn, 0) != I) {
    }
    L ? __threadfence_block() : FENCE;
    data[0] += 1;
    L ? FENCE : __threadfence_block();
    atomicExch(turn, I + 1);
}

// Fences

kernel void turns_without_fences(volatile int *row, volatile int *turn) { // launch 256 64
    while (L == 0 && *turn != G) {
    }
    SYNC;
    row[L] = row[L] + 1; // ! race "no release fence"
    SYNC;
    if (L == 0)
        *turn = G + 1;
}

kernel void turns_with_fences(int *row, volatile int *turn) { // launch 256 64
    while (L == 0 && *turn != G) {
    }
    FENCE;
    SYNC;
    row[L] += 1;
    FENCE;
    SYNC;
    if (L == 0)
        *turn = G + 1;
}

kernel void whole_block_polls(volatile int *ready, int *data) {
    __shared__ int seen;
    if (G == 1) {
        data[L] = L;
        SYNC;
        if (L == 0)
            FENCE, *ready = 1;
        return;
    }
    do {
        SYNC;
        if (L == 0)
            seen = *ready, FENCE;
        SYNC;
    } while (!seen);
    data[64 + L] = data[63 - L];
}

kernel void last_block_without_acquire(int *parts, unsigned *tickets, int *out) { // launch 512 64
    __shared__ bool is_last;
    if (L == 0)
        parts[G] = G;
    FENCE;
    if (L == 0)
        is_last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
    SYNC;
    if (is_last && L < gridDim.x)
        atomicAdd(out, parts[L]); // ! race warning "no acquire fence"
    SYNC;
    if (is_last && L == 0)
        *tickets = parts[1] = 0;
}

kernel void last_block_reads_volatile(volatile int *parts, unsigned *tickets, int *out) { // launch 8 1
    parts[G] = G;
    FENCE;
    if (atomicInc(tickets, gridDim.x) == gridDim.x - 1) {
        for (int i = 0; i < gridDim.x; i++)
            *out += parts[i];
        *tickets = 0;
    }
}

kernel void lock_without_acquire(int *mutex, int *total) { // launch 4 1
    while (atomicCAS(mutex, 0, 1)) {
    }
    *total += 1; // ! race "an old copy may be used"
    UNLOCK(mutex);
}

kernel void one_holder_without_acquire(int *mutex, volatile int *owner) { // launch 2 1
    while (atomicCAS(mutex, 0, 1)) {
    }
    if (G > 0)
        FENCE;
    *owner = G; // ! race warning "no acquire fence"
    UNLOCK(mutex);
}

kernel void slot_freed_without_a_fence(volatile int *is_free, int *slot, int *out) { // launch 2 1
    if (G == 0) {
        *out = *slot + 1;
        *is_free = 1;
    } else {
        while (!*is_free) {
        }
        *slot = 9; // ! race warning "has its value by then"
    }
}

// Flags

kernel void plain_flag_is_the_one_finding(int *out) { // launch 64 64
    __shared__ int go, data;
    if (L == 0)
        go = 0;
    SYNC;
    if (L == 32)
        data = 5, go = 1;
    if (L == 0) {
        while (!go) { // ! race "at least volatile"
        }
        *out = data;
    }
}

kernel void lock_opened_by_a_plain_write(int *mutex, int *total) { // launch 4 1
    LOCK(mutex);
    *total += 1;
    FENCE;
    *mutex = 0; // ! race warning "only a fence keeps"
}

kernel void volatile_lock(volatile int *lock, int *total) { // launch 4 1
    while (*lock) {
    }
    *lock = 1; // ! race "two steps"
    FENCE;
    *total += 1;
    FENCE;
    *lock = 0;
}

kernel void once_by_a_volatile_flag(volatile int *is_done, int *count) { // launch 4 1
    if (!*is_done) {
        *is_done = 1; // ! race "atomicCAS"
        atomicAdd(count, 1);
    }
}

kernel void once_by_an_atomic_read_and_write(int *is_done, volatile int *count) { // launch 4 1
    if (*(volatile int *)is_done == 0) {
        atomicExch(is_done, 1); // ! race "two steps"
        *count += 1;
    }
}

kernel void flag_is_only_raised(volatile int *found) {
    if (!*found)
        *found = 1;
}

kernel void test_then_test_and_set(volatile int *lock, int *total) { // launch 16 2
    do {
        while (*lock) {
        }
    } while (atomicExch((int *)lock, 1));
    FENCE;
    *total += 1;
    FENCE;
    *lock = 0;
}

kernel void producer_and_consumer(volatile int *is_full, int *slot, int *out) { // launch 2 1
    for (int i = 0; i < 4; i++) {
        if (G == 0) {
            while (*is_full) {
            }
            FENCE;
            *slot = i;
            FENCE;
            *is_full = 1;
        } else {
            while (!*is_full) {
            }
            FENCE;
            int value = *slot;
            FENCE;
            *is_full = 0;
            out[i] = value;
        }
    }
}

kernel void chain_of_flags(volatile int *ready, int *out) { // launch 8 1
    if (G > 0) {
        while (!ready[G - 1]) {
        }
    }
    ready[G] = 1;
    out[G] = 1;
}

kernel void petersons_lock(volatile int *wants, volatile int *turn, int *total) { // launch 2 1
    wants[G] = 1;
    FENCE;
    *turn = 1 - G;
    FENCE;
    while (wants[1 - G] && *turn != G) {
    }
    FENCE;
    *total += 1;
    FENCE;
    wants[G] = 0;
}

// Each word has a state above its sum, so a single access hands both over.
kernel void decoupled_look_back(volatile unsigned *tiles, int *out) { // launch 24 1
    unsigned sum = 0;
    tiles[G] = (G ? 1 : 2) << 30 | 1;
    for (int tile = G - 1; tile >= 0; tile--) {
        unsigned word = tiles[tile];
        while (!(word >> 30))
            word = tiles[tile];
        sum += word & 0xffff;
        if (word >> 30 == 2)
            break;
    }
    tiles[G] = 2 << 30 | (sum + 1);
    out[G] = sum;
}

kernel void barrier_with_a_sense(unsigned *count, volatile unsigned *phase, int *data) { // launch 128 32
    for (unsigned round = 0; round < 4; round++) {
        data[round % 2 * 128 + I] = data[(round + 1) % 2 * 128 + LAST - I] + 1;
        SYNC;
        if (L == 0) {
            FENCE;
            if (atomicAdd(count, 1) == gridDim.x - 1)
                *count = 0, FENCE, *phase = round + 1;
            while (*phase == round) {
            }
            FENCE;
        }
        SYNC;
    }
}

kernel void one_hand_made_barrier_too_few(int *arrived, int *a, int *b) { // launch 128 32
    for (int round = 1; round <= 3; round++) {
        b[I] = round;
        SYNC;
        if (L == 0) {
            FENCE;
            atomicAdd(arrived, 1);
            while (*(volatile int *)arrived < round * gridDim.x) {
            }
            FENCE;
        }
        SYNC;
        a[I] += b[LAST - I]; // ! race
    }
}

kernel void one_named_barrier_too_few(int *out) { // launch 64 64
    __shared__ int tile[64];
    for (int round = 0; round < 3; round++) {
        tile[L] = round;
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[I] += tile[L ^ 32]; // ! race
    }
}

kernel void one_lane_locks_for_its_warp(int *mutex, int *row) {
    if (L % 32 == 0)
        LOCK(mutex);
    __syncwarp();
    row[L % 32] += 1;
    FENCE;
    __syncwarp();
    if (L % 32 == 0)
        atomicExch(mutex, 0);
}

kernel void lock_of_an_atomic_read_and_write(int *lock, int *total) { // launch 4 1
    while (atomicAdd(lock, 0)) {
    }
    atomicExch(lock, 1); // ! race "two steps"
    FENCE;
    *total += 1;
    UNLOCK(lock);
}

kernel void arrivals_counted_by_hand(volatile int *arrived) { // launch 4 1
    *arrived = *arrived + 1;                                  // ! race "updates are lost"
    for (int tries = 0; tries < 9 && *arrived < 4; tries++) {
    }
}

kernel void ticket_lock_served_by_hand(int *next, volatile int *serving, int *total) { // launch 8 1
    int ticket = atomicAdd(next, 1);
    while (*serving != ticket) {
    }
    FENCE;
    *total += 1;
    FENCE;
    *serving = *serving + 1;
}

kernel void plain_flag_from_a_later_block(int *ready, int *data) { // launch 4 1
    if (G == 3)
        data[0] = 1, FENCE, *ready = 1;
    if (G == 0) {
        while (!*ready) { // ! race "at least volatile"
        }
        data[1] = data[0];
    }
}

kernel void search_marks_a_level(int *levels, int *has_changed, int level) {
    if (levels[I % 7] == 0) {
        levels[I % 7] = level + 1; // ! race warning "same value"
        atomicExch(has_changed, 1);
    }
}

// Checks before atomics

kernel void check_before_a_maximum(int *in, int *most) {
    if (in[I] > *most)
        atomicMax(most, in[I]); // ! race warning "a needless one"
}

kernel void volatile_check_before_a_maximum(int *in, volatile int *most) {
    if (in[I] > *most)
        atomicMax((int *)most, in[I]);
}

kernel void check_before_a_count(int *count, int *out) {
    if (*count < 200)
        out[atomicAdd(count, 1)] = I; // ! race
}

kernel void check_before_a_count_that_is_checked_again(int *count, int *out) {
    if (*count < 200) {
        int at = atomicAdd(count, 1); // ! race warning "a needless one"
        if (at < 200)
            out[at] = I;
    }
}

kernel void maximum_compared_too_early(int *in, int *most, int *out) {
    atomicMax(most, in[I]);
    SYNC;
    if (in[I] == *most) // ! race "may still be making theirs"
        out[I] = 1;
}

// Orders that only luck gives

kernel void cleared_outside_the_lock(int *mutex, int *total) { // launch 8 1
    if (G == 0)
        *total = 0;
    LOCK(mutex);
    *total += 1; // ! race "outside"
    UNLOCK(mutex);
}

kernel void cleared_outside_the_lock_of_one_warp(int *mutex, int *total) { // launch 8 8
    if (L == 0)
        *total = 0;
    LOCK(mutex);
    *total += 1; // ! race
    UNLOCK(mutex);
}

kernel void read_after_the_lock(int *mutex, int *total, int *out) { // launch 96 96
    if (L % 32)
        return;
    LOCK(mutex);
    *total += 1;
    UNLOCK(mutex);
    if (L == 64)
        *out = *total; // ! race
}

kernel void queue_under_a_lock(int *mutex, int *count, int *queue, int *data, int *out) { // launch 12 1
    data[G] = G;
    LOCK(mutex);
    int other = *count ? queue[*count - 1] : G;
    queue[(*count)++] = G;
    UNLOCK(mutex);
    out[G] = data[other];
}

kernel void total_read_early(int *count, int *slots, int *total) { // launch 256 32
    slots[atomicAdd(count, 1)] = I;
    SYNC;
    if (I == LAST)
        *total = *count; // ! race "may still be making theirs"
}

kernel void highest_block_taken_for_the_last(int *done, int *parts, int *out) { // launch 20 1
    parts[G] = G;
    FENCE;
    out[1 + G] = atomicAdd(done, 1);
    FENCE;
    if (I == LAST)
        *out = parts[G - 1]; // ! race "another order"
}

kernel void counter_cleared_in_the_kernel(int *count, int *out) { // launch 256 32
    if (I == 0)
        *count = 0;
    FENCE;
    SYNC;
    out[I] = atomicAdd(count, 1); // ! race "before the launch"
}

kernel void awaited_counter_cleared_in_the_kernel(volatile int *count) { // launch 4 1
    if (I == 0)
        *count = 0;
    atomicAdd((int *)count, 1); // ! race "before the launch"
    for (int tries = 0; tries < 9 && *count < 4; tries++) {
    }
}

// Many accesses to one cell

kernel void one_reader_of_many_does_not_sign_off(unsigned *done, int *value, int *out) { // launch 60 1
    for (int step = 0; step < 2; step++) {
        if (step == (G == 17))
            out[G] = *value;
        FENCE;
        if (step == 0 && atomicAdd(done, 1) == gridDim.x - 1)
            FENCE, *value = 1; // ! race
    }
}

kernel void all_of_many_readers_sign_off(unsigned *done, int *value, int *out) { // launch 60 1
    out[G] = *value;
    FENCE;
    if (atomicAdd(done, 1) == gridDim.x - 1)
        FENCE, *value = 1;
}

kernel void many_count_and_then_all_read(int *sum, int *arrived, int *out) { // launch 2048 256
    atomicAdd(sum, 1);
    SYNC;
    if (L == 0) {
        FENCE;
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) {
        }
        FENCE;
    }
    SYNC;
    atomicAdd(out, *sum);
}

// The grid's barrier

kernel void grid_barriers(int *a, int *b) { // launch 256 64
    for (int round = 0; round < 3; round++) {
        b[LAST - I] = a[I] + 1;
        cooperative_groups::this_grid().sync();
        a[LAST - I] = b[I];
        cooperative_groups::this_grid().sync();
    }
}

kernel void one_grid_barrier_too_few(int *a, int *b) { // launch 256 64
    for (int round = 0; round < 3; round++) {
        b[I] = round;
        cooperative_groups::this_grid().sync();
        a[I] += b[LAST - I]; // ! race "another work-group"
    }
}

kernel void write_between_arrival_and_wait(int *a, int *b) { // launch 256 64
    auto grid = cooperative_groups::this_grid();
    a[I] = 1;
    auto token = grid.barrier_arrive();
    b[I] = 2;
    grid.barrier_wait(static_cast<decltype(token) &&>(token));
    a[256 + I] = a[LAST - I];
    b[256 + I] = b[LAST - I]; // ! race
}

// One finding for one bug

kernel void index_from_a_racing_counter(int *count, int *list) {
    int at = (*count)++; // ! race "updates are lost"
    list[at] = I;
}

kernel void two_tiles_miss_one_barrier(int *in, int *out) {
    __shared__ int a[64], b[64];
    for (int tile = 0; tile < 2; tile++) {
        a[L] = in[I];
        b[L] = in[I] + tile;
        SYNC;
        out[I] += a[63 - L] * b[63 - L]; // ! race "'b' has the same race"
    }
}
