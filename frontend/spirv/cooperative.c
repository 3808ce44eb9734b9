#include "frontend/spirv/cooperative.h"

#include <stddef.h>

const SpirvMatrixSyntax *spirv_matrix_syntax(SpvOp op) {
    static const SpirvMatrixSyntax rows[] = {{"TypeCooperativeMatrixKHR", false, true, 5},
                                             {"CooperativeMatrixLoadKHR", true, true, 3},
                                             {"CooperativeMatrixStoreKHR", false, false, 4},
                                             {"CooperativeMatrixMulAddKHR", true, true, 3},
                                             {"CooperativeMatrixLengthKHR", true, true, 1}};
    return op >= SPIRV_OP_MATRIX_TYPE && op <= SPIRV_OP_MATRIX_LENGTH ? &rows[op - SPIRV_OP_MATRIX_TYPE]
                                                                      : NULL;
}
