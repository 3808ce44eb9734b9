kernel void increment(global int *values) {
    values[get_global_id(0)]++;
}

kernel void copy(global int *out, global const int *in) {
    out[get_global_id(0)] = in[get_global_id(0)];
}

kernel void keep_pointer(global ulong *table, global int *target) {
    *table = (ulong)target;
}

kernel void write_through_pointer(global const ulong *table) {
    *(global int *)*table = 42;
}

kernel void large_private(global int *out) {
    int values[16384];
    for (int i = 0; i < 64; i++)
        values[i * 256] = i;
    out[get_global_id(0)] = values[out[get_global_id(0)] % 64 * 256];
}

// What a kernel and the host share.
typedef struct {
    volatile int to_host, to_kernel;
    int question, answer;
} Mailbox;

kernel void await_host(global Mailbox *box, global int *out) {
    while (!box->to_kernel) {
    }
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] += box->answer;
}

kernel void count_spins(global Mailbox *box, global int *out) {
    int spins = 0;
    box->to_host = 1;
    while (!box->to_kernel)
        spins++;
    *out = spins;
}

kernel void tell_host(global Mailbox *box, global int *out) {
    box->question += 7;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    box->to_host = 1;
    for (int i = 0; i < 20000; i++)
        *out += i & *out;
}

// Only the first work-item talks.
kernel void ping_pong(global Mailbox *box, global int *out) {
    for (int round = 1; !get_global_id(0) && round <= 20; round++) {
        box->question = 10 * round;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        box->to_host = round;
        while (box->to_kernel != round) {
        }
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        *out += box->answer;
    }
    if (get_global_id(0))
        out[get_global_id(0)] = 1;
}

kernel void await_host_then_overrun(global Mailbox *box, global int *out) {
    box->to_host = 1;
    while (!box->to_kernel) {
    }
    out[box->answer] = 1;
}

kernel void add_atomically(global int *counter) {
    for (int i = 0; i < 20; i++)
        if (atomic_inc(counter) < 0)
            break;
}
