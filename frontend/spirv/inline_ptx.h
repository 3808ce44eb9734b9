// How inline PTX travels in SPIR-V: as an import called "__simt_ptx:NUMBER:CONSTRAINTS:TEXT". The number only
// makes the name unique. Its parameters are the inputs, and its result the output, or a struct of several.
#pragma once

#define SPIRV_INLINE_PTX "__simt_ptx:"
