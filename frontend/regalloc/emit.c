// Lays the blocks out as a flat program, and gives constants and variables their places.
#include <assert.h>
#include <string.h>

#include "base/bits.h"
#include "frontend/ir/rule.h"
#include "frontend/regalloc/regalloc.h"
#include "isa/tuples.h"

enum {
    MAX_CONSTANTS = ISA_NO_ROW - ISA_FIRST_CONSTANT,
    CONSTANT_SLOTS = 2 * MAX_CONSTANTS + 1,
    VARIABLE_ALIGNMENT = 16,
    RETURN_ADDRESS_BYTES = 8
};

// The variables of one routine.
typedef struct {
    uint32_t size_bytes, array_bytes;
} Frame;

typedef struct {
    uint32_t pc;
    const IrInstr *instr;
} Call;

typedef struct {
    IrFunction *function;
    IsaProgram *program;
    LIST(IsaInstr) instrs;
    LIST(IsaConstant) constants;
    LIST(IsaVariable) variables;
    LIST(const IrVariable *) sources; // of each variable
    IsaRow *constant_rows;            // a hash table; 0 is an empty slot
    bool *is_join;                    // by block
    Frame *frames;                    // by routine
    LIST(Call) calls;
} Emitter;

static IsaRow row_for(Emitter *emitter, IsaConstant constant) {
    uint64_t slot = hash_mix(constant.pointer + constant.is_launch_word, constant.value) % CONSTANT_SLOTS;
    for (; emitter->constant_rows[slot]; slot = (slot + 1) % CONSTANT_SLOTS) {
        const IsaConstant *known =
            &emitter->constants.items[emitter->constant_rows[slot] - ISA_FIRST_CONSTANT];
        if (known->is_launch_word == constant.is_launch_word && known->value == constant.value &&
            known->pointer == constant.pointer && known->is_high_word == constant.is_high_word)
            return emitter->constant_rows[slot];
    }
    if (emitter->constants.count == MAX_CONSTANTS)
        FAIL(emitter->function->failure, "the kernel has more than the limit of %d different constants",
             MAX_CONSTANTS);
    emitter->constant_rows[slot] = (IsaRow)(ISA_FIRST_CONSTANT + emitter->constants.count);
    LIST_PUSH(&emitter->program->arena, emitter->constants, constant);
    return emitter->constant_rows[slot];
}

static IsaRow constant_row(Emitter *emitter, bool is_launch_word, uint32_t value) {
    return row_for(emitter, (IsaConstant){.is_launch_word = is_launch_word, .value = value});
}

static uint32_t reserve(Emitter *emitter, uint32_t *total_bytes, const IsaVariable *variable,
                        uint32_t limit_bytes) {
    uint64_t natural = UINT64_C(1) << lowest_bit(variable->size_bytes | VARIABLE_ALIGNMENT);
    uint64_t offset = round_up(*total_bytes, natural), end = offset + variable->size_bytes;
    if (end > limit_bytes)
        FAIL(emitter->function->failure,
             "with '%s' the kernel needs %llu bytes of %s memory; the limit is %u", variable->name,
             (unsigned long long)end, isa_space_name(variable->space), limit_bytes);
    *total_bytes = (uint32_t)end;
    return (uint32_t)offset;
}

static uint32_t reserve_in_frame(Emitter *emitter, Frame *frame, const IsaVariable *variable) {
    frame->size_bytes = MAX(frame->size_bytes, ISA_FRAME_HEADER_BYTES);
    if (variable->element.size_bytes && variable->element.size_bytes < variable->size_bytes)
        frame->array_bytes += variable->size_bytes;
    return reserve(emitter, &frame->size_bytes, variable, FRONTEND_MAX_PRIVATE_BYTES);
}

