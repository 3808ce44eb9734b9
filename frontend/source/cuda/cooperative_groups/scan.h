#include <simt/groups.cuh>
