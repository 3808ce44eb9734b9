// Races among plain accesses, barriers and atomics. See ../cases.h for the comments.
#define I get_global_id(0)
#define L get_local_id(0)
#define G get_group_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

kernel void missing_barrier(global int *in, global int *out) {
    local int tile[64];
    tile[L] = in[I];
    out[I] = tile[63 - L]; // ! race "in local 'tile' (64 elements), races with the write on line 9 by a work-item of another warp"
}

kernel void missing_barrier_before_reuse(global int *in, global int *out) {
    local int tile[64];
    for (int round = 0; round < 2; round++) {
        tile[L] = in[I] + round;
        SYNC;
        out[I] += tile[63 - L]; // ! race "at the end of the loop's body"
    }
}

kernel void lockstep(global int *in, global int *out) {
    volatile local int part[64];
    part[L] = in[I];
    SYNC;
    for (int s = 32; s > 0; s /= 2) {
        if (L < s)
            part[L] += part[L + s]; // ! race "lockstep"
    }
    if (L == 0)
        out[G] = part[0];
}

kernel void lockstep_with_fences_and_tests(global int *in, global int *out) {
    volatile local int part[64];
    part[L] = in[I];
    SYNC;
    for (int s = 32; s > 0; s /= 2) {
        if (L < s && part[L + s] > part[L])
            part[L] = part[L + s]; // ! race "lockstep"
        mem_fence(CLK_LOCAL_MEM_FENCE);
    }
}

kernel void lost_updates(global int *count) { // launch 32 32
    count[0]++; // ! race "updates are lost"
}

kernel void between_groups(global int *data) {
    if (L == 0)
        data[G] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (L == 1)
        data[10 + G] = data[1 - G]; // ! race "by another work-group"
}

kernel void in_place_shift(global int *in) { // launch 512 32
    int next = in[I + 1];
    barrier(CLK_GLOBAL_MEM_FENCE);
    in[I] = next; // ! race "15 times"
}

kernel void wrong_flag_for_global(global int *data, global int *out) {
    data[I] = 1;
    SYNC;
    out[I] = data[I ^ 32]; // ! race "does not order global memory"
}

kernel void wrong_flag_for_local(global int *out) {
    local int tile[64];
    tile[L] = L;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[I] = tile[L ^ 1]; // ! race "does not order local memory"
}

kernel void a_fence_is_no_barrier(global int *out) {
    local int tile[64];
    tile[L] = L;
    mem_fence(CLK_LOCAL_MEM_FENCE);
    out[I] = tile[L ^ 32]; // ! race
}

kernel void right_flags(global int *data, global int *out) {
    data[I] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[I] = data[I ^ 32];
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    SYNC;
    data[I] = out[I ^ 33];
}

kernel void plain_write_and_atomic(global int *count) {
    if (I == 0)
        *count = 0;
    atomic_inc(count); // ! race "only against other atomics"
}

kernel void volatile_read_and_atomic(volatile global int *count, global int *out) {
    atomic_inc(count);
    out[I] = *count; // ! race
}

kernel void read_after_a_ticket(global int *count, global int *out) {
    out[I] = atomic_inc(count);
    out[I] += *count; // ! race
}

kernel void histogram_without_barrier(global int *in, global int *out) {
    local int bins[64];
    bins[L] = 0;
    atomic_inc(&bins[in[I] * 7 % 64]); // ! race "put a barrier between"
    SYNC;
    atomic_add(&out[L], bins[L]);
}

kernel void three_lines(global int *data) {
    if (I == 3)
        data[0] = 1;
    if (I == 40)
        data[0] = 2; // ! race
    if (I == 100)
        data[1] = data[0]; // ! race "another work-group"
}

kernel void one_reader_among_many(global int *data, global int *out) {
    out[I] = data[0];
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (I == 127)
        data[0] = 1; // ! race "another work-group"
}

kernel void neighbouring_bytes(global char *bytes, global short *halves) {
    local char tile[64];
    tile[L] = bytes[I] = L;
    halves[I] = tile[L];
    SYNC;
    ((global int *)bytes)[100 + I] = ((local int *)tile)[L / 4];
}

kernel void one_byte_overlaps(global char *bytes) {
    if (I == 0)
        *(global int *)bytes = 0x01020304;
    if (I == 1)
        bytes[3] = 7; // ! race "bytes[3]"
    if (I == 2)
        bytes[4] = 7;
}

kernel void components(global float4 *v) {
    local int4 w[16];
    switch (L % 4) {
    case 0: v[I / 4].x = 1, w[L / 4].x = 1; break;
    case 1: v[I / 4].y += 2, w[L / 4].y = 2; break;
    case 2: v[I / 4].z = v[I / 4].z * 3; break;
    default: v[I / 4].w = 4, w[L / 4].zw = (int2)(3, 4);
    }
}

kernel void the_same_component(global float4 *v) {
    v[I / 2].y = I; // ! race
}

typedef struct {
    char a;
    short b;
    int c;
} Fields;

