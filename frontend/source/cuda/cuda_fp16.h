#ifdef __cplusplus
#include <simt/fp16.cuh>
#endif