// Variables get their regions as they are first met, so unused ones take no room.
static uint32_t region_of(Emitter *emitter, IrVariable *source) {
    IsaProgram *program = emitter->program;
    if (source->region)
        return source->region;
    if (emitter->variables.count == ISA_MAX_REGIONS / 2)
        FAIL(emitter->function->failure, "the kernel keeps more than the limit of %d variables in memory",
             ISA_MAX_REGIONS / 2);
    IsaVariable variable = source->declared;
    variable.name = arena_string(&program->arena, variable.name);
    variable.element = isa_layout_copy(&program->arena, variable.element);
    if (variable.space == ISA_LOCAL)
        variable.offset_bytes =
            reserve(emitter, &program->local_bytes, &variable, FRONTEND_MAX_VARIABLE_BYTES);
    program->reserved_local_bytes += variable.is_reserved ? variable.size_bytes : 0;
    variable.is_in_frame = source->routine;
    if (variable.is_in_frame)
        variable.offset_bytes = reserve_in_frame(emitter, &emitter->frames[source->routine], &variable);
    else if (variable.space == ISA_PRIVATE)
        variable.offset_bytes =
            reserve(emitter, &program->private_bytes, &variable, FRONTEND_MAX_PRIVATE_BYTES);
    LIST_PUSH(&program->arena, emitter->variables, variable);
    LIST_PUSH(&emitter->function->scratch, emitter->sources, source);
    return source->region = emitter->variables.count;
}

static uint64_t pointer_bits(Emitter *emitter, const IrValue *address) {
    return isa_pointer(region_of(emitter, address->variable), (int64_t)address->bits);
}

// The pointers among them bring in further variables.
static void copy_initial_contents(Emitter *emitter) {
    for (uint32_t i = 0; i < emitter->sources.count; i++) {
        const IrVariable *source = emitter->sources.items[i];
        if (!source->declared.initial)
            continue;
        uint8_t *bytes =
            arena_copy(&emitter->program->arena, source->declared.initial, source->declared.size_bytes, 1);
        IsaInitialPointer *pointers =
            ARENA_NEW(&emitter->program->arena, IsaInitialPointer, source->initial_pointers.count);
        LIST_EACH (pointer, source->initial_pointers) {
            uint64_t bits = pointer_bits(emitter, pointer->address);
            memcpy(bytes + pointer->offset_bytes, &bits, sizeof bits);
            pointers[pointer - source->initial_pointers.items] =
                (IsaInitialPointer){pointer->offset_bytes, bits};
        }
        emitter->variables.items[i].pointers = pointers;
        emitter->variables.items[i].pointer_count = source->initial_pointers.count;
        emitter->variables.items[i].initial = bytes;
    }
}

static IsaRow row_of(Emitter *emitter, const IrValue *value, uint32_t word) {
    if (!value || word >= ir_words(value))
        return ISA_NO_ROW;
    if (value->kind == IR_RESULT)
        return (IsaRow)(emitter->program->first_row[value->file] + value->registers[word]);
    if (value->kind == IR_LAUNCH)
        return constant_row(emitter, true, (uint32_t)value->bits + word);
    if (value->kind == IR_CONSTANT)
        return constant_row(emitter, false, (uint32_t)(value->bits >> 32 * word));
    uint64_t pointer = pointer_bits(emitter, value);
    bool is_high = word + value->registers[0], is_tagged = value->variable->declared.space >= ISA_LOCAL;
    return row_for(emitter, (IsaConstant){.value = (uint32_t)(pointer >> 32 * is_high),
                                          .pointer = is_tagged ? 0 : pointer,
                                          .is_high_word = is_high && !is_tagged});
}

static IsaOperand operand_of(Emitter *emitter, const IrValue *value) {
    IsaRow low = row_of(emitter, value, 0);
    return (IsaOperand){low, row_of(emitter, value, 1)};
}

static IsaInstr translate(Emitter *emitter, const IrInstr *from) {
    assert(from->op != OP_PHI && from->src_count <= ISA_MAX_SOURCES);
    IsaInstr instr = ir_without_operands(from);
    for (uint32_t i = 0; i < ISA_MAX_RESULTS; i++) {
        const IrValue *result = i < from->dst_count ? from->dst[i] : NULL;
        instr.dst[i] = operand_of(emitter, result);
        instr.names[i] = result && result->name ? arena_string(&emitter->program->arena, result->name) : NULL;
    }
    for (uint32_t i = 0; i < ISA_MAX_SOURCES; i++)
        instr.src[i] = operand_of(emitter, i < from->src_count ? from->src[i] : NULL);
    if (from->op == OP_SPILL || from->op == OP_FILL)
        instr.access = (IsaAccess){.space = ISA_PRIVATE,
                                   .element_bytes = (uint8_t)(4 * ir_words(from->dst[0])),
                                   .element_count = 1,
                                   .alignment_bytes = 4};
    assert(isa_has_aligned_tuples(emitter->program, &instr));
    return instr;
}

