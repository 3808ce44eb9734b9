#include <simt/fp16.cuh>
