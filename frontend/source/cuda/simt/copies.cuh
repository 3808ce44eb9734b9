// What the interfaces to asynchronous copies share. It also serves as <cuda_pipeline.h>.
#pragma once

template <unsigned size_bytes> __SIMT_DEVICE void __simt_copy_piece(void *to, const void *from) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(unsigned(__cvta_generic_to_shared(to))),
                 "r"(from), "n"(size_bytes)
                 : "memory");
}

template <unsigned size_bytes>
__SIMT_DEVICE void __simt_copy_piece(void *to, const void *from, unsigned source_bytes) {
    asm volatile(
        "cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(unsigned(__cvta_generic_to_shared(to))),
        "r"(from), "n"(size_bytes), "r"(source_bytes)
        : "memory");
}

template <unsigned piece_bytes>
__SIMT_DEVICE void __simt_copy_pieces(char *to, const char *from, size_t size_bytes, size_t rank,
                                      size_t count) {
    for (size_t at = rank * piece_bytes; at < size_bytes; at += count * piece_bytes)
        __simt_copy_piece<piece_bytes>(to + at, from + at);
}

// The part of a copy that falls to thread `rank` of `count`. As on a GPU, only aligned words on their way
// from global to shared memory are copied asynchronously. `alignment` is what is promised of all three
// arguments.
template <size_t alignment>
__SIMT_DEVICE void __simt_copy_share(void *destination, const void *source, size_t size_bytes, size_t rank,
                                     size_t count) {
    char *to = static_cast<char *>(destination);
    const char *from = static_cast<const char *>(source);
    bool is_async = __isShared(to) && __isGlobal(from);
    size_t low_bits = alignment >= 4 ? alignment : size_t(to) | size_t(from) | size_bytes;
    if (is_async && low_bits % 16 == 0) {
        __simt_copy_pieces<16>(to, from, size_bytes, rank, count);
    } else if (is_async && low_bits % 8 == 0) {
        __simt_copy_pieces<8>(to, from, size_bytes, rank, count);
    } else if (is_async && low_bits % 4 == 0) {
        __simt_copy_pieces<4>(to, from, size_bytes, rank, count);
    } else {
        constexpr size_t step = alignment < 16 ? alignment : 16;
        struct alignas(step) Piece {
            char bytes[step];
        };
        for (size_t i = rank; i < size_bytes / step; i += count)
            reinterpret_cast<Piece *>(to)[i] = reinterpret_cast<const Piece *>(from)[i];
    }
}

// The alignment that the type of a copy's size promises, as libcu++'s cuda::aligned_size_t does.
template <class Size, class = void> struct __simt_promised { static constexpr size_t alignment = 1; };
template <class Size> struct __simt_promised<Size, decltype(void(Size::align))> {
    static constexpr size_t alignment = Size::align;
};

__SIMT_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size_bytes) {
    size_bytes == 16  ? __simt_copy_piece<16>(to, from)
    : size_bytes == 8 ? __simt_copy_piece<8>(to, from)
                      : __simt_copy_piece<4>(to, from);
}
__SIMT_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size_bytes, size_t zero_bytes) {
    unsigned source_bytes = size_bytes - zero_bytes;
    size_bytes == 16  ? __simt_copy_piece<16>(to, from, source_bytes)
    : size_bytes == 8 ? __simt_copy_piece<8>(to, from, source_bytes)
                      : __simt_copy_piece<4>(to, from, source_bytes);
}
__SIMT_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

template <unsigned spared> __SIMT_DEVICE void __simt_wait_for_copies() {
    asm volatile("cp.async.wait_group %0;" ::"n"(spared) : "memory");
}
// The instruction takes a constant. As on a GPU, at most 8 groups stay in flight.
__SIMT_DEVICE void __pipeline_wait_prior(size_t spared) {
    switch (spared) {
    case 0: return __simt_wait_for_copies<0>();
    case 1: return __simt_wait_for_copies<1>();
    case 2: return __simt_wait_for_copies<2>();
    case 3: return __simt_wait_for_copies<3>();
    case 4: return __simt_wait_for_copies<4>();
    case 5: return __simt_wait_for_copies<5>();
    case 6: return __simt_wait_for_copies<6>();
    case 7: return __simt_wait_for_copies<7>();
    default: return __simt_wait_for_copies<8>();
    }
}

typedef unsigned long long __mbarrier_t;
// The barrier's current phase does not end before the thread's copies so far have arrived.
__SIMT_DEVICE void __pipeline_arrive_on(__mbarrier_t *barrier) {
    if (__isShared(barrier))
        asm volatile(
            "cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(unsigned(__cvta_generic_to_shared(barrier)))
            : "memory");
    else
        asm volatile("cp.async.wait_all;" ::: "memory");
}
