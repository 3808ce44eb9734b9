#include <simt/copies.cuh>