static bool moves_nothing(const IsaInstr *instr) {
    const IsaOperand *dst = instr->dst, *src = instr->src;
    return (instr->op == OP_LOW && dst->low == src->low) || (instr->op == OP_HIGH && dst->low == src->high) ||
           (instr->op == OP_PACK && dst->low == src[0].low && dst->high == src[1].low);
}

// A block that only jumps forward is left out.
static bool is_skipped(const Emitter *emitter, const IrBlock *block) {
    return block->index && block->first->op == OP_JUMP && !emitter->is_join[block->index] &&
           block->succs[0]->index != block->index && block->preds.count == 1;
}

static const IrBlock *destination(const Emitter *emitter, const IrBlock *block) {
    while (is_skipped(emitter, block))
        block = block->succs[0];
    return block;
}

static void append(Emitter *emitter, IsaInstr instr) {
    LIST_PUSH(&emitter->function->scratch, emitter->instrs, instr);
}

static IsaInstr control_like(Emitter *emitter, IsaOp op, const IrInstr *neighbour) {
    return translate(emitter, &(IrInstr){.op = op,
                                         .flags = ISA_UNIFORM,
                                         .location = neighbour->location,
                                         .live_registers = neighbour->live_registers});
}

// Targets are block indices until every block has its place.
static void emit_ending(Emitter *emitter, const IrBlock *block, const IrBlock *next) {
    if (!block->succ_count) {
        append(emitter, translate(emitter, block->last));
        return;
    }
    const IrBlock *otherwise = destination(emitter, block->succs[block->succ_count - 1]);
    if (ir_ends_in(block, OP_CALL)) {
        LIST_PUSH(&emitter->function->scratch, emitter->calls, (Call){emitter->instrs.count, block->last});
        append(emitter, translate(emitter, block->last));
    } else if (block->succ_count == 2) {
        IsaInstr branch = translate(emitter, block->last);
        const IrBlock *taken = destination(emitter, block->succs[0]);
        if (taken == next) {
            taken = otherwise;
            otherwise = next;
            branch.flags |= ISA_NEGATED;
        }
        branch.target = taken->index;
        branch.reconverge = block->reconverge ? block->reconverge->index : ISA_NOWHERE;
        branch.rejoin = block->rejoin ? block->rejoin->index : ISA_NOWHERE;
        append(emitter, branch);
    }
    if (otherwise != next) {
        IsaInstr jump = control_like(emitter, OP_JUMP, block->last);
        jump.target = otherwise->index;
        append(emitter, jump);
    }
}

// A call's `stack_bytes` must not be more than a GPU takes, whose compiler may keep in registers what we do
// not. So it is the return address, and the arrays that even the optimised build leaves in memory.
static void link_calls(Emitter *emitter, const uint32_t *block_starts) {
    IsaProgram *program = emitter->program;
    LIST_EACH (call, emitter->calls) {
        IsaInstr *instr = &emitter->instrs.items[call->pc];
        const Frame *frame = &emitter->frames[call->instr->callee];
        instr->callee = block_starts[destination(emitter, call->instr->block->succs[IR_TO_CALLEE])->index];
        if (!call->instr->is_tail_call)
            instr->stack_bytes =
                RETURN_ADDRESS_BYTES + (emitter->function->target.optimize ? frame->array_bytes : 0);
        uint64_t frame_bytes = round_up(MAX(frame->size_bytes, ISA_FRAME_HEADER_BYTES), VARIABLE_ALIGNMENT);
        program->frame_bytes = MAX(program->frame_bytes, (uint32_t)frame_bytes);
    }
}

