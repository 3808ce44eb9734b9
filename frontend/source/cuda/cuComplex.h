#include <simt/complex.cuh>
