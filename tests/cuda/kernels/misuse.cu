// Masks and barriers that are used wrongly, and their nearest relatives that are not. Each runs as one block.
#define ALL 0xffffffffu
#define KERNEL(name) __global__ void name(int *out)
#define T int(threadIdx.x)

KERNEL(two_arms) {
    if (T & 1)
        out[T] = __ballot_sync(ALL, 1); // two_arms
    else
        out[T] = -__ballot_sync(ALL, T);
}

KERNEL(syncwarp_in_two_arms) {
    if (T & 1)
        __syncwarp(); // syncwarp_in_two_arms
    else
        out[T] = 1, __syncwarp();
}

KERNEL(different_functions) {
    if (T & 1)
        out[T] = __shfl_up_sync(ALL, T, 0); // different_functions
    else
        out[T] = __shfl_down_sync(ALL, T, 0);
}

KERNEL(different_masks) {
    out[T] = __ballot_sync(T % 32 < 16 ? ALL : 0xffff0000, 1); // different_masks
}

KERNEL(different_masks_in_two_arms) {
    if (T & 1)
        out[T] = __any_sync(ALL, 1); // different_masks_in_two_arms
    else
        out[T] = -__any_sync(ALL >> 1, 1);
}

KERNEL(caller_outside_its_mask) {
    out[T] = __reduce_add_sync(0xffff, T); // caller_outside_its_mask
}

KERNEL(member_at_the_block_barrier) {
    if (T & 1)
        out[T] = __ballot_sync(ALL, 1); // member_at_the_block_barrier
    __syncthreads();
}

KERNEL(source_has_returned) {
    if (T & 1)
        out[T] = __shfl_xor_sync(ALL, T, 1); // source_has_returned
}

KERNEL(source_outside_the_mask) {
    out[T] = __shfl_xor_sync(T & 16 ? 0xffff0000 : 0xffff, T, 16); // source_outside_the_mask
}

KERNEL(unset_from_the_other_arm) {
    int unset;
    if (T & 1)
        out[T] = __shfl_xor_sync(ALL, T, 1); // unset_from_the_other_arm
    else
        out[T] = __shfl_xor_sync(ALL, unset, 1);
}

KERNEL(shuffle_orders_no_memory) {
    __shared__ int cells[64];
    if (T & 1)
        cells[T] = 1, __shfl_sync(ALL, 0, 0);
    else
        __shfl_sync(ALL, 0, 0), out[T] = cells[T + 1]; // shuffle_orders_no_memory
}

KERNEL(returns_early) {
    if (T >= 40) {
        out[T] = 0;
        return;
    }
    __syncthreads(); // returns_early
    out[T] = 1;
}

KERNEL(guards_everything) {
    if (T < 40) {
        __syncthreads();
        out[T] = 1;
    }
}

KERNEL(leaves_a_loop_early) {
    int sum = 0;
    for (int i = T; i < 100; i += 64) {
        sum += i;
        __syncthreads();
    }
    out[T] = sum;
}

KERNEL(returns_after_all_skipped) {
    for (int pass = 0; pass < 4; pass++) {
        if (pass & 1)
            __syncthreads();
        out[T] += pass;
        if (T > 40)
            return;
    }
}

KERNEL(lanes_skip_and_work) {
    if (T < 16)
        __syncthreads(); // lanes_skip_and_work
    out[T] = 1;
}

KERNEL(warp_skips_and_works) {
    if (T < 32)
        __syncthreads(); // warp_skips_and_works
    else
        out[T] = 2;
    out[T] += 1;
}

static __device__ void guarded_step(int *out) {
    if (T >= 40)
        return;
    __syncthreads(); // returns_only_from_a_function
    out[T] = 1;
}

KERNEL(returns_only_from_a_function) {
    guarded_step(out);
    out[T] += 1;
}

KERNEL(skips_in_a_loop) {
    for (int step = 32; step; step /= 2) {
        if (T < step) {
            out[T] += step;
            __syncthreads(); // skips_in_a_loop
        }
    }
}

KERNEL(two_barriers) {
    if (T >= 60)
        return;
    if (T < 32)
        __syncthreads(); // two_barriers
    else
        __syncthreads();
}

KERNEL(races_after_a_return) {
    if (T >= 40)
        return;
    __syncthreads();
    out[0] = T; // races_after_a_return
}
