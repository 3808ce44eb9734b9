// Runs the modules that tests/ptx/forms.c leaves in a folder on a real GPU, and writes their results beside
// them.
//     nvcc record.cu -lcuda -o record && ./record FOLDER/inputs FOLDER/*.ptx
#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

enum { CASES = 1024, GROUP_SIZE = 256, RESULT_BYTES = 32 * CASES };

static void check(CUresult result, const char *what) {
    if (result != CUDA_SUCCESS) {
        fprintf(stderr, "%s: error %d\n", what, result);
        exit(1);
    }
}

int main(int count, char **paths) {
    CUcontext context;
    CUdeviceptr inputs, results;
    std::ifstream file(paths[1], std::ios::binary);
    std::vector<char> table(std::istreambuf_iterator<char>(file), {}), bytes(RESULT_BYTES);
    check(cuInit(0), "the driver");
    check(cuDevicePrimaryCtxRetain(&context, 0), "the device");
    check(cuCtxSetCurrent(context), "the device");
    check(cuMemAlloc(&inputs, table.size()), paths[1]);
    check(cuMemAlloc(&results, RESULT_BYTES), paths[1]);
    check(cuMemcpyHtoD(inputs, table.data(), table.size()), paths[1]);
    for (int i = 2; i < count; i++) {
        CUmodule module;
        CUfunction kernel;
        check(cuModuleLoad(&module, paths[i]), paths[i]);
        std::ofstream out(std::string(paths[i]) + ".out", std::ios::binary);
        for (int k = 0;
             cuModuleGetFunction(&kernel, module, ("k" + std::to_string(k)).c_str()) == CUDA_SUCCESS; k++) {
            void *arguments[] = {&inputs, &results};
            check(cuMemsetD8(results, 0, RESULT_BYTES), paths[i]);
            check(cuLaunchKernel(kernel, CASES / GROUP_SIZE, 1, 1, GROUP_SIZE, 1, 1, 0, nullptr, arguments,
                                 nullptr),
                  paths[i]);
            check(cuMemcpyDtoH(bytes.data(), results, RESULT_BYTES), paths[i]);
            out.write(bytes.data(), RESULT_BYTES);
        }
    }
}
