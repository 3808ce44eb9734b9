// Matrices that the lanes of a warp hold between them. isa/matrix.h has the machine's layouts.
#pragma once

#include "frontend/builder/builder.h"

enum { BUILD_MAX_FRAGMENT_VALUES = 8 };

// Refuses the kernel on a GPU that cannot run `what`.
void build_require_matrices(const IrBuilder *b, const char *what);
// The machine's two instructions. `sums` are C, and become D.
void build_mma(IrBuilder *b, IsaMatrix matrix, IrValue *const *left, IrValue *const *right, IrValue **sums);
void build_matrix_move(IrBuilder *b, unsigned move, IrValue *const *from, uint32_t from_count, IrValue **to,
                       uint32_t to_count);

typedef enum { BUILD_MATRIX_A, BUILD_MATRIX_B, BUILD_MATRIX_SUM } BuildMatrixUse;

// One matrix of a product of m x k by k x n, which may take several of the machine's. A lane's part of it is
// a list of words, or of doubles, in the order of CUDA's wmma.
typedef struct {
    BuildMatrixUse use;
    IsaMatrixType type;
    uint32_t m, n, k;
} BuildFragment;

typedef struct {
    BuildPointer start;
    IrValue *stride; // a word: the elements from one row or column to the next. NULL where they adjoin
    bool is_column_major;
} BuildMatrixMemory;

uint32_t build_fragment_values(BuildFragment fragment);
void build_load_fragment(IrBuilder *b, BuildFragment fragment, BuildMatrixMemory from, IrValue **values);
void build_store_fragment(IrBuilder *b, BuildFragment fragment, BuildMatrixMemory to, IrValue *const *values);
// `shape` is any of the three fragments, and `how` has the types and options. `sums` are C, and become D.
void build_fragment_product(IrBuilder *b, BuildFragment shape, IsaMatrix how, IrValue *const *a,
                            IrValue *const *b_values, IrValue **sums);
