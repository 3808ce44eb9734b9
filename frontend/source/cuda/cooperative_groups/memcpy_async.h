#include <simt/group_copies.cuh>
