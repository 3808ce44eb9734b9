// Floats of eight bits.
#include <cuda_fp8.h>

#include "digest.cuh"

#define OTHERS                                                        \
    const __half a = as<__half>(real_operand(0, 5, 10));              \
    const __nv_bfloat16 b = as<__nv_bfloat16>(real_operand(0, 8, 7)); \
    const __half2 a2(a, as<__half>(u));                               \
    const __nv_bfloat162 b2(b, as<__nv_bfloat16>(u));                 \
    const float2 x2 = {x, y};                                         \
    const double2 dx2 = {dx, dy}

KERNEL(functions) {
    INTEGERS;
    FLOATS;
    DOUBLES;
    OTHERS;
    SAME(0x50bffd45, __nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E4M3));
    SAME(0x050a4216, __nv_cvt_double_to_fp8(dx, __NV_NOSAT, __NV_E4M3));
    SAME(0xcd2b3693, __nv_cvt_halfraw_to_fp8(a, __NV_NOSAT, __NV_E4M3));
    SAME(0x58b2d6f1, __nv_cvt_bfloat16raw_to_fp8(b, __NV_NOSAT, __NV_E4M3));
    SAME(0xf9625233, __nv_cvt_float2_to_fp8x2(x2, __NV_NOSAT, __NV_E4M3));
    SAME(0x1d5f2a9a, __nv_cvt_double2_to_fp8x2(dx2, __NV_NOSAT, __NV_E4M3));
    SAME(0xc43a04f2, __nv_cvt_halfraw2_to_fp8x2(a2, __NV_NOSAT, __NV_E4M3));
    SAME(0xdabf9c09, __nv_cvt_bfloat16raw2_to_fp8x2(b2, __NV_NOSAT, __NV_E4M3));
    SAME(0xdc14e83c, __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E4M3));
    SAME(0xe2a2f17a, __nv_cvt_double_to_fp8(dx, __NV_SATFINITE, __NV_E4M3));
    SAME(0x64bd5f1a, __nv_cvt_halfraw_to_fp8(a, __NV_SATFINITE, __NV_E4M3));
    SAME(0xc370a9cf, __nv_cvt_bfloat16raw_to_fp8(b, __NV_SATFINITE, __NV_E4M3));
    SAME(0x73618111, __nv_cvt_float2_to_fp8x2(x2, __NV_SATFINITE, __NV_E4M3));
    SAME(0xed1da4e6, __nv_cvt_double2_to_fp8x2(dx2, __NV_SATFINITE, __NV_E4M3));
    SAME(0x2a70bcd6, __nv_cvt_halfraw2_to_fp8x2(a2, __NV_SATFINITE, __NV_E4M3));
    SAME(0x6f8db61e, __nv_cvt_bfloat16raw2_to_fp8x2(b2, __NV_SATFINITE, __NV_E4M3));
    SAME(0x13757183, __nv_cvt_fp8_to_halfraw(thread(), __NV_E4M3).x);
    SAME(0xe10a04ab, __nv_cvt_fp8x2_to_halfraw2(u, __NV_E4M3));
    SAME(0x76e1687d, __nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E5M2));
    SAME(0x9760480b, __nv_cvt_double_to_fp8(dx, __NV_NOSAT, __NV_E5M2));
    SAME(0x50c34718, __nv_cvt_halfraw_to_fp8(a, __NV_NOSAT, __NV_E5M2));
    SAME(0x0cc15c2d, __nv_cvt_bfloat16raw_to_fp8(b, __NV_NOSAT, __NV_E5M2));
    SAME(0x593217d9, __nv_cvt_float2_to_fp8x2(x2, __NV_NOSAT, __NV_E5M2));
    SAME(0x458c8f62, __nv_cvt_double2_to_fp8x2(dx2, __NV_NOSAT, __NV_E5M2));
    SAME(0x52b2faff, __nv_cvt_halfraw2_to_fp8x2(a2, __NV_NOSAT, __NV_E5M2));
    SAME(0xc08c4e29, __nv_cvt_bfloat16raw2_to_fp8x2(b2, __NV_NOSAT, __NV_E5M2));
    SAME(0xb55aa698, __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E5M2));
    SAME(0xe3250f6c, __nv_cvt_double_to_fp8(dx, __NV_SATFINITE, __NV_E5M2));
    SAME(0xa1b90dba, __nv_cvt_halfraw_to_fp8(a, __NV_SATFINITE, __NV_E5M2));
    SAME(0x31e11396, __nv_cvt_bfloat16raw_to_fp8(b, __NV_SATFINITE, __NV_E5M2));
    SAME(0xc129cb4d, __nv_cvt_float2_to_fp8x2(x2, __NV_SATFINITE, __NV_E5M2));
    SAME(0x753ca1aa, __nv_cvt_double2_to_fp8x2(dx2, __NV_SATFINITE, __NV_E5M2));
    SAME(0x27b44fb8, __nv_cvt_halfraw2_to_fp8x2(a2, __NV_SATFINITE, __NV_E5M2));
    SAME(0x8d3c9937, __nv_cvt_bfloat16raw2_to_fp8x2(b2, __NV_SATFINITE, __NV_E5M2));
    SAME(0xb7c0b8f9, __nv_cvt_fp8_to_halfraw(thread(), __NV_E5M2).x);
    SAME(0x7b1c909c, __nv_cvt_fp8x2_to_halfraw2(u, __NV_E5M2));
}

