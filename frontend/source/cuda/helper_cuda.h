#include <simt/samples.cuh>
