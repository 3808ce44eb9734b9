// Finds what is not understood. SPIRV-Tools' parser is the judge of which opcodes and enumerants it knows.
// It stops at the first that it does not, so such a module is shown to it again an instruction at a time.
// Decorations and execution modes are also held against our own table, since lowering looks only for those
// that it knows, and would pass over any other in silence.
#include "frontend/spirv/unknown.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "frontend/spirv/cooperative.h"
#include "frontend/spirv/tools.h"

enum { OP_EXT_INST_WITH_FORWARD_REFS = 4433, FLOAT_TYPE_WORDS = 3 };

typedef struct {
    const char *name;
    uint32_t value;
    SpirvSupport support;
} Enumerant;

// Those of extensions, and the few of the core that are not honoured. Many are newer than some headers.
// clang-format off
static const Enumerant decorations[] = {
    {"FPFastMathMode", 40, SPIRV_HARMLESS}, {"NoSignedWrap", 4469, SPIRV_UNDERSTOOD},
    {"NoUnsignedWrap", 4470, SPIRV_UNDERSTOOD}, {"ExplicitInterpAMD", 4999, SPIRV_UNDERSTOOD},
    {"ArrayStrideIdEXT", 5124, SPIRV_LACKED}, {"OffsetIdEXT", 5125, SPIRV_LACKED},
    {"UTFEncodedKHR", 5145, SPIRV_HARMLESS}, {"PerPrimitiveEXT", 5271, SPIRV_UNDERSTOOD},
    {"PerTaskNV", 5273, SPIRV_UNDERSTOOD}, {"PerVertexKHR", 5285, SPIRV_UNDERSTOOD},
    {"NonUniform", 5300, SPIRV_UNDERSTOOD}, {"RestrictPointer", 5355, SPIRV_UNDERSTOOD},
    {"AliasedPointer", 5356, SPIRV_UNDERSTOOD}, {"MemberOffsetNV", 5358, SPIRV_LACKED},
    {"ReferencedIndirectlyINTEL", 5602, SPIRV_UNDERSTOOD}, {"ClobberINTEL", 5607, SPIRV_UNDERSTOOD},
    {"SideEffectsINTEL", 5608, SPIRV_UNDERSTOOD}, {"CounterBuffer", 5634, SPIRV_HARMLESS},
    {"UserSemantic", 5635, SPIRV_HARMLESS}, {"UserTypeGOOGLE", 5636, SPIRV_HARMLESS},
    {"FunctionRoundingModeINTEL", 5822, SPIRV_LACKED}, {"FunctionDenormModeINTEL", 5823, SPIRV_LACKED},
    {"AliasScopeINTEL", 5914, SPIRV_UNDERSTOOD}, {"NoAliasINTEL", 5915, SPIRV_UNDERSTOOD},
    {"FunctionFloatingPointModeINTEL", 6080, SPIRV_LACKED}, {"FPMaxErrorDecorationINTEL", 6170, SPIRV_HARMLESS},
    {"HostAccessINTEL", 6188, SPIRV_HARMLESS}, {"ConditionalINTEL", 6247, SPIRV_LACKED},
    {"CacheControlLoadINTEL", 6442, SPIRV_HARMLESS}, {"CacheControlStoreINTEL", 6443, SPIRV_HARMLESS}, {0},
};

