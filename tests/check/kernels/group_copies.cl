// OpenCL's asynchronous copies and their events. See ../cases.h for the comments.
#define L get_local_id(0)
#define G get_group_id(0)
#define I get_global_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

kernel void waits_in_any_order(global int *in, global int *out) {
    local int x[64], y[64], z[64];
    event_t events[2] = {async_work_group_copy(x, in, 64, 0), async_work_group_copy(y, in + 64, 64, 0)};
    event_t last = async_work_group_copy(z, in, 32, 0);
    async_work_group_copy(z + 32, in, 32, last);
    wait_group_events(1, &last);
    int sum = z[63 - L];
    wait_group_events(get_num_groups(0), events);
    out[I] = sum + x[63 - L] + y[63 - L];
}

kernel void two_copies_ahead(global int *in, global int *out) {
    local char tiles[3][67];
    event_t events[3];
    for (int round = 0; round < 8; round++) {
        if (round < 6)
            events[round % 3] = async_work_group_copy(tiles[round % 3], (global char *)in + round, 67, 0);
        if (round < 2)
            continue;
        wait_group_events(1, &events[(round - 2) % 3]);
        out[I] += tiles[(round - 2) % 3][66 - L];
        SYNC;
    }
}

kernel void waits_for_another_event(global int *in, global int *out) {
    local int x[64], y[64];
    event_t e = async_work_group_copy(x, in, 64, 0), f = async_work_group_copy(y, in + 64, 64, 0);
    wait_group_events(1, &e);
    SYNC;
    out[I] = x[L];
    out[I] += y[L]; // ! race "has named its event"
    wait_group_events(1, &f);
}

kernel void changes_a_source(global int *data) {
    local int x[64], y[32];
    event_t e = async_work_group_copy(x, data + 128 * G + 64, 64, 0);
    event_t f = async_work_group_strided_copy(y, data + 128 * G, 32, 2, 0);
    wait_group_events(1, &e);
    data[128 * G + 64 + L] = data[128 * G];
    if (L % 2)
        data[128 * G + L] = 1;
    if (L == 62)
        data[128 * G + L] = 2; // ! race "still in flight"
    wait_group_events(1, &f);
}

kernel void changes_a_source_at_once(global int *out) {
    local int tile[64];
    tile[L] = 1;
    SYNC;
    event_t copy = async_work_group_copy(out + 64 * G, tile, 64, 0);
    tile[L] = 2; // ! race "asynchronous"
    wait_group_events(1, &copy);
}

kernel void never_waits(global int *out) {
    local int tile[64];
    tile[L] = 1;
    SYNC;
    async_work_group_copy(out + 64 * G, tile, 64, 0); // ! race "ends while this copy"
}

kernel void one_item_copies(global int *in) {
    local int tile[1];
    event_t done = 0;
    if (L == 40)
        done = async_work_group_copy(tile, in, 1, 0); // ! barrier-divergence "only 1 of the 64"
    wait_group_events(1, &done);
}

kernel void each_item_copies_its_own(global int *in) {
    local int tile[64];
    event_t done = async_work_group_copy(tile + L, in + I, 1, 0); // ! barrier-divergence "different destinations"
    wait_group_events(1, &done);
}

kernel void counts_differ(global int *in) {
    local int tile[64];
    event_t done = async_work_group_copy(tile, in, L < 32 ? 64 : 63, 0); // ! barrier-divergence "numbers of elements"
    wait_group_events(1, &done);
}

kernel void different_events(global int *in, local int *tile) {
    event_t events[] = {async_work_group_copy(tile, in, 1, 0), async_work_group_copy(tile + 1, in, 1, 0)};
    wait_group_events(1, events + get_local_id(0) % 2); // ! barrier-divergence "different events"
}

kernel void no_event(global int *out) {
    event_t event = 0;
    wait_group_events(1, &event); // ! undefined warning "an event of 0"
}
