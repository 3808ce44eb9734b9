#include "isa/library_files.h"

#include <string.h>

#include "base/bits.h"

bool isa_is_library_file(const char *path) {
    static const char *const folders[] = {
        "/usr/include/", "/include/c++/", "/lib/clang/",
        // NVIDIA's toolkit
        "/bin/../include/", "/bin/../targets/", "-linux/include/", "/usr/local/cuda",
        // Thrust, CUB and libcu++, installed and as their repository has them
        "include/cccl/", "include/thrust/", "include/cub/", "include/cuda/std/", "include/cuda/__",
        "thrust/thrust/", "cub/cub/", "libcudacxx/include/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (strstr(path, folders[i]))
            return true;
    }
    return false;
}
