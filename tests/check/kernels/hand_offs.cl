// Locks and hand-offs as OpenCL 1.2 builds them. See ../cases.h for the comments.
#define I get_global_id(0)
#define L get_local_id(0)
#define G get_group_id(0)
#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)

kernel void lock(global int *mutex, global int *total) {
    for (bool is_done = false; !is_done;) {
        if (atomic_cmpxchg(mutex, 0, 1) == 0) {
            FENCE;
            *total += 1;
            FENCE;
            atomic_xchg(mutex, 0);
            is_done = true;
        }
    }
}

kernel void lock_opened_by_a_volatile_write(volatile global int *mutex, volatile global int *total) {
    while (atomic_xchg(mutex, 1)) {
    }
    FENCE;
    *total += 1;
    FENCE;
    *mutex = 0;
}

kernel void lock_without_fences(global int *mutex, global int *total) { // launch 4 1
    while (atomic_cmpxchg(mutex, 0, 1)) {
    }
    *total += 1; // ! race "fence"
    atomic_xchg(mutex, 0);
}

kernel void write_after_unlocking(global int *mutex, global int *total) { // launch 4 1
    while (atomic_cmpxchg(mutex, 0, 1)) {
    }
    FENCE;
    atomic_xchg(mutex, 0);
    *total += 1; // ! race
}

kernel void two_locks_for_one_total(global int *mutexes, global int *total) { // launch 4 1
    while (atomic_cmpxchg(mutexes + G % 2, 0, 1)) {
    }
    FENCE;
    *total += 1; // ! race
    FENCE;
    atomic_xchg(mutexes + G % 2, 0);
}

kernel void ticket_lock(global int *next, volatile global int *serving, global int *total) { // launch 16 2
    int ticket = atomic_inc(next);
    while (*serving != ticket) {
    }
    FENCE;
    *total += 1;
    FENCE;
    *serving = ticket + 1;
}

kernel void local_lock(global int *out) {
    local int mutex, total;
    if (L == 0)
        mutex = total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (atomic_cmpxchg(&mutex, 0, 1)) {
    }
    mem_fence(CLK_LOCAL_MEM_FENCE);
    total += L;
    mem_fence(CLK_LOCAL_MEM_FENCE);
    atomic_xchg(&mutex, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[I] = total;
}

kernel void last_group_sums(volatile global int *parts, global int *done, global int *out) { // launch 1024 64
    local bool is_last;
    if (L == 0) {
        parts[G] = G;
        FENCE;
        is_last = atomic_inc(done) == get_num_groups(0) - 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_last && L < get_num_groups(0))
        atomic_add(out, parts[L]);
    if (is_last && L == 0)
        *done = 0;
}

kernel void last_group_after_all_wrote(global int *parts, global int *done, global int *out) { // launch 512 64
    local bool is_last;
    parts[I] = I;
    FENCE;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (L == 0)
        is_last = atomic_inc(done) == get_num_groups(0) - 1;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int i = L; is_last && i < get_global_size(0); i += 64)
        out[L] += parts[i];
}

kernel void last_group_without_a_fence(volatile global int *parts, global int *done, global int *out) { // launch 4 1
    parts[G] = G;
    if (atomic_inc(done) == 3)
        *out = parts[0] + parts[1] + parts[2] + parts[3]; // ! race "no release and acquire"
}

kernel void fence_by_the_wrong_item(volatile global int *parts, global int *done, global int *out) { // launch 64 32
    parts[I] = I;
    FENCE;
    if (L == 0 && atomic_inc(done) == 1)
        *out = parts[32 * (1 - G) + 1]; // ! race
}

kernel void reads_without_looking(global int *parts, global int *done, global int *out) { // launch 2 1
    if (G == 0)
        *parts = 1;
    FENCE;
    atomic_inc(done);
    FENCE;
    if (G == 1)
        *out = *parts; // ! race
}

kernel void volatile_flags(volatile global int *ready, global int *sums) { // launch 256 32
    if (L)
        return;
    while (G > 0 && !ready[G - 1]) {
    }
    read_mem_fence(CLK_GLOBAL_MEM_FENCE);
    sums[G] = G + (G > 0 ? sums[G - 1] : 0) + (G > 1 ? sums[G - 2] : 0);
    write_mem_fence(CLK_GLOBAL_MEM_FENCE);
    ready[G] = 1;
}

kernel void flag_before_the_data(volatile global int *ready, global int *data) { // launch 2 1
    if (G == 0) {
        FENCE;
        *ready = 1;
        data[0] = 5;
    } else {
        while (!*ready) {
        }
        FENCE;
        data[1] = data[0]; // ! race
    }
}

kernel void all_groups_meet(global int *arrived, global int *data, global int *out) { // launch 256 64
    data[I] = I;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (L == 0) {
        atomic_inc(arrived);
        while (atomic_or(arrived, 0) < get_num_groups(0)) {
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[I] = data[255 - I];
}

kernel void work_queue(global int *next, global int *out) {
    for (int job = atomic_inc(next); job < 1000; job = atomic_inc(next))
        out[job] = job;
}

kernel void flag_tested_once(volatile global int *ready, global int *data) { // launch 2 1
    if (G == 0) {
        data[0] = 5;
        FENCE;
        *ready = data[0] + 1;
    } else if (*ready) {
        FENCE;
        data[1] = data[0];
        *ready = 0;
    }
}

kernel void flag_tested_once_without_a_fence(volatile global int *ready, volatile global int *data) { // launch 8 1
    if (G == 0) {
        data[0] = 5;
        *ready = 1;
    } else {
        int seen = *ready ? 1 : G;
        data[G] = data[0] + seen; // ! race
    }
}

kernel void search_stops_early(global int *in, volatile global int *found) {
    if (*found)
        return;
    if (in[I] % 50 == 7)
        *found = 1;
}

kernel void tested_maximum_is_no_flag(volatile global int *most) { // launch 32 32
    if (L + 1 > *most)
        *most = L + 1; // ! race "updates are lost"
}

kernel void tested_neighbour_is_no_flag(global int *out) {
    volatile local int part[64];
    part[L] = L;
    if (part[L ^ 1] > 9) // ! race
        out[I] = 1;
}

kernel void failed_swap_and_read(global int *word, global int *out) {
    if (I % 2)
        atomic_cmpxchg(word, 99, 1);
    else
        out[I] = *word;
}

kernel void failed_swap_and_write(global int *word) { // launch 2 1
    if (I == 0)
        atomic_cmpxchg(word, 99, 1);
    else
        *word = 5; // ! race
}

kernel void swap_that_succeeds_and_read(global int *word, global int *out) { // launch 64 32
    if (I > 0)
        atomic_cmpxchg(word, I == 40 ? 0 : 99, 1);
    else
        *out = *word; // ! race
}

kernel void failed_swap_of_a_constant(global const int *in, global int *out) {
    out[I] = atomic_cmpxchg((global int *)in + I, -1, 0);
}

kernel void counter_cleared_before_a_barrier(global int *count, global int *out) { // launch 256 32
    if (I == 0)
        *count = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[atomic_inc(count)] = 1; // ! race "before the launch"
}

kernel void work_queue_cleared_in_the_kernel(volatile global int *next, global int *out) { // launch 4 1
    if (I == 0)
        *next = 0;
    for (int job = atomic_inc(next); job < 9; job = atomic_inc(next)) // ! race
        out[I] = job;
}
