#include <simt/constants.cuh>
