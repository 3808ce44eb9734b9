// What comes before every OpenCL source: above all, it spells out the legal calls that crash llvm-spirv.
#pragma clang system_header

// clang's header defines these whatever the target has. An extension whose macro stays defined works.
#undef cl_khr_kernel_clock
#undef __opencl_c_kernel_clock_scope_device
#undef __opencl_c_kernel_clock_scope_sub_group
#undef __opencl_c_kernel_clock_scope_work_group
#undef __opencl_c_device_enqueue
#undef __opencl_c_pipes
#undef __opencl_c_ext_image_raw10_raw12
#undef __opencl_c_ext_image_unorm_int_2_101010
#undef __opencl_c_ext_image_unsigned_10x6_12x4_14x2
#undef __opencl_c_ext_fp16_global_atomic_add
#undef __opencl_c_ext_fp16_global_atomic_load_store
#undef __opencl_c_ext_fp16_global_atomic_min_max
#undef __opencl_c_ext_fp16_local_atomic_add
#undef __opencl_c_ext_fp16_local_atomic_load_store
#undef __opencl_c_ext_fp16_local_atomic_min_max

// LLVM 15 has no translation of the packed dot products.
#ifdef cl_khr_integer_dot_product
#define dot_4x8packed_uu_uint(a, b) dot(as_uchar4((uint)(a)), as_uchar4((uint)(b)))
#define dot_acc_sat_4x8packed_uu_uint(a, b, c) \
    dot_acc_sat(as_uchar4((uint)(a)), as_uchar4((uint)(b)), (uint)(c))
#define dot_4x8packed_ss_int(a, b) dot(as_char4((uint)(a)), as_char4((uint)(b)))
#define dot_acc_sat_4x8packed_ss_int(a, b, c) dot_acc_sat(as_char4((uint)(a)), as_char4((uint)(b)), (int)(c))
#define dot_4x8packed_us_int(a, b) dot(as_uchar4((uint)(a)), as_char4((uint)(b)))
#define dot_acc_sat_4x8packed_us_int(a, b, c) dot_acc_sat(as_uchar4((uint)(a)), as_char4((uint)(b)), (int)(c))
#define dot_4x8packed_su_int(a, b) dot(as_char4((uint)(a)), as_uchar4((uint)(b)))
#define dot_acc_sat_4x8packed_su_int(a, b, c) dot_acc_sat(as_char4((uint)(a)), as_uchar4((uint)(b)), (int)(c))
#endif

// A narrow conversion that names its rounding saturates, as these do on GPUs where a plain cast wraps.
// They take arguments so that a kernel can still paste a suffix to their names.
#define convert_char(...) convert_char_rtz(__VA_ARGS__)
#define convert_char2(...) convert_char2_rtz(__VA_ARGS__)
#define convert_char3(...) convert_char3_rtz(__VA_ARGS__)
#define convert_char4(...) convert_char4_rtz(__VA_ARGS__)
#define convert_char8(...) convert_char8_rtz(__VA_ARGS__)
#define convert_char16(...) convert_char16_rtz(__VA_ARGS__)
#define convert_uchar(...) convert_uchar_rtz(__VA_ARGS__)
#define convert_uchar2(...) convert_uchar2_rtz(__VA_ARGS__)
#define convert_uchar3(...) convert_uchar3_rtz(__VA_ARGS__)
#define convert_uchar4(...) convert_uchar4_rtz(__VA_ARGS__)
#define convert_uchar8(...) convert_uchar8_rtz(__VA_ARGS__)
#define convert_uchar16(...) convert_uchar16_rtz(__VA_ARGS__)
#define convert_short(...) convert_short_rtz(__VA_ARGS__)
#define convert_short2(...) convert_short2_rtz(__VA_ARGS__)
#define convert_short3(...) convert_short3_rtz(__VA_ARGS__)
#define convert_short4(...) convert_short4_rtz(__VA_ARGS__)
#define convert_short8(...) convert_short8_rtz(__VA_ARGS__)
#define convert_short16(...) convert_short16_rtz(__VA_ARGS__)
#define convert_ushort(...) convert_ushort_rtz(__VA_ARGS__)
#define convert_ushort2(...) convert_ushort2_rtz(__VA_ARGS__)
#define convert_ushort3(...) convert_ushort3_rtz(__VA_ARGS__)
#define convert_ushort4(...) convert_ushort4_rtz(__VA_ARGS__)
#define convert_ushort8(...) convert_ushort8_rtz(__VA_ARGS__)
#define convert_ushort16(...) convert_ushort16_rtz(__VA_ARGS__)

