// Read first when a header is missing. Most libraries' headers include these, and kernels come to rely on
// that.
#pragma once

#include <cassert>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