// A shader's lanes reconverge as MaximallyReconvergesKHR asks, and floats are IEEE's, rounded to nearest.
static const Enumerant execution_modes[] = {
    {"SubgroupSize", 35, SPIRV_DOUBTFUL}, {"SubgroupsPerWorkgroup", 36, SPIRV_DOUBTFUL},
    {"SubgroupsPerWorkgroupId", 37, SPIRV_DOUBTFUL}, {"SubgroupUniformControlFlowKHR", 4421, SPIRV_HARMLESS},
    {"DenormPreserve", 4459, SPIRV_UNDERSTOOD}, {"DenormFlushToZero", 4460, SPIRV_LACKED},
    {"SignedZeroInfNanPreserve", 4461, SPIRV_UNDERSTOOD}, {"RoundingModeRTE", 4462, SPIRV_UNDERSTOOD},
    {"RoundingModeRTZ", 4463, SPIRV_LACKED}, {"QuadDerivativesKHR", 5088, SPIRV_HARMLESS},
    {"RequireFullQuadsKHR", 5089, SPIRV_HARMLESS}, {"ArithmeticPoisonKHR", 5157, SPIRV_HARMLESS},
    {"OutputLinesEXT", 5269, SPIRV_UNDERSTOOD}, {"OutputPrimitivesEXT", 5270, SPIRV_UNDERSTOOD},
    {"DerivativeGroupQuadsKHR", 5289, SPIRV_UNDERSTOOD}, {"DerivativeGroupLinearKHR", 5290, SPIRV_UNDERSTOOD},
    {"OutputTrianglesEXT", 5298, SPIRV_UNDERSTOOD}, {"Shader64BitIndexingEXT", 5427, SPIRV_HARMLESS},
    {"RoundingModeRTPINTEL", 5620, SPIRV_LACKED}, {"RoundingModeRTNINTEL", 5621, SPIRV_LACKED},
    {"FloatingPointModeALTINTEL", 5622, SPIRV_LACKED}, {"FloatingPointModeIEEEINTEL", 5623, SPIRV_HARMLESS},
    {"MaxWorkgroupSizeINTEL", 5893, SPIRV_UNDERSTOOD}, {"MaximallyReconvergesKHR", 6023, SPIRV_HARMLESS},
    {"FPFastMathDefault", 6028, SPIRV_HARMLESS}, {"MaximumRegistersINTEL", 6461, SPIRV_HARMLESS},
    {"MaximumRegistersIdINTEL", 6462, SPIRV_HARMLESS}, {"NamedMaximumRegistersINTEL", 6463, SPIRV_HARMLESS}, {0},
};
// clang-format on

// The header, then up to two instructions. The parser would refuse a version that it does not know.
static spv_const_binary_t excerpt(uint32_t *words, const SpirvModule *module, const SpirvInstr *first,
                                  const SpirvInstr *second) {
    size_t count = SPIRV_HEADER_WORDS;
    memcpy(words, module->header, count * sizeof *words);
    const SpirvInstr *instrs[] = {first, second};
    for (size_t i = !first; i < COUNT_OF(instrs); count += instrs[i++]->word_count)
        memcpy(words + count, instrs[i]->words, instrs[i]->word_count * sizeof *words);
    return (spv_const_binary_t){words, count};
}

const char *spirv_enumerant_name(SpirvModule *module, const SpirvInstr *instr, uint32_t word) {
    uint32_t value = spirv_word(module, instr, word);
    spv_const_binary_t binary = excerpt(
        ARENA_NEW(&module->arena, uint32_t, SPIRV_HEADER_WORDS + instr->word_count), module, NULL, instr);
    char name[64] = "";
    spv_text text = spirv_tools_disassemble(binary);
    if (text) {
        // A token for each word, and one for the equals sign after a result.
        const char *at = text->str;
        for (uint32_t skipped = 0; skipped < word + (instr->result != 0) && strchr(at, ' '); skipped++)
            at = strchr(at, ' ') + 1;
        memcpy(name, at, MIN(strcspn(at, " \n"), sizeof name - 1));
    }
    spvTextDestroy(text);
    return *name ? arena_string(&module->arena, name) : arena_format(&module->arena, "%u", value);
}

SpirvUnknownName spirv_unknown_name(SpirvNameRole role, uint32_t id, const char *name) {
    size_t length = strnlen(name, SPIRV_MAX_NAME_BYTES);
    uint32_t count = 4 + (uint32_t)length / 4 + 1;
    SpirvUnknownName made = {
        {count << SpvWordCountShift | SPIRV_OP_UNKNOWN_NAME, SPIRV_UNKNOWN_NAME_MARK, role, id}, count};
    memcpy(made.words + 4, name, length);
    return made;
}

static bool is_unknown_name(const SpirvInstr *instr) {
    return (uint32_t)instr->op == SPIRV_OP_UNKNOWN_NAME && instr->word_count > 4 &&
           instr->words[1] == SPIRV_UNKNOWN_NAME_MARK;
}

// By name if that is not NULL.
static const Enumerant *find_enumerant(bool is_mode, const char *name, uint32_t value) {
    for (const Enumerant *row = is_mode ? execution_modes : decorations; row->name; row++) {
        if (name ? strcmp(row->name, name) == 0 : row->value == value)
            return row;
    }
    return NULL;
}

static SpirvAssessment enumerant_assessment(SpirvModule *module, bool is_mode, SpirvSupport support,
                                            const char *name, uint32_t subject) {
    return (SpirvAssessment){
        .support = support,
        .name = arena_format(&module->arena, "the %s %s", is_mode ? "execution mode" : "decoration", name),
        .subject = subject};
}

