#include <simt/mma.cuh>
