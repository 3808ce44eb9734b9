#define SPV_ENABLE_UTILITY_CODE
#include "frontend/spirv/module.h"
#include "frontend/spirv/tools.h"

#include <string.h>

#include "base/bits.h"
#include "frontend/ir/graph.h"
#include "frontend/spirv/debug.h"
#include "frontend/spirv/legalize.h"
#include "frontend/spirv/unknown.h"
#include "frontend/target.h"

// The header defines this inline, and leaves its one external definition to the user.
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult,
                                bool *hasResultType); // NOLINT(readability-redundant-declaration)

enum { MAX_ID_BOUND = 0x3fffff };

#define BROKEN(module, ...) FAIL((module)->failure, "invalid SPIR-V: " __VA_ARGS__)

const char *spirv_op_name(SpvOp op) {
    return spvOpcodeString(op);
}

uint32_t spirv_word(const SpirvModule *module, const SpirvInstr *instr, uint32_t index) {
    if (index >= instr->word_count)
        BROKEN(module, "Op%s has too few operands", spirv_op_name(instr->op));
    return instr->words[index];
}

const char *spirv_string(const SpirvModule *module, const SpirvInstr *instr, uint32_t index) {
    if (index >= instr->word_count ||
        !memchr(instr->words + index, 0, 4 * (size_t)(instr->word_count - index)))
        BROKEN(module, "a string in Op%s has no end", spirv_op_name(instr->op));
    return (const char *)(instr->words + index);
}

SpirvId *spirv_id(const SpirvModule *module, uint32_t id) {
    if (!id || id >= module->id_bound)
        BROKEN(module, "id %u is outside the module's bound of %u", id, module->id_bound);
    return &module->ids[id];
}

const SpirvInstr *spirv_def(const SpirvModule *module, uint32_t id) {
    if (!spirv_id(module, id)->def)
        BROKEN(module, "id %u is used but never defined", id);
    return module->ids[id].def;
}

const SpirvFunction *spirv_function(const SpirvModule *module, uint32_t id) {
    if (!spirv_id(module, id)->function)
        BROKEN(module, "id %u is not a function", id);
    return module->ids[id].function;
}

const SpirvInstr *spirv_decoration(const SpirvModule *module, uint32_t id, SpvDecoration decoration) {
    LIST_EACH (instr, spirv_id(module, id)->decorations) {
        if (spirv_word(module, *instr, 2) == decoration)
            return *instr;
    }
    return NULL;
}

uint32_t spirv_decoration_value(const SpirvModule *module, uint32_t id, SpvDecoration decoration,
                                uint32_t otherwise) {
    const SpirvInstr *instr = spirv_decoration(module, id, decoration);
    return instr ? spirv_word(module, instr, 3) : otherwise;
}

const SpirvInstr *spirv_member_decoration(const SpirvModule *module, uint32_t struct_id, uint32_t member,
                                          SpvDecoration decoration) {
    LIST_EACH (note, spirv_id(module, struct_id)->member_notes) {
        if ((*note)->op == SpvOpMemberDecorate && spirv_word(module, *note, 3) == decoration &&
            (*note)->words[2] == member)
            return *note;
    }
    return NULL;
}

bool spirv_is_block(const SpirvModule *module, uint32_t type_id) {
    return spirv_decoration(module, type_id, SpvDecorationBlock) ||
           spirv_decoration(module, type_id, SpvDecorationBufferBlock);
}

const char *spirv_member_name(const SpirvModule *module, uint32_t struct_id, uint32_t member) {
    LIST_EACH (note, spirv_id(module, struct_id)->member_notes) {
        if ((*note)->op == SpvOpMemberName && spirv_word(module, *note, 2) == member)
            return spirv_string(module, *note, 3);
    }
    return NULL;
}

const char *spirv_import_name(const SpirvModule *module, uint32_t id) {
    const SpirvInstr *linkage = spirv_decoration(module, id, SpvDecorationLinkageAttributes);
    bool is_import = linkage && linkage->words[linkage->word_count - 1] == SpvLinkageTypeImport;
    return is_import ? spirv_string(module, linkage, 3) : NULL;
}

bool spirv_is_program_variable(const SpirvModule *module, const SpirvInstr *variable) {
    return !module->is_shader && spirv_space(spirv_word(module, variable, 3)) <= ISA_CONSTANT &&
           !spirv_import_name(module, variable->result) &&
           !spirv_decoration(module, variable->result, SpvDecorationBuiltIn);
}

bool spirv_takes_function_address(const SpirvModule *module, const SpirvInstr *instr) {
    return instr->op == SpvOpConstantFunctionPointerINTEL ||
           (instr->op == SpvOpConvertPtrToU &&
            spirv_def(module, spirv_word(module, instr, 3))->op == SpvOpFunction);
}

