#include <simt/libraries.cuh>
