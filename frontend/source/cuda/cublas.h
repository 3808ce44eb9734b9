#error \
    "simt lacks the first cuBLAS interface, which has no handles: include <cublas_v2.h>, and begin with cublasCreate"