bool spirv_is_class_table(const SpirvModule *module, const SpirvInstr *instr) {
    if (module->is_shader || instr->op != SpvOpVariable || instr->word_count != 5 ||
        instr->words[3] != SpvStorageClassFunction || !module->variables.count ||
        instr > LIST_LAST(module->variables))
        return false;
    const SpirvInstr *table = spirv_def(module, instr->words[4]), *pointer = spirv_def(module, instr->type);
    return (table->op == SpvOpConstantComposite || table->op == SpvOpSpecConstantComposite) &&
           pointer->op == SpvOpTypePointer && spirv_word(module, pointer, 2) == SpvStorageClassFunction &&
           spirv_word(module, pointer, 3) == table->type;
}

SpvBuiltIn spirv_loaded_builtin(const SpirvModule *module, uint32_t id) {
    const SpirvInstr *load = spirv_def(module, id);
    return load->op == SpvOpLoad ? spirv_decoration_value(module, spirv_word(module, load, 3),
                                                          SpvDecorationBuiltIn, SpvBuiltInMax)
                                 : SpvBuiltInMax;
}

bool spirv_is_size(SpvBuiltIn builtin) {
    return builtin == SpvBuiltInGlobalSize || builtin == SpvBuiltInWorkgroupSize ||
           builtin == SpvBuiltInEnqueuedWorkgroupSize || builtin == SpvBuiltInNumWorkgroups;
}

bool spirv_is_beyond_axes(const SpirvModule *module, const SpirvInstr *instr) {
    if (instr->op != SpvOpCompositeExtract || instr->word_count != 5 || instr->words[4] < 3)
        return false;
    SpvBuiltIn builtin = spirv_loaded_builtin(module, instr->words[3]);
    return builtin >= SpvBuiltInNumWorkgroups && builtin <= SpvBuiltInGlobalOffset;
}

bool spirv_param_has(const SpirvModule *module, uint32_t id, SpvFunctionParameterAttribute attribute) {
    LIST_EACH (instr, spirv_id(module, id)->decorations) {
        if (spirv_word(module, *instr, 2) == SpvDecorationFuncParamAttr &&
            spirv_word(module, *instr, 3) == attribute)
            return true;
    }
    return false;
}

void spirv_specialize(SpirvModule *module, uint32_t spec_id, uint64_t bits) {
    LIST_EACH (instr, module->instrs) {
        uint32_t id = instr->result;
        if (id && spirv_decoration_value(module, id, SpvDecorationSpecId, ~spec_id) == spec_id) {
            module->ids[id].is_specialized = true;
            module->ids[id].specialized_bits = bits;
        }
    }
}

static SpirvSet imported_set(const SpirvModule *module, const SpirvInstr *import) {
    static const struct {
        const char *name;
        SpirvSet set;
    } sets[] = {
        {"OpenCL.std", SPIRV_SET_OPENCL},
        {"GLSL.std.450", SPIRV_SET_GLSL},
        {"OpenCL.DebugInfo.100", SPIRV_SET_DEBUG},
        {"NonSemantic.Shader.DebugInfo.100", SPIRV_SET_SHADER_DEBUG},
        {"NonSemantic.DebugPrintf", SPIRV_SET_PRINTF},
        {"DebugInfo", SPIRV_SET_NON_SEMANTIC},
        {"SPIRV.debug", SPIRV_SET_NON_SEMANTIC},
    };
    const char *name = import->op == SpvOpExtInstImport ? spirv_string(module, import, 2) : "";
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        if (strcmp(name, sets[i].name) == 0)
            return sets[i].set;
    }
    return strstr(name, "NonSemantic.") == name ? SPIRV_SET_NON_SEMANTIC : SPIRV_SET_UNKNOWN;
}

SpirvSet spirv_instruction_set(const SpirvModule *module, const SpirvInstr *ext_inst) {
    return imported_set(module, spirv_def(module, spirv_word(module, ext_inst, 3)));
}

bool spirv_is_non_semantic(const SpirvModule *module, const SpirvInstr *instr) {
    SpirvSet set =
        instr->op == SpvOpExtInst ? spirv_instruction_set(module, instr) : imported_set(module, instr);
    return set == SPIRV_SET_DEBUG || set == SPIRV_SET_SHADER_DEBUG || set == SPIRV_SET_NON_SEMANTIC;
}

uint32_t spirv_interface_start(const SpirvModule *module, const SpirvInstr *entry_point) {
    return 3 + (uint32_t)strlen(spirv_string(module, entry_point, 3)) / 4 + 1;
}

