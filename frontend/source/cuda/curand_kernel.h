#include <simt/random.cuh>
