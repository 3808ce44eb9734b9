#include <simt/bf16.cuh>
