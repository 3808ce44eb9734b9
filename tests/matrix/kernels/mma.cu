// Each form of mma.sync, ldmatrix, stmatrix and movmatrix; see harness.cuh.
#include "harness.cuh"

// The operands are numbered D 0 to 3, A 4 to 11, B 12 to 15 and C 16 to 19, however many a form uses.
#define D1 "{%0}"
#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define A1 "{%4}"
#define A2 "{%4, %5}"
#define A4 "{%4, %5, %6, %7}"
#define A8 "{%4, %5, %6, %7, %8, %9, %10, %11}"
#define B1 "{%12}"
#define B2 "{%12, %13}"
#define B4 "{%12, %13, %14, %15}"
#define C2 "{%16, %17}"
#define C4 "{%16, %17, %18, %19}"
#define FOUR(kind, x, at) kind(x[at]), kind(x[at + 1]), kind(x[at + 2]), kind(x[at + 3])
#define MMA(form, a, b, c, result, source, x)                                        \
    asm volatile("mma.sync.aligned." form " " D##c ", " A##a ", " B##b ", " C##c ";" \
                 : FOUR(result, x, 0)                                                \
                 : FOUR(source, x, 4), FOUR(source, x, 8), FOUR(source, x, 12), FOUR(source, x, 16))

#define PRODUCT(name, form, a_format, b_format, c_format, a, b, c)                                      \
    FORM(name) {                                                                                        \
        unsigned *x = lane_words(out);                                                                  \
        for (int i = 4; i < 20; i++)                                                                    \
            x[i] = random_word(i < 12 ? a_format : i < 16 ? b_format : c_format, threadIdx.x * 20 + i); \
        MMA(form, a, b, c, "+r", "r", x);                                                               \
    }

// Hardware keeps the payloads of NaNs, so all become one number here.
#define DOUBLES(name, form, a, b, c)                                                \
    FORM(name) {                                                                    \
        double *x = (double *)lane_words(out);                                      \
        for (int i = 4; i < 20; i++)                                                \
            x[i] = __hiloint2double(random_word(F64, threadIdx.x * 20 + i),         \
                                    random_word(INT, threadIdx.x * 20 + i + 1000)); \
        MMA(form, a, b, c, "+d", "d", x);                                           \
        for (int i = 0; i < 4; i++)                                                 \
            x[i] = x[i] == x[i] ? x[i] : 1;                                         \
    }