uint32_t spirv_case_words(const SpirvModule *module, const SpirvInstr *op_switch) {
    const SpirvInstr *type = spirv_def(module, spirv_def(module, spirv_word(module, op_switch, 1))->type);
    return spirv_word(module, type, 2) > 32 ? 3 : 2;
}

static const uint32_t *native_words(SpirvModule *module, const void *bytes, size_t size_bytes) {
    if (size_bytes > FRONTEND_MAX_MODULE_BYTES)
        FAIL(module->failure, "the module has %zu bytes; the limit is %d", size_bytes,
             FRONTEND_MAX_MODULE_BYTES);
    uint32_t *words = arena_copy(&module->arena, bytes, size_bytes, 1);
    if (size_bytes < 4 || (words[0] != SpvMagicNumber && words[0] != __builtin_bswap32(SpvMagicNumber)))
        FAIL(module->failure, "not SPIR-V: %s",
             size_bytes ? "it does not start with the magic number (assembly text needs the ending .spvasm)"
                        : "the file is empty");
    if (size_bytes % 4 || size_bytes / 4 < SPIRV_HEADER_WORDS)
        BROKEN(module, "the module is cut short, at %zu bytes", size_bytes);
    for (size_t i = size_bytes / 4; words[0] != SpvMagicNumber;) {
        i--;
        words[i] = __builtin_bswap32(words[i]);
    }
    // A later minor version only adds to the language, and what it adds is found where it is used.
    uint32_t version = words[SPIRV_VERSION_WORD];
    if (version > SPIRV_1_6 && !(version & 0xff0000ff)) {
        if (version >> 16 > 1)
            FAIL(module->failure, "SPIR-V %u.%u is not supported", version >> 16, version >> 8 & 0xff);
        words[SPIRV_VERSION_WORD] = SPIRV_1_6;
        module->is_newer = true;
    }
    return words;
}

void spirv_index(SpirvModule *module, const uint32_t *words, size_t word_count) {
    module->header = words;
    module->id_bound = words[SPIRV_ID_BOUND_WORD];
    if (module->id_bound > MAX_ID_BOUND)
        BROKEN(module, "its id bound of %u is past the limit of %d", module->id_bound, MAX_ID_BOUND);
    module->ids = ARENA_NEW(&module->arena, SpirvId, module->id_bound);
    module->instrs.count = 0;
    for (size_t at = SPIRV_HEADER_WORDS; at < word_count;) {
        SpirvInstr instr = {.words = words + at,
                            .word_count = words[at] >> SpvWordCountShift,
                            .op = words[at] & SpvOpCodeMask};
        if (!instr.word_count || instr.word_count > word_count - at)
            BROKEN(module, "the instruction at byte %zu %s", 4 * at,
                   instr.word_count ? "is cut short" : "has a length of zero");
        bool has_result, has_type;
        SpvHasResultAndType(instr.op, &has_result, &has_type);
        instr.type = has_type ? spirv_word(module, &instr, 1) : 0;
        instr.result = has_result ? spirv_word(module, &instr, 1 + has_type) : 0;
        LIST_PUSH(&module->arena, module->instrs, instr);
        at += instr.word_count;
    }
    LIST_EACH (instr, module->instrs) {
        if (instr->result)
            spirv_id(module, instr->result)->def = instr;
    }
}

static void read_annotation(SpirvModule *module, const SpirvInstr *instr) {
    switch (instr->op) {
    case SpvOpName:
        spirv_id(module, spirv_word(module, instr, 1))->name = spirv_string(module, instr, 2);
        break;
    case SpvOpEntryPoint: LIST_PUSH(&module->arena, module->entry_points, instr); break;
    case SpvOpDecorate: {
        SpirvId *target = spirv_id(module, spirv_word(module, instr, 1));
        LIST_PUSH(&module->arena, target->decorations, instr);
        break;
    }
    case SpvOpGroupDecorate:
        for (uint32_t i = 2; i < instr->word_count; i++) {
            SpirvId *target = spirv_id(module, instr->words[i]), group = *spirv_id(module, instr->words[1]);
            for (uint32_t d = 0; d < group.decorations.count &&
                                 spirv_def(module, instr->words[i])->op != SpvOpDecorationGroup;
                 d++)
                LIST_PUSH(&module->arena, target->decorations, group.decorations.items[d]);
        }
        break;
    case SpvOpMemberName:
    case SpvOpMemberDecorate: {
        SpirvId *target = spirv_id(module, spirv_word(module, instr, 1));
        LIST_PUSH(&module->arena, target->member_notes, instr);
        break;
    }
    case SpvOpGroupMemberDecorate: FAIL(module->failure, "OpGroupMemberDecorate is not supported");
    case SpvOpCapability: module->is_shader &= spirv_word(module, instr, 1) != SpvCapabilityKernel; break;
    default: break;
    }
}

