#include <cuda_runtime_api.h>
#include <stdio.h>
#include <unistd.h>

// The count goes through a file, since the runtime stands between the program and these calls.
int device_count(void) {
    int new = 0, count = -1; // the first is no name in C++
    FILE *file = tmpfile();
    if (cudaGetDeviceCount(&new) != cudaSuccess || write(fileno(file), &new, sizeof new) != sizeof new)
        return -1;
    rewind(file);
    return fread(&count, sizeof count, 1, file) == 1 && fclose(file) == 0 ? count : -1;
}
