#define SPV_ENABLE_UTILITY_CODE
#include "frontend/spirv/read.h"

#include <string.h>

#include "base/bits.h"
#include "frontend/ir/graph.h"
#include "frontend/spirv/cooperative.h"
#include "frontend/spirv/debug.h"
#include "frontend/spirv/legalize.h"
#include "frontend/spirv/prune.h"
#include "frontend/target.h"

// The header defines this inline, and leaves its one external definition to the user.
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult,
                                bool *hasResultType); // NOLINT(readability-redundant-declaration)

enum { MAX_ID_BOUND = 0x3fffff };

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
        SPIRV_BROKEN(module, "the module is cut short, at %zu bytes", size_bytes);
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

// Splits the words into instructions, and finds the definition of each id.
static void index_instructions(SpirvModule *module, const uint32_t *words, size_t word_count) {
    module->header = words;
    module->id_bound = words[SPIRV_ID_BOUND_WORD];
    if (module->id_bound > MAX_ID_BOUND)
        SPIRV_BROKEN(module, "its id bound of %u is past the limit of %d", module->id_bound, MAX_ID_BOUND);
    module->ids = ARENA_NEW(&module->arena, SpirvId, module->id_bound);
    module->instrs.count = 0;
    for (size_t at = SPIRV_HEADER_WORDS; at < word_count;) {
        SpirvInstr instr = {.words = words + at,
                            .word_count = words[at] >> SpvWordCountShift,
                            .op = words[at] & SpvOpCodeMask};
        if (!instr.word_count || instr.word_count > word_count - at)
            SPIRV_BROKEN(module, "the instruction at byte %zu %s", 4 * at,
                         instr.word_count ? "is cut short" : "has a length of zero");
        const SpirvMatrixSyntax *syntax = spirv_matrix_syntax(instr.op);
        bool has_result = syntax && syntax->has_result, has_type = syntax && syntax->has_type;
        if (!syntax)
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
        SPIRV_BROKEN(module, "a branch goes to id %u, which is no block of its function", label);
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
                SPIRV_BROKEN(module, "a function starts inside another");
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
        SPIRV_BROKEN(module, "the module ends inside a function");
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
    index_instructions(module, code.words.items, code.words.count);
    module->notes = code.notes.items;
    module->note_count = module->note_count ? code.notes.count : 0;
}

void spirv_read(SpirvModule *module, const void *bytes, size_t size_bytes, const char *path,
                const SpirvTextNote *notes, size_t note_count) {
    module->notes = notes;
    module->note_count = note_count;
    LIST_PUSH(&module->arena, module->files, arena_string(&module->arena, path));
    index_instructions(module, native_words(module, bytes, size_bytes), size_bytes / 4);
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

typedef struct {
    SpirvModule module;
    Text *code;
    SpirvPass *pass;
} Rewrite;

static void run_pass(void *context) {
    Rewrite *rewrite = context;
    spirv_read(&rewrite->module, text_string(rewrite->code), rewrite->code->length, "", NULL, 0);
    SpirvCode made = rewrite->pass(&rewrite->module);
    text_release(rewrite->code);
    text_append(rewrite->code, (const char *)made.words.items, made.words.count * sizeof *made.words.items);
}

bool spirv_rewrite(Text *code, SpirvPass *pass, Error *error) {
    Failure failure = {.error = error};
    Rewrite rewrite = {{.failure = &failure}, code, pass};
    bool succeeded = failure_catch(&failure, run_pass, &rewrite);
    arena_release(&rewrite.module.arena);
    return succeeded;
}
