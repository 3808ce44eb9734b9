// The module has been validated, so its instructions are whole.
#include "host/compare/spirv.h"

#include "frontend/source/recipe.h"
#include "frontend/spirv/conform.h"
#include "frontend/spirv/read.h"
#include "frontend/spirv/writer.h"

static uint32_t *first_instruction(Spirv spirv) {
    return spirv.words + SPIRV_HEADER_WORDS;
}

static uint32_t *next_instruction(Spirv spirv, uint32_t *instruction) {
    instruction += *instruction >> SpvWordCountShift;
    return instruction < spirv.words + spirv.word_count ? instruction : NULL;
}

static SpvOp opcode_of(const uint32_t *instruction) {
    return *instruction & SpvOpCodeMask;
}

// A literal narrower than a word is extended as its type would be.
static void set_constant(Spirv spirv, uint32_t result_id, const IsaSpecConstant *constant) {
    uint64_t bits = constant->bits;
    if (constant->type.kind == ISA_SIGNED)
        bits = (uint64_t)sign_extend(bits, 8 * constant->type.size_bytes);
    for (uint32_t *at = first_instruction(spirv); at; at = next_instruction(spirv, at)) {
        SpvOp opcode = opcode_of(at);
        if ((opcode == SpvOpSpecConstantTrue || opcode == SpvOpSpecConstantFalse) && at[2] == result_id)
            *at += (bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse) - opcode;
        for (uint32_t i = 3;
             opcode == SpvOpSpecConstant && at[2] == result_id && i < *at >> SpvWordCountShift; i++) {
            at[i] = (uint32_t)bits;
            bits >>= 32;
        }
    }
}

static void specialize(Spirv spirv, const IsaSignature *signature) {
    for (uint32_t *at = first_instruction(spirv); at; at = next_instruction(spirv, at)) {
        if (opcode_of(at) != SpvOpDecorate || at[2] != SpvDecorationSpecId)
            continue;
        const IsaSpecConstant *constant = isa_spec_constant(signature, at[3]);
        if (constant)
            set_constant(spirv, at[1], constant);
    }
}

static void use_host_byte_order(Spirv spirv) {
    if (spirv.words[0] == SpvMagicNumber)
        return;
    for (size_t i = 0; i < spirv.word_count; i++)
        spirv.words[i] = __builtin_bswap32(spirv.words[i]);
}

static Spirv spirv_of_text(const Text *code, Arena *arena) {
    size_t count = code->length / sizeof(uint32_t);
    return (Spirv){arena_copy(arena, text_string(code), count, sizeof(uint32_t)), count};
}

bool spirv_of_step(const PlanStep *step, Arena *arena, Spirv *spirv, Error *error) {
    const PlanSource *source = step->source;
    SourceRequest request = {
        .path = source->path, .options = source->build_options, .entry = source->entry, .optimize = true};
    SourceOutput output = {0};
    FrontendModule *module = source_load(&request, &output, error);
    if (module) {
        *spirv = spirv_of_text(&output.code, arena);
        use_host_byte_order(*spirv);
        specialize(*spirv, step->signature);
        frontend_module_destroy(module);
    }
    source_output_release(&output);
    return module != NULL;
}

static SpirvCode copy_for_driver(SpirvModule *module) {
    return spirv_conforming_copy(module, SPIRV_FOR_DRIVER);
}

// Inlines the functions that take buffers and images, as every compiler of HLSL does for Vulkan.
static bool legalize_hlsl(Spirv *spirv, Arena *arena, Error *error) {
    Recipe recipe = {.name = "the shader's SPIR-V"};
    SourceOutput output = {0};
    recipe_add_file(&recipe, "loose.spv", spirv->words, spirv->word_count * sizeof *spirv->words);
    recipe_add_step(&recipe, TOOL_SPIRV_OPT, "module.spv");
    RECIPE_ADD(&recipe, "--skip-validation", "--legalize-hlsl");
    recipe_add_scratch_argument(&recipe, "loose.spv");
    bool is_made = tools_find(&recipe.arena, TOOL_SPIRV_OPT, recipe.tool_paths, error) &&
                   recipe_run(&recipe, &output, &(StringList){0}, error);
    if (is_made)
        *spirv = spirv_of_text(&output.code, arena);
    source_output_release(&output);
    arena_release(&recipe.arena);
    return is_made;
}

// An older validator does not see all that glslang's HLSL needs to have inlined.
static bool is_hlsl(Spirv spirv) {
    const uint32_t *source = spirv_find(spirv, SpvOpSource, NULL);
    return source && source[1] == SpvSourceLanguageHLSL;
}

static bool require_obeys(Spirv spirv, SpirvRules rules, Error *error) {
    return spirv_obeys(spirv.words, spirv.word_count, rules, error) ||
           error_reword(error, "the module breaks a rule of %s, so no driver is given it: %s",
                        rules.is_vulkan ? "Vulkan on this device" : "SPIR-V", error->message);
}

bool spirv_make_valid(Spirv *spirv, SpirvRules rules, Arena *arena, Error *error) {
    Text code = {0};
    text_append(&code, (const char *)spirv->words, spirv->word_count * sizeof *spirv->words);
    bool is_copied = spirv_rewrite(&code, copy_for_driver, error);
    *spirv = spirv_of_text(&code, arena);
    text_release(&code);
    if (!is_copied || !rules.is_vulkan)
        return is_copied && require_obeys(*spirv, rules, error);
    if (!is_hlsl(*spirv) && spirv_obeys(spirv->words, spirv->word_count, rules, error))
        return true;
    return legalize_hlsl(spirv, arena, error) && require_obeys(*spirv, rules, error);
}

void spirv_limit_version(Spirv spirv, uint32_t newest) {
    spirv.words[SPIRV_VERSION_WORD] = MIN(spirv.words[SPIRV_VERSION_WORD], newest);
}

const uint32_t *spirv_find(Spirv spirv, SpvOp opcode, const uint32_t *after) {
    uint32_t *at =
        after ? next_instruction(spirv, spirv.words + (after - spirv.words)) : first_instruction(spirv);
    while (at && opcode_of(at) != opcode)
        at = next_instruction(spirv, at);
    return at;
}

bool spirv_has_capability(Spirv spirv, SpvCapability capability) {
    for (uint32_t *at = first_instruction(spirv); at && opcode_of(at) == SpvOpCapability;
         at = next_instruction(spirv, at)) {
        if (at[1] == capability)
            return true;
    }
    return false;
}

bool spirv_uses_sub_groups(Spirv spirv) {
    for (SpvCapability each = SpvCapabilityGroupNonUniform; each <= SpvCapabilityGroupNonUniformQuad;
         each++) {
        if (spirv_has_capability(spirv, each))
            return true;
    }
    for (uint32_t *at = first_instruction(spirv); at; at = next_instruction(spirv, at)) {
        if (opcode_of(at) == SpvOpDecorate && at[2] == SpvDecorationBuiltIn &&
            at[3] >= SpvBuiltInSubgroupSize && at[3] <= SpvBuiltInSubgroupLocalInvocationId)
            return true;
    }
    return spirv_has_capability(spirv, SpvCapabilitySubgroupBallotKHR) ||
           spirv_has_capability(spirv, SpvCapabilitySubgroupVoteKHR);
}
