// SPV_KHR_cooperative_matrix, which is newer than Debian 12's headers and SPIRV-Tools. So its numbers and its
// syntax are here, whatever is installed, and lower/cooperative.c checks what the validator would.
#pragma once

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

#define SPIRV_OP_MATRIX_TYPE ((SpvOp)4456)
#define SPIRV_OP_MATRIX_LOAD ((SpvOp)4457)
#define SPIRV_OP_MATRIX_STORE ((SpvOp)4458)
#define SPIRV_OP_MATRIX_MUL_ADD ((SpvOp)4459)
#define SPIRV_OP_MATRIX_LENGTH ((SpvOp)4460)

enum { SPIRV_MATRIX_CAPABILITY = 6022 };
// The words of its type, all ids.
enum {
    SPIRV_MATRIX_COMPONENT = 2,
    SPIRV_MATRIX_SCOPE,
    SPIRV_MATRIX_ROWS,
    SPIRV_MATRIX_COLUMNS,
    SPIRV_MATRIX_USE
};

typedef struct {
    const char *name;
    bool has_type, has_result;
    uint32_t id_count; // the operands that come first and are ids
} SpirvMatrixSyntax;

// NULL for any other opcode.
const SpirvMatrixSyntax *spirv_matrix_syntax(SpvOp op);
