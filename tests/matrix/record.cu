// Runs the kernels of kernels/harness.cuh on a real GPU, and prints lines for digests.txt.
//
//     nvcc -arch=sm_90 -cubin kernels/mma.cu && nvcc record.cu -lcuda -o record
//     ./record mma.cubin FOLDER KERNEL...        # FOLDER gets each kernel's words
#include <cuda.h>

#include <cstdio>
#include <string>

#include "kernels/harness.cuh"

int main(int count, char **arguments) {
    static unsigned words[BLOCKS * 32 * LANE_WORDS];
    void *out;
    CUmodule module;
    if (count < 4 || cudaMalloc(&out, sizeof words) || cuModuleLoad(&module, arguments[1]))
        return 1;
    for (int i = 3; i < count; i++) {
        CUfunction kernel;
        void *parameters[] = {&out};
        if (cuModuleGetFunction(&kernel, module, arguments[i]) || cudaMemset(out, 0, sizeof words) ||
            cuLaunchKernel(kernel, BLOCKS, 1, 1, 32, 1, 1, 0, nullptr, parameters, nullptr) ||
            cudaMemcpy(words, out, sizeof words, cudaMemcpyDeviceToHost))
            return printf("%s failed\n", arguments[i]), 1;
        unsigned long long digest = 0;
        for (unsigned word : words)
            digest = (digest ^ digest >> 29 ^ word) * 0x9e3779b97f4a7c15;
        printf("%s %016llx\n", arguments[i], digest);
        FILE *file = fopen((std::string(arguments[2]) + "/" + arguments[i]).c_str(), "wb");
        if (!file || !fwrite(words, sizeof words, 1, file) || fclose(file))
            return 1;
    }
}
