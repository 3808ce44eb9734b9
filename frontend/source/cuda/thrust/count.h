#include <simt/thrust.cuh>
