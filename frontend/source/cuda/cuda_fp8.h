#include <simt/fp8.cuh>
