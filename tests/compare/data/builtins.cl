// The built-in functions that the routes from SPIR-V supply themselves. Build with -cl-std=CL2.0.
kernel void memory(global int *words, global ulong *longs, constant float *table, global float *out) {
    local atomic_uint seen;
    int id = get_global_id(0), index = id - get_global_offset(0), expected = index;
    if (get_local_id(0) == 0)
        atomic_store(&seen, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_max(&seen, 0u - id);
    atomic_min(&words[64], -id);
    atomic_xor(&words[65], id * id);
    atomic_sub(&words[66], get_work_dim());
    atom_add(longs, (ulong)id << 33);
    atomic_compare_exchange_strong((global atomic_int *)&words[index], &expected, id);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);
    float whole, part = fract(vload4(0, table).z * id, &whole);
    out[index] = native_exp(part) + whole + atomic_load(&seen) % 1000;
    printf("%d\n", id);
}

// A driver that lacks one of these functions refuses the whole program.
#ifndef NO_SUB_GROUPS
kernel void lanes(global int *out, global double *wide) {
    int id = get_global_id(0), value = id * 37 % 23 - 11;
    global int *own = out + 12 * id;
    own[0] = get_sub_group_local_id() + 100 * get_sub_group_id() + 1000 * get_sub_group_size();
    own[1] = get_num_sub_groups() + 100 * get_max_sub_group_size();
    own[2] = sub_group_shuffle_xor(value, 5) + 100 * sub_group_shuffle(value, 3);
    own[3] = sub_group_ballot(value > 0).x;
    own[4] = !!sub_group_any(value == 7) + 2 * !!sub_group_all(value > -11);
    own[5] = sub_group_reduce_add(value);
    own[6] = sub_group_scan_exclusive_max(value);
    own[7] = sub_group_scan_inclusive_min((uint)value);
    own[8] = sub_group_scan_inclusive_add((float)value);
    if (value & 1)
        own[9] = sub_group_non_uniform_reduce_xor(value);
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    own[10] = out[12 * (id ^ 1) + 2];
    wide[id] = sub_group_broadcast(id / 3.0, 2) + sub_group_reduce_max((long)value << 33);
}
#endif
