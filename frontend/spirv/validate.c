// Validates with SPIRV-Tools.
#include "frontend/spirv/validate.h"

#include <string.h>

#include "frontend/spirv/conform.h"
#include "frontend/spirv/tools.h"

static bool is_valid(spv_const_binary_t binary, SpirvRules rules, spv_diagnostic *diagnostic) {
    spv_target_env vulkan = rules.has_vulkan_1_3 ? SPV_ENV_VULKAN_1_3 : SPV_ENV_VULKAN_1_2;
    SpirvValidation how = {rules.is_vulkan ? vulkan : SPV_ENV_UNIVERSAL_1_6, rules.allows_hlsl,
                           rules.has_scalar_layout, rules.has_standard_uniform_layout};
    return spirv_tools_validate(binary, how, diagnostic);
}

// The validator counts instructions from 1, and gives 0 for a fault of the whole module.
static bool validate(spv_const_binary_t binary, SpirvRules rules, size_t *faulty_number, Error *error) {
    spv_diagnostic diagnostic = NULL;
    bool has_passed = is_valid(binary, rules, NULL) || is_valid(binary, rules, &diagnostic);
    const char *reason = diagnostic ? diagnostic->error : "the validator gives no reason";
    size_t length = strlen(reason);
    while (length && reason[length - 1] == '\n')
        length--;
    if (!has_passed)
        error_set(error, "%.*s", (int)length, reason);
    *faulty_number = diagnostic ? diagnostic->position.index : 0;
    spvDiagnosticDestroy(diagnostic);
    return has_passed;
}

bool spirv_obeys(const uint32_t *words, size_t word_count, SpirvRules rules, Error *error) {
    return validate((spv_const_binary_t){words, word_count}, rules, &(size_t){0}, error);
}

void spirv_validate(SpirvModule *module) {
    SpirvCode copy = spirv_conforming_copy(module, SPIRV_FOR_VALIDATOR);
    size_t number = 0;
    if (validate((spv_const_binary_t){copy.words.items, copy.words.count},
                 (SpirvRules){.allows_hlsl = module->is_shader}, &number, module->failure->error))
        return;
    const char *reason = module->failure->error->message;
    const char *verdict = module->is_newer ? "the module uses SPIR-V that is newer than the installed "
                                             "SPIRV-Tools, which cannot accept it"
                                           : "invalid SPIR-V";
    uint32_t line = number && number <= copy.notes.count ? copy.notes.items[number - 1].line : 0;
    // The validator goes on to quote the instruction, with other ids than the text has.
    if (line)
        FAIL(module->failure, "line %u: %s: %.*s", line, verdict, (int)strcspn(reason, "\n"), reason);
    FAIL(module->failure, "%s: %s", verdict, reason);
}
