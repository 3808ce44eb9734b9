#include "host/device/signature_text.h"

static void format_shader_param(Text *text, const IsaParam *param) {
    const char *kind = param->binding.kind == ISA_BOUND_PUSH ? "push_constant"
                       : param->kind == ISA_PARAM_BUFFER && param->binding.kind == ISA_BOUND_STORAGE
                           ? "buffer"
                           : "uniform";
    text_format(text, "%s %s %s", kind, param->type_name, param->name);
}

void signature_format_param(Text *text, const IsaParam *param, bool has_cuda_terms) {
    if (param->binding.kind != ISA_BOUND_BY_POSITION) {
        format_shader_param(text, param);
    } else if (param->may_be_number) {
        text_format(text, "b64 %s", param->name);
    } else if (param->is_dynamic_shared) {
        text_format(text, "extern __shared__ %s %s[]", param->type_name, param->name);
    } else if (param->kind == ISA_PARAM_BUFFER || param->kind == ISA_PARAM_LOCAL) {
        if (!has_cuda_terms)
            text_format(text, "%s ", isa_space_name(param->space));
        text_format(text, "%s%s *%s", param->is_const && param->space != ISA_CONSTANT ? "const " : "",
                    param->type_name, param->name);
    } else {
        text_format(text, "%s %s", param->type_name, param->name);
    }
}

uint32_t signature_argument_count(const IsaSignature *signature) {
    uint32_t count = signature->param_count;
    return count - (count && signature->params[count - 1].is_dynamic_shared);
}

void signature_format(Text *text, const IsaSignature *signature, bool has_cuda_terms) {
    text_format(text, "%s(", signature->name);
    for (uint32_t i = 0; i < signature_argument_count(signature); i++) {
        text_format(text, "%s", i ? ", " : "");
        signature_format_param(text, &signature->params[i], has_cuda_terms);
    }
    text_format(text, ")");
}
