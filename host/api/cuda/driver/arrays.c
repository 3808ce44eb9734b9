// The driver's names for arrays, textures and surfaces.
#include "host/api/cuda/driver/driver.h"

size_t driver_array_element_bytes(CUarray array) {
    (void)array;
    return CUDA_LACKING("arrays");
}