static SpirvAssessment assess_unknown_name(SpirvModule *module, const SpirvInstr *instr) {
    const char *name = spirv_string(module, instr, 4);
    uint32_t role = instr->words[2], subject = instr->words[3];
    if (role != SPIRV_NAMES_DECORATION && role != SPIRV_NAMES_EXECUTION_MODE)
        return (SpirvAssessment){SPIRV_LACKED, name, subject, role == SPIRV_NAMES_PART_OF_TYPE, {0}};
    bool is_mode = role == SPIRV_NAMES_EXECUTION_MODE;
    const Enumerant *row = find_enumerant(is_mode, name, 0);
    return enumerant_assessment(module, is_mode, row ? MAX(row->support, SPIRV_HARMLESS) : SPIRV_DOUBTFUL,
                                name, subject);
}

// Where the decoration or the execution mode is, or 0 for another instruction.
static uint32_t annotation_word(SpvOp op) {
    switch (op) {
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: return 2;
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString: return 3;
    default: return 0;
    }
}

typedef struct {
    SpirvModule *module;
    uint32_t float_widths; // in bits, which are distinct powers of two
    uint32_t *excerpt_words;
} Assessor;

static SpirvAssessment assess_annotation(const Assessor *assessor, const SpirvInstr *instr) {
    SpirvModule *module = assessor->module;
    uint32_t word = annotation_word(instr->op), value = spirv_word(module, instr, word);
    bool is_mode = instr->op == SpvOpExecutionMode || instr->op == SpvOpExecutionModeId;
    const Enumerant *row = find_enumerant(is_mode, NULL, value);
    uint32_t last_of_core = is_mode ? SpvExecutionModeLocalSizeHintId : SpvDecorationMaxByteOffsetId;
    if (row ? row->support == SPIRV_UNDERSTOOD : value <= last_of_core)
        return (SpirvAssessment){0};
    // Each of the lacked modes says how floats of one width behave.
    if (row && is_mode && row->support == SPIRV_LACKED &&
        !(spirv_word(module, instr, word + 1) & assessor->float_widths))
        return (SpirvAssessment){.support = SPIRV_HARMLESS};
    return enumerant_assessment(module, is_mode, row ? row->support : SPIRV_DOUBTFUL,
                                row ? row->name : spirv_enumerant_name(module, instr, word), instr->words[1]);
}

// What the parser may well know, and the simulator does not.
static SpirvAssessment assess_meaning(const Assessor *assessor, const SpirvInstr *instr) {
    SpirvModule *module = assessor->module;
    if (is_unknown_name(instr))
        return assess_unknown_name(module, instr);
    if (annotation_word(instr->op))
        return assess_annotation(assessor, instr);
    if (instr->op != SpvOpTypeFloat || instr->word_count <= FLOAT_TYPE_WORDS)
        return (SpirvAssessment){0};
    const char *name = arena_format(&module->arena, "OpTypeFloat with the encoding %s",
                                    spirv_enumerant_name(module, instr, FLOAT_TYPE_WORDS));
    return (SpirvAssessment){SPIRV_LACKED, name, instr->result, true, {0}};
}

typedef struct {
    uint32_t *ids, count;
} UsedIds;

// Only the last instruction of an excerpt counts. Nothing here may fail, since the parser is on the stack.
static spv_result_t note_used_ids(void *context, const spv_parsed_instruction_t *parsed) {
    UsedIds *used = context;
    used->count = 0;
    for (uint32_t i = 0; i < parsed->num_operands; i++) {
        spv_operand_type_t type = parsed->operands[i].type;
        if (type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID ||
            type == SPV_OPERAND_TYPE_SCOPE_ID || type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID)
            used->ids[used->count++] = parsed->words[parsed->operands[i].offset];
    }
    return SPV_SUCCESS;
}

typedef struct {
    char text[160]; // empty if the parser has none
} Complaint;

static Complaint parse(spv_const_binary_t binary, UsedIds *used) {
    Complaint complaint = {""};
    spv_diagnostic diagnostic = NULL;
    if (!spirv_tools_parse(binary, used ? note_used_ids : NULL, used, &diagnostic)) {
        const char *text = diagnostic ? diagnostic->error : "no reason";
        memcpy(complaint.text, text, MIN(strlen(text), sizeof complaint.text - 1));
    }
    spvDiagnosticDestroy(diagnostic);
    return complaint;
}

