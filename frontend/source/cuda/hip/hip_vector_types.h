#include <simt/hip.cuh>
