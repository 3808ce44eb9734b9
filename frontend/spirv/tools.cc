// The project's one file of C++, since C cannot catch an exception. SPIRV-Tools is usually built without
// exceptions of its own, so what it had allocated when memory ran out stays allocated.
#include "frontend/spirv/tools.h"

#include <cstring>
#include <memory>
#include <new>

extern "C" [[noreturn]] void unwind_out_of_memory(); // base/unwind.h is not C++

namespace {

// The jump comes after the handler has ended, so that it passes no destructor.
template <class Work> bool run(spv_target_env environment, Work work) {
    try {
        std::unique_ptr<spv_context_t, void (*)(spv_context)> context(spvContextCreate(environment),
                                                                      spvContextDestroy);
        spv_result_t result = work(context.get());
        if (result != SPV_ERROR_OUT_OF_MEMORY)
            return result == SPV_SUCCESS;
    } catch (const std::bad_alloc &) {
    }
    unwind_out_of_memory();
}

} // namespace

bool spirv_tools_validate(spv_const_binary_t binary, SpirvValidation how, spv_diagnostic *diagnostic) {
    return run(how.environment, [&](spv_context context) {
        std::unique_ptr<spv_validator_options_t, void (*)(spv_validator_options)> options(
            spvValidatorOptionsCreate(), spvValidatorOptionsDestroy);
        spvValidatorOptionsSetBeforeHlslLegalization(options.get(), how.allows_hlsl);
        spvValidatorOptionsSetScalarBlockLayout(options.get(), how.has_scalar_layout);
        spvValidatorOptionsSetUniformBufferStandardLayout(options.get(), how.has_standard_uniform_layout);
        // Naming the ids takes time that is quadratic in the number of namesakes, and only a message needs
        // it.
        spvValidatorOptionsSetFriendlyNames(options.get(), diagnostic != nullptr);
        return spvValidateWithOptions(context, options.get(), &binary, diagnostic);
    });
}

bool spirv_tools_parse(spv_const_binary_t binary, spv_parsed_instruction_fn_t visit, void *context,
                       spv_diagnostic *diagnostic) {
    return run(SPV_ENV_UNIVERSAL_1_6, [&](spv_context tools) {
        return spvBinaryParse(tools, context, binary.code, binary.wordCount, nullptr, visit, diagnostic);
    });
}

spv_binary spirv_tools_assemble(const char *text, spv_target_env environment, spv_diagnostic *diagnostic) {
    spv_binary binary = nullptr;
    run(environment, [&](spv_context context) {
        return spvTextToBinaryWithOptions(context, text, std::strlen(text),
                                          SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, &binary,
                                          diagnostic);
    });
    return binary;
}

spv_text spirv_tools_disassemble(spv_const_binary_t binary) {
    spv_text text = nullptr;
    spv_diagnostic diagnostic = nullptr;
    run(SPV_ENV_UNIVERSAL_1_6, [&](spv_context context) {
        return spvBinaryToText(context, binary.code, binary.wordCount, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER,
                               &text, &diagnostic);
    });
    spvDiagnosticDestroy(diagnostic);
    return text;
}
