#include <vector_functions.h>
#include <vector_types.h>

#ifdef __SIMT_DEVICE
#include <simt/hip.cuh>
#endif