static bool is_undefined(const SpirvModule *module, const SpirvInstr *instr, uint32_t word) {
    return word < instr->word_count && instr->words[word] && instr->words[word] < module->id_bound &&
           !module->ids[instr->words[word]].def;
}

// A result follows its type if it has one, and is an id that no earlier or known instruction defines. An
// instruction without a result is taken to describe its first operand.
static SpirvAssessment assess_unknown_opcode(SpirvModule *module, const SpirvInstr *instr) {
    SpirvAssessment assessment = {.support = SPIRV_LACKED,
                                  .name = arena_format(&module->arena, "the opcode %u", instr->op),
                                  .is_type = is_undefined(module, instr, 1)};
    uint32_t first = instr->word_count > 1 && instr->words[1] < module->id_bound ? instr->words[1] : 0;
    bool is_value = !assessment.is_type && is_undefined(module, instr, 2);
    assessment.subject = is_value ? instr->words[2] : first;
    return assessment;
}

// Hints tell a compiler how to go about its work. Those that lowering reads are in the two lowest bits.
static bool clear_hint(SpirvInstr *instr, const char *kind) {
    uint32_t *words = (uint32_t *)instr->words;
    if (instr->op == SpvOpSource)
        words[1] = SpvSourceLanguageUnknown;
    else if (instr->op == SpvOpFunction || instr->op == SpvOpLoopMerge)
        words[3] &= 3;
    else if (instr->op == SpvOpSelectionMerge)
        words[2] = 0;
    else
        return false;
    if (starts_with(kind, "loop control"))
        instr->word_count = 4;
    return true;
}

static SpirvAssessment assess_complaint(SpirvModule *module, SpirvInstr *instr, const char *complaint) {
    static const char invalid[] = "Invalid ", operand[] = " operand: ";
    Arena *arena = &module->arena;
    SpirvAssessment lacked = {.support = SPIRV_LACKED,
                              .subject = instr->result,
                              .is_type = instr->result && !instr->type && instr->op != SpvOpExtInstImport};
    const char *kind = complaint + strlen(invalid), *kind_end = strstr(complaint, operand);
    if (starts_with(complaint, "Invalid opcode"))
        return assess_unknown_opcode(module, instr);
    if (starts_with(complaint, "Invalid extended instruction import")) {
        lacked.name = arena_format(arena, "the instruction set %s", spirv_string(module, instr, 2));
    } else if (starts_with(complaint, "Invalid extended instruction number")) {
        lacked.name = arena_format(arena, "instruction %u of %s", spirv_word(module, instr, 4),
                                   spirv_string(module, spirv_def(module, instr->words[3]), 2));
    } else if (instr->op == SpvOpSpecConstantOp && starts_with(complaint, "Invalid OpSpecConstantOp")) {
        lacked.name = arena_format(arena, "OpSpecConstantOp of the opcode %u", spirv_word(module, instr, 3));
    } else if (!starts_with(complaint, invalid) || !kind_end || kind_end < kind) {
        return (SpirvAssessment){0};
    } else if (instr->op == SpvOpCapability || clear_hint(instr, kind)) {
        module->is_newer |= instr->op == SpvOpCapability;
        return (SpirvAssessment){.support = instr->op == SpvOpCapability ? SPIRV_HARMLESS : SPIRV_UNDERSTOOD};
    } else if (starts_with(kind, "linkage type") || starts_with(kind, "function parameter attribute")) {
        return (SpirvAssessment){.support = SPIRV_HARMLESS};
    } else {
        lacked.name = arena_format(arena, "the %.*s %lu", (int)(kind_end - kind), kind,
                                   strtoul(kind_end + strlen(operand), NULL, 10));
        if (annotation_word(instr->op) || instr->op == SpvOpTypeForwardPointer ||
            instr->op == SpvOpEntryPoint)
            lacked.subject = spirv_word(module, instr, instr->op == SpvOpEntryPoint ? 2 : 1);
    }
    return lacked;
}