static void emit_blocks(Emitter *emitter) {
    IrFunction *function = emitter->function;
    uint32_t *start = ARENA_NEW(&function->scratch, uint32_t, function->blocks.count);
    IrBlockList kept = {0};
    EACH_BLOCK (block, function) {
        if (!is_skipped(emitter, block))
            LIST_PUSH(&function->scratch, kept, block);
    }
    for (uint32_t i = 0; i < kept.count; i++) {
        const IrBlock *block = kept.items[i];
        start[block->index] = emitter->instrs.count;
        if (emitter->is_join[block->index])
            append(emitter, control_like(emitter, OP_JOIN, block->first));
        for (const IrInstr *from = block->first; from != block->last; from = from->next) {
            IsaInstr instr = translate(emitter, from);
            if (moves_nothing(&instr))
                continue;
            for (uint32_t result = 0; result < from->dst_count; result++)
                ir_source_add_assignments(&function->source, emitter->instrs.count, result,
                                          from->dst[result]->holders);
            append(emitter, instr);
        }
        emit_ending(emitter, block, i + 1 < kept.count ? kept.items[i + 1] : NULL);
    }
    LIST_EACH (instr, emitter->instrs) {
        instr->target = instr->target == ISA_NOWHERE ? ISA_NOWHERE : start[instr->target];
        instr->reconverge = instr->reconverge == ISA_NOWHERE ? ISA_NOWHERE : start[instr->reconverge];
        instr->rejoin = instr->rejoin == ISA_NOWHERE ? ISA_NOWHERE : start[instr->rejoin];
    }
    link_calls(emitter, start);
}

static void copy_tables(const IrFunction *function, IsaProgram *program) {
    Arena *arena = &program->arena;
    IsaPrint *prints = arena_copy(arena, function->prints.items, function->prints.count, sizeof *prints);
    for (uint32_t i = 0; i < function->prints.count; i++)
        prints[i].arguments =
            arena_copy(arena, prints[i].arguments, prints[i].argument_count, sizeof(IsaPrintArgument));
    const char **files = ARENA_NEW(arena, const char *, function->files.count);
    for (uint32_t i = 0; i < function->files.count; i++)
        files[i] = arena_string(arena, function->files.items[i]);
    program->prints = prints;
    program->print_count = function->prints.count;
    program->files = files;
    program->source = ir_source_finish(&function->source, files, arena);
    program->file_count = function->files.count;
}

void regalloc_emit(IrFunction *function, const uint32_t file_sizes[ISA_FILE_COUNT], IsaProgram *program) {
    assert(function->knows & IR_KNOWS_REGISTERS);
    for (IsaFile file = 0; file < ISA_FILE_COUNT; file++)
        program->first_row[file + 1] = program->first_row[file] + file_sizes[file];
    if (program->first_row[ISA_FILE_COUNT] > ISA_FIRST_CONSTANT)
        FAIL(function->failure, "the kernel has more than the limit of %d values live at once",
             ISA_FIRST_CONSTANT);
    Emitter emitter = {.function = function,
                       .program = program,
                       .constant_rows = ARENA_NEW(&function->scratch, IsaRow, CONSTANT_SLOTS),
                       .frames = ARENA_NEW(&function->scratch, Frame, function->routine_count + 1),
                       .is_join = ARENA_NEW(&function->scratch, bool, function->blocks.count)};
    EACH_BLOCK (block, function) {
        if (block->reconverge)
            emitter.is_join[block->reconverge->index] = true;
        if (block->rejoin)
            emitter.is_join[block->rejoin->index] = true;
    }
    LIST_EACH (variable, function->variables) {
        if ((*variable)->is_pinned)
            region_of(&emitter, *variable);
    }
    emit_blocks(&emitter);
    copy_initial_contents(&emitter);
    ir_finish_rules(function, emitter.instrs.items, emitter.instrs.count, program);
    program->instrs =
        arena_copy(&program->arena, emitter.instrs.items, emitter.instrs.count, sizeof(IsaInstr));
    program->instr_count = emitter.instrs.count;
    program->constants = emitter.constants.items;
    program->constant_count = emitter.constants.count;
    program->variables = emitter.variables.items;
    program->variable_count = emitter.variables.count;
    copy_tables(function, program);
}
