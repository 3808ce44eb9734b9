#ifdef __cplusplus
#include <simt/fp8.cuh>
#endif
