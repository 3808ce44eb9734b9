#ifdef __cplusplus
#include <simt/bf16.cuh>
#endif