KERNEL(classes) {
    INTEGERS;
    FLOATS;
    DOUBLES;
    OTHERS;
    SAME(0xdc14e83c, __nv_fp8_e4m3(x).__x);
    SAME(0xe2a2f17a, __nv_fp8_e4m3(dx).__x);
    SAME(0x64bd5f1a, __nv_fp8_e4m3(a).__x);
    SAME(0xc370a9cf, __nv_fp8_e4m3(b).__x);
    SAME(0xdfbc0238, __nv_fp8_e4m3(short(i)).__x);
    SAME(0x43b32e7b, __nv_fp8_e4m3((unsigned short)u).__x);
    SAME(0xe5ffab29, __nv_fp8_e4m3(i).__x);
    SAME(0xf81244da, __nv_fp8_e4m3(u).__x);
    SAME(0x51793b25, __nv_fp8_e4m3(long(l)).__x);
    SAME(0xae9df6ad, __nv_fp8_e4m3((unsigned long)ul).__x);
    SAME(0x51793b25, __nv_fp8_e4m3(l).__x);
    SAME(0xae9df6ad, __nv_fp8_e4m3(ul).__x);
    SAME(0x669ad0f9, (float)as<__nv_fp8_e4m3>(thread()));
    SAME(0x801e67a6, (double)as<__nv_fp8_e4m3>(thread()));
    SAME(0x86094c1a, (bool)as<__nv_fp8_e4m3>(thread()));
    SAME(0xd105794d, (char)as<__nv_fp8_e4m3>(thread()));
    SAME(0xd105794d, (signed char)as<__nv_fp8_e4m3>(thread()));
    SAME(0x04eccfe5, (unsigned char)as<__nv_fp8_e4m3>(thread()));
    SAME(0x8aa4684f, (short)as<__nv_fp8_e4m3>(thread()));
    SAME(0xbd6ad7bd, (unsigned short)as<__nv_fp8_e4m3>(thread()));
    SAME(0xf3793212, (int)as<__nv_fp8_e4m3>(thread()));
    SAME(0xbd6ad7bd, (unsigned)as<__nv_fp8_e4m3>(thread()));
    SAME(0x05ef4d53, (long)as<__nv_fp8_e4m3>(thread()));
    SAME(0xb68495bc, (unsigned long)as<__nv_fp8_e4m3>(thread()));
    SAME(0x05ef4d53, (long long)as<__nv_fp8_e4m3>(thread()));
    SAME(0xb68495bc, (unsigned long long)as<__nv_fp8_e4m3>(thread()));
    SAME(0x669ad0f9, float((__half)as<__nv_fp8_e4m3>(thread())));
    SAME(0x669ad0f9, float((__nv_bfloat16)as<__nv_fp8_e4m3>(thread())));
    SAME(0x73618111, __nv_fp8x2_e4m3(x2).__x);
    SAME(0xed1da4e6, __nv_fp8x2_e4m3(dx2).__x);
    SAME(0x2a70bcd6, __nv_fp8x2_e4m3(a2).__x);
    SAME(0x6f8db61e, __nv_fp8x2_e4m3(b2).__x);
    SAME(0x120f44a3, (float2)as<__nv_fp8x2_e4m3>(u));
    SAME(0x120f44a3, __half22float2((__half2)as<__nv_fp8x2_e4m3>(u)));
    SAME(0xf9ddcbf4, __nv_fp8x4_e4m3(make_float4(x, y, z, 1)).__x);
    SAME(0x6fb4bf53, __nv_fp8x4_e4m3(double4{dx, dy, dz, 1}).__x);
    SAME(0x8f95939a, __nv_fp8x4_e4m3(a2, __lowhigh2highlow(a2)).__x);
    SAME(0x79d1260e, __nv_fp8x4_e4m3(b2, __lowhigh2highlow(b2)).__x);
    SAME(0xdebb5db3, (float4)as<__nv_fp8x4_e4m3>(u));
    SAME(0x2c0e1e2d, alignof(__nv_fp8x2_e4m3) + 8 * alignof(__nv_fp8x4_e4m3));
    SAME(0xb55aa698, __nv_fp8_e5m2(x).__x);
    SAME(0xe3250f6c, __nv_fp8_e5m2(dx).__x);
    SAME(0xa1b90dba, __nv_fp8_e5m2(a).__x);
    SAME(0x31e11396, __nv_fp8_e5m2(b).__x);
    SAME(0x0a282938, __nv_fp8_e5m2(short(i)).__x);
    SAME(0x725946bf, __nv_fp8_e5m2((unsigned short)u).__x);
    SAME(0x88a86a70, __nv_fp8_e5m2(i).__x);
    SAME(0x1caa5b9d, __nv_fp8_e5m2(u).__x);
    SAME(0xacd828e2, __nv_fp8_e5m2(long(l)).__x);
    SAME(0x0fdd0f45, __nv_fp8_e5m2((unsigned long)ul).__x);
    SAME(0xacd828e2, __nv_fp8_e5m2(l).__x);
    SAME(0x0fdd0f45, __nv_fp8_e5m2(ul).__x);
    SAME(0x8fe0e552, (float)as<__nv_fp8_e5m2>(thread()));
    SAME(0x7a1db07f, (double)as<__nv_fp8_e5m2>(thread()));
    SAME(0x86094c1a, (bool)as<__nv_fp8_e5m2>(thread()));
    SAME(0xcce16d42, (char)as<__nv_fp8_e5m2>(thread()));
    SAME(0xcce16d42, (signed char)as<__nv_fp8_e5m2>(thread()));
    SAME(0xaeda5d0e, (unsigned char)as<__nv_fp8_e5m2>(thread()));
    SAME(0xab5ca1a4, (short)as<__nv_fp8_e5m2>(thread()));
    SAME(0x200b3890, (unsigned short)as<__nv_fp8_e5m2>(thread()));
    SAME(0x89358b89, (int)as<__nv_fp8_e5m2>(thread()));
    SAME(0xcd6e1637, (unsigned)as<__nv_fp8_e5m2>(thread()));
    SAME(0x5916ab9c, (long)as<__nv_fp8_e5m2>(thread()));
    SAME(0x59f8a3d6, (unsigned long)as<__nv_fp8_e5m2>(thread()));
    SAME(0x5916ab9c, (long long)as<__nv_fp8_e5m2>(thread()));
    SAME(0x59f8a3d6, (unsigned long long)as<__nv_fp8_e5m2>(thread()));
    SAME(0x8fe0e552, float((__half)as<__nv_fp8_e5m2>(thread())));
    SAME(0x8fe0e552, float((__nv_bfloat16)as<__nv_fp8_e5m2>(thread())));
    SAME(0xc129cb4d, __nv_fp8x2_e5m2(x2).__x);
    SAME(0x753ca1aa, __nv_fp8x2_e5m2(dx2).__x);
    SAME(0x27b44fb8, __nv_fp8x2_e5m2(a2).__x);
    SAME(0x8d3c9937, __nv_fp8x2_e5m2(b2).__x);
    SAME(0xc5126980, (float2)as<__nv_fp8x2_e5m2>(u));
    SAME(0xc5126980, __half22float2((__half2)as<__nv_fp8x2_e5m2>(u)));
    SAME(0xed2a0867, __nv_fp8x4_e5m2(make_float4(x, y, z, 1)).__x);
    SAME(0x8e24dbdd, __nv_fp8x4_e5m2(double4{dx, dy, dz, 1}).__x);
    SAME(0xce4d810d, __nv_fp8x4_e5m2(a2, __lowhigh2highlow(a2)).__x);
    SAME(0xaca9b1d3, __nv_fp8x4_e5m2(b2, __lowhigh2highlow(b2)).__x);
    SAME(0x1a439159, (float4)as<__nv_fp8x4_e5m2>(u));
    SAME(0x2c0e1e2d, alignof(__nv_fp8x2_e5m2) + 8 * alignof(__nv_fp8x4_e5m2));
}