kernel void fields_of_one_struct(global Fields *s) {
    if (I % 3 == 0)
        s[I / 3].a = 1;
    else if (I % 3 == 1)
        s[I / 3].b = 2;
    else
        s[I / 3].c = 3;
}

kernel void same_value(global int *in, global int *found) {
    if (in[I] % 3 == 0)
        *found = 1; // ! race warning "same value"
}

kernel void same_value_on_two_lines(global int *found) {
    if (I == 0)
        *found = 1;
    if (I == 70)
        *found = 1; // ! race warning
}

kernel void same_value_read_back(global int *out, int n) {
    local int size;
    size = n; // ! race warning
    out[I] = size; // ! race warning
}

kernel void all_but_one_the_same(global int *found) {
    *found = 1 + (I == 50); // ! race
}

kernel void same_value_while_read(global int *found, global int *out) {
    if (I == 127)
        out[0] = *found;
    else
        *found = 1; // ! race
}

kernel void swap_loop(volatile global float *sum) {
    union { uint bits; float value; } old, next;
    do {
        old.value = *sum;
        next.value = old.value + 1;
    } while (atomic_cmpxchg((volatile global uint *)sum, old.bits, next.bits) != old.bits); // ! race warning "compare-and-swap"
}

kernel void swap_loop_opened_once(global int *greatest) {
    int seen = *greatest, assumed;
    do {
        assumed = seen;
        seen = atomic_cmpxchg(greatest, assumed, max(assumed, (int)I)); // ! race warning
    } while (seen != assumed);
}

kernel void claim_a_slot(global int *slots) {
    for (int at = I % 16;; at++) {
        if (slots[at] == 0 && atomic_cmpxchg(&slots[at], 0, I + 1) == 0) // ! race warning
            break;
    }
}

kernel void read_after_swaps(global int *greatest, global int *out) {
    atomic_cmpxchg(greatest, 0, I);
    out[I] = *greatest; // ! race
}

kernel void through_a_stored_pointer(global int *data, global int *in) {
    global int *choices[2] = {data, in};
    global int *p = L == 99 ? data : choices[get_num_groups(0) - 1];
    int next = in[I + 1];
    p[I] = next; // ! race "'in'"
}

kernel void copies(global int *in, global int *out) {
    local int tile[64], other[64];
    event_t copy = async_work_group_copy(tile, in + 64 * G, 64, 0);
    wait_group_events(1, &copy);
    other[L] = tile[63 - L];
    SYNC;
    copy = async_work_group_strided_copy(out + G, other, 64, 2, 0);
    wait_group_events(1, &copy);
}

kernel void double_buffered_copies(global int *in, global int *out) {
    local int tiles[2][100];
    event_t copy = async_work_group_copy(tiles[0], in, 100, 0);
    for (int round = 0; round < 4; round++) {
        wait_group_events(1, &copy);
        copy = async_work_group_copy(tiles[1 - round % 2], in + round, 100, 0);
        out[I] += tiles[round % 2][99 - L];
        SYNC;
    }
    wait_group_events(1, &copy);
}

kernel void copy_without_wait(global int *in, global int *out) {
    local int tile[64];
    event_t copy = async_work_group_copy(tile, in, 64, 0);
    SYNC;
    out[I] = tile[L]; // ! race "wait_group_events"
    wait_group_events(1, &copy);
}

kernel void copy_without_barrier(global int *out) {
    local int tile[64];
    tile[L] = L;
    event_t copy = async_work_group_copy(out + 64 * G, tile, 64, 0); // ! race "asynchronous read"
    wait_group_events(1, &copy);
}

kernel void more_barriers_than_epochs(global int *data) { // launch 4 2
    local int turn;
    for (int i = 0; i < 8200; i++) {
        if (L == i % 2)
            turn = i;
        if (i % 8191 == 0 && L == i % 2)
            data[G] = i;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}

kernel void places_change_hands_between_passes(global int *out) { // launch 64 64
    local int tile[64];
    for (int flip = 0; flip <= 32; flip += 32)
        tile[L ^ flip] = L; // ! race "a barrier between the passes"
    SYNC;
    out[L] = tile[L];
}

kernel void bins_need_atomics_in_any_pass(global int *in) { // launch 64 64
    local int bins[128];
    bins[L] = bins[64 + L] = 0;
    SYNC;
    for (int i = 0; i < 2; i++)
        bins[in[L + 32 * i]]++; // ! race "Use an atomic"
}

kernel void scan_in_place(global int *out) { // launch 64 64
    local int sums[64];
    sums[L] = 1;
    for (int step = 1; step < 64; step *= 2) {
        SYNC;
        if (L >= step)
            sums[L] += sums[L - step]; // ! race "Read into a variable first"
    }
    out[L] = sums[L];
}

kernel void read_is_used_before_a_local_barrier(global int *cell) { // launch 64 64
    local int part[64];
    part[L] = *cell;
    SYNC;
    if (L == 0)
        *cell = part[63] + 1; // ! race warning "has its value by then"
}

kernel void read_is_pending_at_a_local_barrier(global int *in) { // launch 64 64
    int next = in[I + 1];
    SYNC;
    in[I] = next; // ! race "does not order global memory"
}
