#include "isa/matrix.h"

#define INFO(name, ...) {__VA_ARGS__},
const IsaMatrixTypeInfo isa_matrix_types[ISA_MATRIX_TYPE_COUNT] = {ISA_MATRIX_TYPES(INFO)};
