// cuRAND's sequences.
#include <curand_kernel.h>

#include "digest.cuh"

#define TOLERANCE 2e-5

KERNEL(xorwow) {
    INTEGERS;
    curandState state;
    curand_init(ul, thread(), u % 7, &state);
    SAME(0x0293d662, sizeof state);
    SAME(0xd386e8d8, curand(&state));
    SAME(0x3e1506be, curand_uniform(&state));
    SAME(0xd0ad448f, curand_uniform_double(&state));
    SAME(0xc7154ef6, (skipahead(Bits(w % 1000), &state), curand(&state)));
    SAME(0x0e265d94, (skipahead_sequence(Bits(w % 4), &state), curand(&state)));
    NEAR(0.59545487, curand_normal(&state));
    NEAR(-1.711224, curand_normal(&state));
    NEAR(-0.83295041, curand_normal(&state));
    NEAR(2.2672977, curand_log_normal(&state, 1, 0.5f));
    NEAR(2.6965706, curand_normal2(&state).y);
    NEAR(5.8067999, curand_log_normal2(&state, 1, 0.5f).x);
    NEAR(-0.46129601, curand_normal_double(&state));
    NEAR(0.28862813, curand_normal_double(&state));
    NEAR(1.3724207, curand_normal_double(&state));
    NEAR(1.6339427, curand_log_normal_double(&state, 1, 0.5));
    NEAR(-1.3239046, curand_normal2_double(&state).y);
    NEAR(4.5562082, curand_log_normal2_double(&state, 1, 0.5).x);
    SAME(0xc391c970, curand(&state));
    SAME(0xd1987a21,
         (curand_init(ul, thread() < 32 ? vl : 0, thread() < 32 ? ul : 0, &state), curand(&state)));
    NEAR(2.1302454, (curand_log_normal(&state, 1, 0.25f), curand_log_normal(&state, 3, 1)));
    NEAR(3.0452235, (curand_log_normal_double(&state, 1, 0.25), curand_log_normal_double(&state, 3, 1)));
}

KERNEL(philox) {
    INTEGERS;
    curandStatePhilox4_32_10_t state;
    curand_init(ul, thread(), u % 7, &state);
    SAME(0x371dc503, sizeof state);
    SAME(0xe6ad2463, curand(&state));
    SAME(0xbd01546c, curand_uniform(&state));
    SAME(0x7b2b5642, curand_uniform_double(&state));
    SAME(0x28bde205, (skipahead(Bits(w % 1000), &state), curand(&state)));
    SAME(0x462455f7, (skipahead_sequence(Bits(w % 4), &state), curand(&state)));
    SAME(0x0e71ac7b, curand4(&state));
    SAME(0x399d9b81, curand_uniform4(&state));
    SAME(0x4d402b38, curand_uniform2_double(&state));
    SAME(0xf2afe239, curand_uniform4_double(&state));
    NEAR(-1.0696214, curand_normal(&state));
    NEAR(-1.024922, curand_normal(&state));
    NEAR(2.327054, curand_normal(&state));
    NEAR(1.46523, curand_log_normal(&state, 1, 0.5f));
    NEAR(-0.94330752, curand_normal2(&state).y);
    NEAR(1.2743417, curand_log_normal2(&state, 1, 0.5f).x);
    NEAR(0.048676691, curand_normal_double(&state));
    NEAR(0.9520102, curand_normal_double(&state));
    NEAR(1.9351042, curand_normal_double(&state));
    NEAR(3.430603, curand_log_normal_double(&state, 1, 0.5));
    NEAR(-0.20858581, curand_normal2_double(&state).y);
    NEAR(1.9976792, curand_log_normal2_double(&state, 1, 0.5).x);
    NEAR(0.51484078, curand_normal4(&state).z);
    NEAR(4.3811865, curand_log_normal4(&state, 1, 0.5f).w);
    NEAR(-1.931407, curand_normal4_double(&state).z);
    SAME(0x17beb12f, curand(&state));
    SAME(0x1593cb13,
         (curand_init(ul, thread() < 32 ? vl : 0, thread() < 32 ? ul : 0, &state), curand(&state)));
    NEAR(2.9153266, (curand_log_normal(&state, 1, 0.25f), curand_log_normal(&state, 3, 1)));
    NEAR(3.509036, (curand_log_normal_double(&state, 1, 0.25), curand_log_normal_double(&state, 3, 1)));
}

int main() {
    return run(xorwow) | run(philox);
}
