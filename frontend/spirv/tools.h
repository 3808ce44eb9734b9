// SPIRV-Tools. It is C++ behind a C interface, so running out of memory in it throws, which would end a C
// program. Call it through these functions, which unwind instead (base/unwind.h). Free what they give with
// its own.
#pragma once

// Its header defines a constant, which C would otherwise let only one file include.
#ifndef __cplusplus
#pragma weak kDefaultMaxIdBound
#endif
#include <spirv-tools/libspirv.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    spv_target_env environment;
    bool allows_hlsl, has_scalar_layout, has_standard_uniform_layout;
} SpirvValidation;

// `diagnostic` may be NULL in the first two.
bool spirv_tools_validate(spv_const_binary_t binary, SpirvValidation how, spv_diagnostic *diagnostic);
// `visit` may be NULL. It must not fail or allocate, since the parser is on the stack.
bool spirv_tools_parse(spv_const_binary_t binary, spv_parsed_instruction_fn_t visit, void *context,
                       spv_diagnostic *diagnostic);
// Both give NULL on an error. Numbered ids keep their numbers, so that the validator's messages match the
// text.
spv_binary spirv_tools_assemble(const char *text, spv_target_env environment, spv_diagnostic *diagnostic);
spv_text spirv_tools_disassemble(spv_const_binary_t binary);

#ifdef __cplusplus
}
#endif