KERNEL(scales) {
    INTEGERS;
    FLOATS;
    DOUBLES;
    OTHERS;
    SAME(0xc7ac9cf2, __nv_cvt_float_to_e8m0(x, __NV_NOSAT, cudaRoundZero));
    SAME(0x2af70d03, __nv_cvt_double_to_e8m0(dx, __NV_NOSAT, cudaRoundZero));
    SAME(0x05b88b45, __nv_cvt_bfloat16raw_to_e8m0(b, __NV_NOSAT, cudaRoundZero));
    SAME(0xec1fe2b9, __nv_cvt_float2_to_e8m0x2(x2, __NV_NOSAT, cudaRoundZero));
    SAME(0x4b211cd4, __nv_cvt_double2_to_e8m0x2(dx2, __NV_NOSAT, cudaRoundZero));
    SAME(0x360bbe50, __nv_cvt_bfloat162raw_to_e8m0x2(b2, __NV_NOSAT, cudaRoundZero));
    SAME(0x2a5c7434, __nv_cvt_float_to_e8m0(x, __NV_SATFINITE, cudaRoundZero));
    SAME(0x8da6e445, __nv_cvt_double_to_e8m0(dx, __NV_SATFINITE, cudaRoundZero));
    SAME(0x68686287, __nv_cvt_bfloat16raw_to_e8m0(b, __NV_SATFINITE, cudaRoundZero));
    SAME(0x542116f9, __nv_cvt_float2_to_e8m0x2(x2, __NV_SATFINITE, cudaRoundZero));
    SAME(0x1046173b, __nv_cvt_double2_to_e8m0x2(dx2, __NV_SATFINITE, cudaRoundZero));
    SAME(0xb8bef2ea, __nv_cvt_bfloat162raw_to_e8m0x2(b2, __NV_SATFINITE, cudaRoundZero));
    SAME(0x47d02f12, __nv_cvt_float_to_e8m0(x, __NV_NOSAT, cudaRoundPosInf));
    SAME(0x879b0867, __nv_cvt_double_to_e8m0(dx, __NV_NOSAT, cudaRoundPosInf));
    SAME(0xb611f13c, __nv_cvt_bfloat16raw_to_e8m0(b, __NV_NOSAT, cudaRoundPosInf));
    SAME(0x41ad69ae, __nv_cvt_float2_to_e8m0x2(x2, __NV_NOSAT, cudaRoundPosInf));
    SAME(0x4d7209d5, __nv_cvt_double2_to_e8m0x2(dx2, __NV_NOSAT, cudaRoundPosInf));
    SAME(0xdde5f1c4, __nv_cvt_bfloat162raw_to_e8m0x2(b2, __NV_NOSAT, cudaRoundPosInf));
    SAME(0x90cc554e, __nv_cvt_float_to_e8m0(x, __NV_SATFINITE, cudaRoundPosInf));
    SAME(0x079581bd, __nv_cvt_double_to_e8m0(dx, __NV_SATFINITE, cudaRoundPosInf));
    SAME(0x3de85afc, __nv_cvt_bfloat16raw_to_e8m0(b, __NV_SATFINITE, cudaRoundPosInf));
    SAME(0xd71fc7be, __nv_cvt_float2_to_e8m0x2(x2, __NV_SATFINITE, cudaRoundPosInf));
    SAME(0x2fc9b956, __nv_cvt_double2_to_e8m0x2(dx2, __NV_SATFINITE, cudaRoundPosInf));
    SAME(0x4877abb9, __nv_cvt_bfloat162raw_to_e8m0x2(b2, __NV_SATFINITE, cudaRoundPosInf));
    SAME(0xa5db443c, __nv_cvt_e8m0_to_bf16raw(thread()).x);
    SAME(0x9de6969e, __nv_cvt_e8m0x2_to_bf162raw(u));
    SAME(0x90cc554e, __nv_fp8_e8m0(x).__x);
    SAME(0x079581bd, __nv_fp8_e8m0(dx).__x);
    SAME(0x6d15c4eb, __nv_fp8_e8m0(a).__x);
    SAME(0x3de85afc, __nv_fp8_e8m0(b).__x);
    SAME(0xe36240fe, __nv_fp8_e8m0(short(i)).__x);
    SAME(0x5ac89645, __nv_fp8_e8m0((unsigned short)u).__x);
    SAME(0xb8e4617a, __nv_fp8_e8m0(i).__x);
    SAME(0xe524f206, __nv_fp8_e8m0(u).__x);
    SAME(0x08f5ce09, __nv_fp8_e8m0(long(l)).__x);
    SAME(0x125e30e5, __nv_fp8_e8m0((unsigned long)ul).__x);
    SAME(0x08f5ce09, __nv_fp8_e8m0(l).__x);
    SAME(0x125e30e5, __nv_fp8_e8m0(ul).__x);
    SAME(0x92de1117, (float)as<__nv_fp8_e8m0>(thread()));
    SAME(0x0cee51a0, (double)as<__nv_fp8_e8m0>(thread()));
    SAME(0x7e0b0343, (bool)as<__nv_fp8_e8m0>(thread()));
    SAME(0x60f125cc, (char)as<__nv_fp8_e8m0>(thread()));
    SAME(0x60f125cc, (signed char)as<__nv_fp8_e8m0>(thread()));
    SAME(0x3205d1b1, (unsigned char)as<__nv_fp8_e8m0>(thread()));
    SAME(0xab2d52a3, (short)as<__nv_fp8_e8m0>(thread()));
    SAME(0xbae9e715, (unsigned short)as<__nv_fp8_e8m0>(thread()));
    SAME(0x0bc13da0, (int)as<__nv_fp8_e8m0>(thread()));
    SAME(0xc691e4bd, (unsigned)as<__nv_fp8_e8m0>(thread()));
    SAME(0xf96cb871, (long)as<__nv_fp8_e8m0>(thread()));
    SAME(0xf092f6f5, (unsigned long)as<__nv_fp8_e8m0>(thread()));
    SAME(0xf96cb871, (long long)as<__nv_fp8_e8m0>(thread()));
    SAME(0xf092f6f5, (unsigned long long)as<__nv_fp8_e8m0>(thread()));
    SAME(0x01dcb0be, float((__half)as<__nv_fp8_e8m0>(thread())));
    SAME(0x92de1117, float((__nv_bfloat16)as<__nv_fp8_e8m0>(thread())));
    SAME(0xd71fc7be, __nv_fp8x2_e8m0(x2).__x);
    SAME(0x2fc9b956, __nv_fp8x2_e8m0(dx2).__x);
    SAME(0x3d1aa31b, __nv_fp8x2_e8m0(a2).__x);
    SAME(0x4877abb9, __nv_fp8x2_e8m0(b2).__x);
    SAME(0x957fac5e, (float2)as<__nv_fp8x2_e8m0>(u));
    SAME(0x957fac5e, __bfloat1622float2((__nv_bfloat162)as<__nv_fp8x2_e8m0>(u)));
    SAME(0x0043f135, __nv_fp8x4_e8m0(make_float4(x, y, z, 1)).__x);
    SAME(0x362ee844, __nv_fp8x4_e8m0(double4{dx, dy, dz, 1}).__x);
    SAME(0x79978cba, __nv_fp8x4_e8m0(a2, __lowhigh2highlow(a2)).__x);
    SAME(0x27db6247, __nv_fp8x4_e8m0(b2, __lowhigh2highlow(b2)).__x);
    SAME(0xec5b909e, (float4)as<__nv_fp8x4_e8m0>(u));
    SAME(0x2c0e1e2d, alignof(__nv_fp8x2_e8m0) + 8 * alignof(__nv_fp8x4_e8m0));
}

int main() {
    return run(functions) | run(classes) | run(scales);
}
