// Acquire, release and scopes as OpenCL 2.0 has them. See ../cases.h for the comments.
#define I get_global_id(0)
#define L get_local_id(0)
#define G get_group_id(0)
#define SEND(order, scope) atomic_store_explicit(flag, 1, memory_order_##order, memory_scope_##scope)
#define AWAIT(order, scope) while (!atomic_load_explicit(flag, memory_order_##order, memory_scope_##scope))
#define FENCE(order, scope) atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_##order, memory_scope_##scope)

kernel void release_and_acquire(global atomic_int *flag, global int *data) {
    if (I == 127) {
        data[0] = 5;
        SEND(release, device);
    } else if (L == 0) {
        AWAIT(acquire, device);
        data[1 + G] = data[0];
    }
}

kernel void sequentially_consistent(global atomic_int *flag, global int *data) { // launch 2 1
    if (I == 0) {
        data[0] = 5;
        atomic_store(flag, 1);
    } else {
        while (!atomic_load(flag));
        data[1] = data[0];
    }
}

kernel void relaxed_store(global atomic_int *flag, global int *data) { // launch 2 1
    if (I == 0) {
        data[0] = 5;
        SEND(relaxed, device);
    } else {
        AWAIT(acquire, device);
        data[1] = data[0]; // ! race
    }
}

kernel void relaxed_load(global atomic_int *flag, global int *data) { // launch 2 1
    if (I == 0) {
        data[0] = 5;
        SEND(release, device);
    } else {
        AWAIT(relaxed, device);
        data[1] = data[0]; // ! race
    }
}

kernel void fences(global atomic_int *flag, global int *data) { // launch 2 1
    if (I == 0) {
        data[0] = 5;
        FENCE(release, device);
        SEND(relaxed, device);
    } else {
        AWAIT(relaxed, device);
        FENCE(acquire, device);
        data[1] = data[0];
    }
}

kernel void narrow_fence(global atomic_int *flag, global int *data) { // launch 2 1
    if (I == 0) {
        data[0] = 5;
        FENCE(release, work_group);
        SEND(relaxed, device);
    } else {
        AWAIT(acquire, device);
        data[1] = data[0]; // ! race
    }
}

kernel void narrow_acquire_fence(global atomic_int *flag, global int *data) { // launch 2 1
    if (I == 0) {
        data[0] = 5;
        SEND(release, device);
    } else {
        AWAIT(relaxed, device);
        FENCE(acquire, work_group);
        data[1] = data[0]; // ! race
    }
}

kernel void group_scope_between_groups(global atomic_int *flag, global int *data) { // launch 2 1
    if (I == 0) {
        data[0] = 5;
        SEND(release, work_group);
    } else {
        AWAIT(acquire, work_group);
        data[1] = data[0]; // ! race
    }
}

kernel void group_scope_within_a_group(global int *out) {
    local atomic_int ready;
    local int data;
    local atomic_int *flag = &ready;
    if (L == 0)
        atomic_init(flag, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (L == 40) {
        data = 5;
        SEND(release, work_group);
    } else if (L < 32) {
        AWAIT(acquire, work_group);
        out[I] = data;
    }
}

kernel void a_group_hands_over_to_a_group(global atomic_int *flag, global int *data) {
    if (G == 1)
        data[L] = L;
    work_group_barrier(CLK_GLOBAL_MEM_FENCE);
    if (I == 64)
        SEND(release, device);
    if (I == 0)
        AWAIT(acquire, device);
    work_group_barrier(CLK_GLOBAL_MEM_FENCE);
    if (G == 0)
        data[64 + L] = data[63 - L];
}

kernel void only_the_acquirer_may_read(global atomic_int *flag, global int *data) {
    if (I == 64) {
        data[0] = 5;
        SEND(release, device);
    }
    if (I == 0)
        AWAIT(acquire, device);
    if (I < 2)
        data[1 + I] = data[0]; // ! race
}

kernel void release_sequence(global atomic_int *flag, global int *data) { // launch 8 1
    data[I] = I;
    if (atomic_fetch_add_explicit(flag, 1, memory_order_acq_rel, memory_scope_device) == 7) {
        for (int i = 0; i < 8; i++)
            data[8] += data[i];
        atomic_init(flag, 0);
    }
}

kernel void exchange_loop(global atomic_int *total) {
    int seen = atomic_load_explicit(total, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(total, &seen, seen + 1));
}

kernel void barrier_with_a_narrow_scope(global int *out) {
    local int tile[64];
    tile[L] = L;
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group);
    out[I] = tile[L ^ 1];
    out[I] += tile[L ^ 32]; // ! race "too narrow"
}

kernel void group_functions(global int *in, global int *out) {
    out[I] = work_group_reduce_add(in[I]) + work_group_scan_exclusive_max(in[I]) + work_group_broadcast(in[I], 3) +
             work_group_any(in[I] > 5);
}

kernel void a_group_function_is_no_barrier(global int *out) {
    local int tile[64];
    tile[L] = L;
    int total = work_group_reduce_add(1);
    out[I] = total + tile[63 - L]; // ! race
}

kernel void group_function_under_a_condition(global int *out) {
    if (L < 32)
        out[I] = work_group_any(L == 0); // ! barrier-divergence "work-group function"
}

void put(int *to, int value) {
    *to = value;
}

kernel void generic_pointers(global int *out) {
    local int tile[64];
    int own[2];
    put(L % 2 ? (int *)&tile[L] : (int *)&own[L / 32], 1);
    put(L % 2 ? (int *)&own[L / 32] : (int *)&tile[L], 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    put(&out[I], tile[63 - L] + own[L / 32]);
}

kernel void group_scope_count_across_groups(global atomic_int *count) {
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed, memory_scope_work_group); // ! race "memory_scope_device"
}

kernel void old_atomics_serve_the_device(global int *count, global atomic_int *other) {
    atomic_inc(count);
    atomic_fetch_add(other, 1);
}