static void add_edge(SpirvModule *module, const SpirvFunction *function, Graph *graph, uint32_t from,
                     uint32_t label) {
    uint32_t to = spirv_id(module, label)->block_index;
    if (to >= function->blocks.count || function->blocks.items[to].first->result != label)
        BROKEN(module, "a branch goes to id %u, which is no block of its function", label);
    graph_add_edge(graph, from, to);
}

// Stock optimisers leave blocks before their dominators, so no order is assumed.
static void order_blocks(SpirvModule *module, SpirvFunction *function) {
    Graph graph = graph_create(&module->arena, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const SpirvInstr *end = function->blocks.items[i].last;
        if (end->op == SpvOpBranch)
            add_edge(module, function, &graph, i, spirv_word(module, end, 1));
        for (uint32_t word = 2; end->op == SpvOpBranchConditional && word <= 3; word++)
            add_edge(module, function, &graph, i, spirv_word(module, end, word));
        for (uint32_t word = 2; end->op == SpvOpSwitch && word < end->word_count;
             word += spirv_case_words(module, end))
            add_edge(module, function, &graph, i, end->words[word]);
    }
    NodeList order = graph_order(&graph, 0);
    SpirvBlock *unplaced =
        arena_copy(&module->arena, function->blocks.items, function->blocks.count, sizeof(SpirvBlock));
    uint32_t placed = 0;
    LIST_EACH (node, order) {
        function->blocks.items[placed++] = unplaced[*node];
        unplaced[*node].first = NULL;
    }
    function->reachable_count = placed;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        if (unplaced[i].first)
            function->blocks.items[placed++] = unplaced[i];
    }
    for (uint32_t i = 0; i < function->blocks.count; i++)
        module->ids[function->blocks.items[i].first->result].block_index = i;
}

static void read_functions(SpirvModule *module) {
    SpirvFunction *function = NULL;
    LIST_EACH (instr, module->instrs) {
        if (instr->op == SpvOpFunction) {
            if (function)
                BROKEN(module, "a function starts inside another");
            function = spirv_id(module, instr->result)->function =
                ARENA_NEW(&module->arena, SpirvFunction, 1);
            function->header = instr;
        } else if (!function) {
            if (instr->op == SpvOpVariable)
                LIST_PUSH(&module->arena, module->variables, instr);
        } else if (instr->op == SpvOpFunctionEnd) {
            if (function->blocks.count)
                order_blocks(module, function);
            function = NULL;
        } else if (instr->op == SpvOpLabel) {
            spirv_id(module, instr->result)->block_index = function->blocks.count;
            LIST_PUSH(&module->arena, function->blocks, (SpirvBlock){instr, instr});
        } else if (instr->op == SpvOpFunctionParameter && !function->blocks.count) {
            LIST_PUSH(&module->arena, function->params, instr);
        } else if (function->blocks.count && !spirv_is_debug_note(module, instr)) {
            LIST_LAST(function->blocks).last = instr;
        }
    }
    if (function)
        BROKEN(module, "the module ends inside a function");
}

static void find_addressed_functions(SpirvModule *module) {
    bool *is_listed = ARENA_NEW(&module->arena, bool, module->id_bound);
    LIST_EACH (instr, module->instrs) {
        if (!spirv_takes_function_address(module, instr))
            continue;
        const SpirvFunction *function = spirv_function(module, spirv_word(module, instr, 3));
        if (!is_listed[function->header->result])
            LIST_PUSH(&module->arena, module->addressed_functions, function);
        is_listed[function->header->result] = true;
    }
}

static void adopt(SpirvModule *module, SpirvCode code) {
    spirv_index(module, code.words.items, code.words.count);
    module->notes = code.notes.items;
    module->note_count = module->note_count ? code.notes.count : 0;
}

void spirv_read(SpirvModule *module, const void *bytes, size_t size_bytes, const char *path,
                const SpirvTextNote *notes, size_t note_count) {
    module->notes = notes;
    module->note_count = note_count;
    LIST_PUSH(&module->arena, module->files, arena_string(&module->arena, path));
    spirv_index(module, native_words(module, bytes, size_bytes), size_bytes / 4);
    const SpirvAssessment *assessments = spirv_assess(module);
    if (assessments)
        adopt(module, spirv_prune(module, assessments));
    SpirvCode legalized = spirv_legalize(module);
    if (legalized.words.count)
        adopt(module, legalized);

    module->is_shader = true;
    LIST_EACH (instr, module->instrs)
        read_annotation(module, instr);
    spirv_read_debug_information(module, module->notes, module->note_count);
    read_functions(module);
    find_addressed_functions(module);
}