// False for an instruction that has nothing to do with cooperative matrices.
static bool list_matrix_ids(const SpirvModule *module, const SpirvInstr *instr, UsedIds *used) {
    bool is_wrapped = instr->op == SpvOpSpecConstantOp;
    const SpirvMatrixSyntax *syntax =
        spirv_matrix_syntax(is_wrapped ? spirv_word(module, instr, 3) : instr->op);
    if (!syntax)
        return instr->op == SpvOpCapability && spirv_word(module, instr, 1) == SPIRV_MATRIX_CAPABILITY;
    uint32_t first = 1U + syntax->has_type + syntax->has_result + is_wrapped;
    if (instr->type)
        used->ids[used->count++] = instr->type;
    for (uint32_t word = first; word < MIN(first + syntax->id_count, instr->word_count); word++)
        used->ids[used->count++] = instr->words[word];
    return true;
}

// The parser needs the types of literal numbers, and those instructions have no enumerant for it to judge.
// Debug information is never shown to it.
static SpirvAssessment assess_syntax(const Assessor *assessor, SpirvInstr *instr) {
    SpirvModule *module = assessor->module;
    UsedIds used = {assessor->excerpt_words + SPIRV_HEADER_WORDS + (size_t)2 * SPIRV_MAX_INSTRUCTION_WORDS,
                    0};
    const SpirvInstr *set =
        instr->op == SpvOpExtInst ? spirv_id(module, spirv_word(module, instr, 3))->def : NULL;
    SpirvAssessment assessment = {0};
    if (spirv_is_non_semantic(module, instr))
        return assessment;
    if (instr->op == SpvOpConstant || instr->op == SpvOpSpecConstant || instr->op == SpvOpSwitch) {
        used.ids[used.count++] = spirv_word(module, instr, 1);
    } else if (instr->op == SpvOpExtInst &&
               (!set || spirv_instruction_set(module, instr) == SPIRV_SET_UNKNOWN)) {
        used.ids[used.count++] = instr->words[3];
    } else if (!list_matrix_ids(module, instr, &used)) {
        Complaint complaint = parse(excerpt(assessor->excerpt_words, module, set, instr), &used);
        if (*complaint.text)
            assessment = assess_complaint(module, instr, complaint.text);
        if (*complaint.text && instr->op == SpvOpFunction)
            used = (UsedIds){(uint32_t *)instr->words + instr->word_count - 1, 1}; // its type
    }
    assessment.used_ids.items = arena_copy(&module->arena, used.ids, used.count, sizeof *used.ids);
    assessment.used_ids.count = used.count;
    return assessment;
}

// It differs from OpExtInst only in what it allows debug information to refer to.
static void rename_forward_references(SpirvModule *module, SpirvInstr *instr) {
    if ((uint32_t)instr->op != OP_EXT_INST_WITH_FORWARD_REFS)
        return;
    instr->op = SpvOpExtInst;
    *(uint32_t *)instr->words = instr->word_count << SpvWordCountShift | SpvOpExtInst;
    instr->type = spirv_word(module, instr, 1);
    instr->result = spirv_word(module, instr, 2);
    spirv_id(module, instr->result)->def = instr;
}

SpirvAssessment *spirv_assess(SpirvModule *module) {
    Assessor assessor = {.module = module};
    size_t word_count = SPIRV_HEADER_WORDS;
    LIST_EACH (instr, module->instrs) {
        rename_forward_references(module, instr);
        word_count += instr->word_count;
        assessor.float_widths |= instr->op == SpvOpTypeFloat ? spirv_word(module, instr, 2) : 0;
    }
    bool is_understood = true;
    LIST_EACH (instr, module->instrs)
        is_understood = is_understood && assess_meaning(&assessor, instr).support == SPIRV_UNDERSTOOD;
    if (is_understood && !*parse((spv_const_binary_t){module->header, word_count}, NULL).text)
        return NULL;

    assessor.excerpt_words =
        ARENA_NEW(&module->arena, uint32_t, SPIRV_HEADER_WORDS + 3 * SPIRV_MAX_INSTRUCTION_WORDS);
    SpirvAssessment *assessments = ARENA_NEW(&module->arena, SpirvAssessment, module->instrs.count);
    LIST_EACH (instr, module->instrs) {
        SpirvAssessment *assessment = &assessments[instr - module->instrs.items];
        *assessment = assess_meaning(&assessor, instr);
        if (assessment->support == SPIRV_UNDERSTOOD)
            *assessment = assess_syntax(&assessor, instr);
        if (assessment->subject && !spirv_id(module, assessment->subject)->def && !annotation_word(instr->op))
            module->ids[assessment->subject].def = instr;
        module->is_newer |= assessment->support == SPIRV_LACKED;
    }
    return assessments;
}