// clang-format off
PRODUCT(f16_k8, "m16n8k8.row.col.f16.f16.f16.f16", F16, F16, F16, 2, 1, 2)
PRODUCT(f32_f16_k8, "m16n8k8.row.col.f32.f16.f16.f32", F16, F16, F32, 2, 1, 4)
PRODUCT(bf16_k8, "m16n8k8.row.col.f32.bf16.bf16.f32", BF16, BF16, F32, 2, 1, 4)
PRODUCT(tf32_k4, "m16n8k4.row.col.f32.tf32.tf32.f32", F32, F32, F32, 2, 1, 4)
PRODUCT(f16_k16, "m16n8k16.row.col.f16.f16.f16.f16", F16, F16, F16, 4, 2, 2)
PRODUCT(f32_f16_k16, "m16n8k16.row.col.f32.f16.f16.f32", F16, F16, F32, 4, 2, 4)
PRODUCT(bf16_k16, "m16n8k16.row.col.f32.bf16.bf16.f32", BF16, BF16, F32, 4, 2, 4)
PRODUCT(tf32_k8, "m16n8k8.row.col.f32.tf32.tf32.f32", F32, F32, F32, 4, 2, 4)
PRODUCT(e4m3_e4m3, "m16n8k32.row.col.f32.e4m3.e4m3.f32", E4M3, E4M3, F32, 4, 2, 4)
PRODUCT(e4m3_e5m2, "m16n8k32.row.col.f32.e4m3.e5m2.f32", E4M3, E5M2, F32, 4, 2, 4)
PRODUCT(e5m2_e5m2, "m16n8k32.row.col.f32.e5m2.e5m2.f32", E5M2, E5M2, F32, 4, 2, 4)
PRODUCT(e5m2_e4m3_k16, "m16n8k16.row.col.f32.e5m2.e4m3.f32", E5M2, E4M3, F32, 2, 1, 4)
PRODUCT(f16_e4m3, "m16n8k32.row.col.f16.e4m3.e4m3.f16", E4M3, E4M3, F16, 4, 2, 2)
PRODUCT(f16_e5m2_k16, "m16n8k16.row.col.f16.e5m2.e5m2.f16", E5M2, E5M2, F16, 2, 1, 2)
PRODUCT(s8_m8, "m8n8k16.row.col.s32.s8.s8.s32", INT, INT, INT, 1, 1, 2)
PRODUCT(u8_s8_k16, "m16n8k16.row.col.s32.u8.s8.s32", INT, INT, INT, 2, 1, 4)
PRODUCT(s8_u8_k32, "m16n8k32.row.col.s32.s8.u8.s32", INT, INT, INT, 4, 2, 4)
PRODUCT(s8_saturated, "m16n8k32.row.col.satfinite.s32.s8.s8.s32", INT, INT, INT, 4, 2, 4)
PRODUCT(s4_m8, "m8n8k32.row.col.s32.s4.s4.s32", INT, INT, INT, 1, 1, 2)
PRODUCT(u4_k32, "m16n8k32.row.col.s32.u4.u4.s32", INT, INT, INT, 2, 1, 4)
PRODUCT(u4_s4_k64, "m16n8k64.row.col.s32.u4.s4.s32", INT, INT, INT, 4, 2, 4)
PRODUCT(b1_xor_m8, "m8n8k128.row.col.s32.b1.b1.s32.xor.popc", INT, INT, INT, 1, 1, 2)
PRODUCT(b1_and_k256, "m16n8k256.row.col.s32.b1.b1.s32.and.popc", INT, INT, INT, 4, 2, 4)
DOUBLES(f64_m8, "m8n8k4.row.col.f64.f64.f64.f64", 1, 1, 2)
DOUBLES(f64_down, "m8n8k4.row.col.rm.f64.f64.f64.f64", 1, 1, 2)
DOUBLES(f64_k4, "m16n8k4.row.col.f64.f64.f64.f64", 2, 1, 4)
DOUBLES(f64_k8, "m16n8k8.row.col.rz.f64.f64.f64.f64", 4, 2, 4)
DOUBLES(f64_k16, "m16n8k16.row.col.f64.f64.f64.f64", 8, 4, 4)
// clang-format on

// Lanes name rows out of order. The rows are written out too, to show what a store did.
#define MOVE(name, text)                                                        \
    FORM(name) {                                                                \
        __shared__ __align__(16) unsigned rows[32][4];                          \
        unsigned *x = lane_words(out), *row = rows[(threadIdx.x * 5 + 3) % 32]; \
        for (int i = 0; i < 4; i++) {                                           \
            x[i] = scrambled(threadIdx.x * 8 + i + 1);                          \
            rows[threadIdx.x][i] = scrambled(threadIdx.x * 8 + i + 5);          \
        }                                                                       \
        __syncwarp();                                                           \
        asm volatile(text ";"                                                   \
                     : FOUR("+r", x, 0)                                         \
                     : "r"((unsigned)__cvta_generic_to_shared(row)), "l"(row)   \
                     : "memory");                                               \
        __syncwarp();                                                           \
        for (int i = 0; i < 4; i++)                                             \
            x[4 + i] = rows[threadIdx.x][i];                                    \
    }

// clang-format off
MOVE(load_1, "ldmatrix.sync.aligned.m8n8.x1.shared.b16 " D1 ", [%4]")
MOVE(load_2_transposed, "ldmatrix.sync.aligned.x2.trans.m8n8.shared.b16 " D2 ", [%4]")
MOVE(load_2_generic, "ldmatrix.sync.aligned.m8n8.x2.b16 " D2 ", [%5]")
MOVE(load_4, "ldmatrix.sync.aligned.m8n8.x4.shared::cta.b16 " D4 ", [%4]")
MOVE(load_4_transposed, "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 " D4 ", [%4]")
MOVE(store_1_transposed, "stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%4], " D1)
MOVE(store_2, "stmatrix.sync.aligned.m8n8.x2.shared.b16 [%4], " D2)
MOVE(store_4_generic, "stmatrix.sync.aligned.m8n8.x4.b16 [%5], " D4)
MOVE(store_4_transposed, "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%4], " D4)
MOVE(transpose, "movmatrix.sync.aligned.m8n8.trans.b16 %0, %1")
// clang-format on