#ifdef __cplusplus
// llvm-spirv 19 stumbles over printf's mangled name.
__attribute__((format(printf, 1, 2))) int __simt_printf(__constant const char *, ...) __asm__("printf");
#define printf(...) __simt_printf(__VA_ARGS__)
#else
// In C++ these names may be a class's own.
#define __SIMT_CONSTANT_OR(value, strongest) \
    __builtin_choose_expr(__builtin_constant_p(value), (value), (strongest))
#define __SIMT_EVALUATE(value) __builtin_choose_expr(__builtin_constant_p(value), (void)0, (void)(value))

// Flags that are not a constant count as all of them.
#define __SIMT_FENCE(function, flags, ...) \
    (__SIMT_EVALUATE(flags),               \
     function(__SIMT_CONSTANT_OR(flags, CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE), ##__VA_ARGS__))

#define barrier(...) __SIMT_FENCE(barrier, __VA_ARGS__)
#define mem_fence(...) __SIMT_FENCE(mem_fence, __VA_ARGS__)
#define read_mem_fence(...) __SIMT_FENCE(read_mem_fence, __VA_ARGS__)
#define write_mem_fence(...) __SIMT_FENCE(write_mem_fence, __VA_ARGS__)

// Older kernels may have functions of their own by these names.
#if __OPENCL_C_VERSION__ >= 200
// An order or a scope that is not a constant counts as the strongest.
#define __SIMT_SCOPE(scope) __SIMT_CONSTANT_OR(scope, memory_scope_device)
#define __SIMT_BARRIER(function, flags, scope, ...) \
    (__SIMT_EVALUATE(scope), __SIMT_FENCE(function, flags, __SIMT_SCOPE(scope)))

#define work_group_barrier(...) __SIMT_BARRIER(work_group_barrier, __VA_ARGS__, memory_scope_work_group)
#define sub_group_barrier(...) __SIMT_BARRIER(sub_group_barrier, __VA_ARGS__, memory_scope_sub_group)
#define atomic_work_item_fence(flags, order, scope)                                               \
    (__SIMT_EVALUATE(order), __SIMT_EVALUATE(scope),                                              \
     __SIMT_FENCE(atomic_work_item_fence, flags, __SIMT_CONSTANT_OR(order, memory_order_acq_rel), \
                  __SIMT_SCOPE(scope)))

// Floating-point values are exchanged as their bits.
// clang-format off
#define __SIMT_EXCHANGE_AS(Real, Bits, function, object, expected, desired, ...) \
    function((volatile atomic_##Bits *)(object), (Bits *)(expected), as_##Bits((Real)(desired)), ##__VA_ARGS__)
#define __SIMT_EXCHANGE(function, object, expected, ...) \
    _Generic(+*(expected), \
        float: __SIMT_EXCHANGE_AS(float, uint, function, object, expected, __VA_ARGS__), \
        double: __SIMT_EXCHANGE_AS(double, ulong, function, object, expected, __VA_ARGS__), \
        default: function(object, expected, __VA_ARGS__))
// clang-format on

#define atomic_compare_exchange_strong(...) __SIMT_EXCHANGE(atomic_compare_exchange_strong, __VA_ARGS__)
#define atomic_compare_exchange_weak(...) __SIMT_EXCHANGE(atomic_compare_exchange_weak, __VA_ARGS__)
#define atomic_compare_exchange_strong_explicit(...) \
    __SIMT_EXCHANGE(atomic_compare_exchange_strong_explicit, __VA_ARGS__)
#define atomic_compare_exchange_weak_explicit(...) \
    __SIMT_EXCHANGE(atomic_compare_exchange_weak_explicit, __VA_ARGS__)
#endif
#endif
