// Functions, blocks and calls. A phi and a return value each go through temporaries.
#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/flush_mark.h"
#include "frontend/spirv/lower/constructs.h"
#include "frontend/spirv/reach.h"

enum { NOT_FULLY_UNROLLED = SpvLoopControlDontUnrollMask | SpvLoopControlPartialCountMask };

// What a phi takes from one block.
typedef struct {
    const SpirvInstr *phi;
    uint32_t value, phi_block;
} Handover;

typedef LIST(Handover) HandoverList;

// One inlined copy of a function.
typedef struct {
    const SpirvFunction *function;
    IrBlock **blocks;
    HandoverList *handovers; // by the block that they come from
    IrBlock *after;
    IrVariable **returned;
    Constructs *constructs;
} Call;

IrVariable **lower_temporaries(Lowering *lowering, uint32_t type_id) {
    const SpirvType *type = lower_new_value(lowering, spirv_type(lowering->module, type_id)).type;
    IsaLayout layout = spirv_layout(lowering->module, type);
    IrVariable **temporaries = ARENA_NEW(&lowering->function->arena, IrVariable *, layout.field_count);
    for (uint32_t i = 0; i < layout.field_count; i++)
        temporaries[i] = ir_temporary(lowering->function, lower_field_width(layout.fields[i]));
    return temporaries;
}

void lower_write_temporaries(Lowering *lowering, IrVariable **temporaries, uint32_t type_id, Value value) {
    if (value.type->id != type_id)
        lower_invalid(lowering, "a value has the wrong type");
    for (uint64_t i = 0; i < value.type->scalar_count; i++)
        ir_write_temporary(&lowering->builder, temporaries[i], value.parts[i]);
}

void lower_read_temporaries(Lowering *lowering, IrVariable **temporaries) {
    Value result = lower_result(lowering);
    for (uint64_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] = ir_read_temporary(&lowering->builder, temporaries[i]);
}

// Sets the target's phis for an arrival from `from`, and returns the block to go to.
static IrBlock *prepare_edge(Lowering *lowering, const Call *call, const SpirvBlock *from, uint32_t label) {
    uint32_t index = spirv_id(lowering->module, label)->block_index;
    LIST_EACH (handover, call->handovers[from - call->function->blocks.items]) {
        if (handover->phi_block == index)
            lower_write_temporaries(lowering, lowering->phi_temporaries[handover->phi->result],
                                    handover->phi->type, lower_value(lowering, handover->value));
    }
    return constructs_route(call->constructs, call->blocks[index], index);
}

// Adjacent cases with one target share a test, so that their lanes stay together.
static void lower_switch(Lowering *lowering, const Call *call, const SpirvBlock *block) {
    IrBuilder *b = &lowering->builder;
    const SpirvInstr *instr = lowering->instr;
    uint32_t case_words = spirv_case_words(lowering->module, instr), default_label = lower_word(lowering, 2);
    IrValue *selector = lower_scalar(lowering, 1), *matches = NULL;
    uint64_t value_mask = low_bits(lower_operand(lowering, 1).type->bits);
    for (uint32_t at = 3; at < instr->word_count; at += case_words) {
        uint32_t label = lower_word(lowering, at + case_words - 1), next_label_at = at + 2 * case_words - 1;
        uint64_t literal = instr->words[at] | (case_words == 3 ? (uint64_t)instr->words[at + 1] << 32 : 0);
        if (label == default_label)
            continue;
        IrValue *is_equal = ir_with(b, IR_LIKE(EQ, selector), selector, literal & value_mask);
        matches = matches ? IR2(b, OR, matches, is_equal) : is_equal;
        if (next_label_at < instr->word_count && instr->words[next_label_at] == label)
            continue;
        IrBlock *target = prepare_edge(lowering, call, block, label),
                *next_test = ir_add_block(lowering->function);
        ir_branch(b, matches, target, next_test);
        ir_enter_block(b, next_test);
        matches = NULL;
    }
    ir_jump(b, prepare_edge(lowering, call, block, default_label));
}

static void lower_terminator(Lowering *lowering, const Call *call, const SpirvBlock *block) {
    IrBuilder *builder = &lowering->builder;
    switch (lowering->instr->op) {
    case SpvOpBranch: ir_jump(builder, prepare_edge(lowering, call, block, lower_word(lowering, 1))); break;
    case SpvOpSwitch: lower_switch(lowering, call, block); break;
    case SpvOpUnreachable:
        build_trap(&lowering->builder,
                   build_string(&lowering->builder,
                                "unreachable code, such as the end of a function that must return a value"));
        break;
    case SpvOpReturn:
    case SpvOpReturnValue:
        if (lowering->instr->op == SpvOpReturnValue)
            lower_write_temporaries(lowering, call->returned, call->function->header->type,
                                    lower_operand(lowering, 1));
        ir_jump(builder, constructs_route(call->constructs, call->after, UINT32_MAX));
        break;
    case SpvOpBranchConditional: {
        IrBlock *if_true = prepare_edge(lowering, call, block, lower_word(lowering, 2));
        IrBlock *if_false = prepare_edge(lowering, call, block, lower_word(lowering, 3));
        ir_branch(builder, lower_scalar(lowering, 1), if_true, if_false);
        break;
    }
    default: lower_unsupported(lowering, "Op%s", spirv_op_name(lowering->instr->op));
    }
}

static void lower_block(Lowering *lowering, const Call *call, uint32_t index) {
    const SpirvBlock *block = &call->function->blocks.items[index];
    ir_enter_block(&lowering->builder, call->blocks[index]);
    lowering->last_vector.address = NULL;
    for (const SpirvInstr *instr = block->first + 1; instr <= block->last; instr++) {
        scopes_locate(&lowering->scopes, instr);
        if (instr->op == SpvOpLoopMerge && spirv_word(lowering->module, instr, 3) & NOT_FULLY_UNROLLED)
            call->blocks[index]->keeps_rolled = true;
        if (instr < block->last)
            lower_instruction(lowering, instr);
    }
    lowering->instr = block->last;
    constructs_enter(call->constructs, index);
    lower_terminator(lowering, call, block);
}

static void require_inlinable(Lowering *lowering, const SpirvFunction *function) {
    if (!function->blocks.count)
        lower_unsupported(lowering, "a function without a body");
    if (lowering->callers.count == FRONTEND_MAX_CALL_DEPTH)
        lower_unsupported(lowering, "a chain of more than %d calls", FRONTEND_MAX_CALL_DEPTH);
}

static void begin_phi(Lowering *lowering, const Call *call, const SpirvInstr *phi, uint32_t phi_block) {
    lowering->phi_temporaries[phi->result] = lower_temporaries(lowering, phi->type);
    for (uint32_t at = 3; at + 1 < phi->word_count; at += 2) {
        uint32_t from = spirv_id(lowering->module, phi->words[at + 1])->block_index;
        if (from < call->function->reachable_count)
            LIST_PUSH(&lowering->function->scratch, call->handovers[from],
                      (Handover){phi, phi->words[at], phi_block});
    }
}

static Call begin_call(Lowering *lowering, const SpirvFunction *function) {
    Call call = {.function = function,
                 .blocks = ARENA_NEW(&lowering->function->arena, IrBlock *, function->reachable_count),
                 .handovers =
                     ARENA_NEW(&lowering->function->scratch, HandoverList, function->reachable_count),
                 .after = ir_add_block(lowering->function),
                 .returned = lower_temporaries(lowering, function->header->type)};
    for (uint32_t i = 0; i < function->reachable_count; i++) {
        call.blocks[i] = ir_add_block(lowering->function);
        for (const SpirvInstr *instr = function->blocks.items[i].first;
             instr < function->blocks.items[i].last; instr++) {
            if (instr->op == SpvOpPhi)
                begin_phi(lowering, &call, instr, i);
        }
    }
    call.constructs = constructs_begin(lowering, function, call.blocks, call.after);
    return call;
}

// Returns the temporaries that hold what the function returned. Its parameters already have their values.
static IrVariable **inline_function(Lowering *lowering, const SpirvFunction *function) {
    const SpirvInstr *caller = lowering->instr;
    require_inlinable(lowering, function);
    LIST_PUSH(&lowering->function->arena, lowering->callers, function);
    scopes_enter_function(&lowering->scopes, function);
    for (uint32_t i = 0; i < function->params.count; i++) {
        Value argument = lowering->values[function->params.items[i]->result];
        scopes_pass_argument(&lowering->scopes, i, argument.place ? argument.place->address : NULL);
    }
    Call call = begin_call(lowering, function);
    ir_jump(&lowering->builder, call.blocks[0]);
    for (uint32_t i = 0; i < function->reachable_count; i++)
        lower_block(lowering, &call, i);
    constructs_end(call.constructs);
    lower_end_variables(lowering, function);
    ir_enter_block(&lowering->builder, call.after);
    scopes_leave_function(&lowering->scopes);
    lowering->callers.count--;
    lowering->instr = caller;
    lowering->last_vector.address = NULL;
    return call.returned;
}

// The callee gets its own copy of a struct that is passed by value.
static Value copy_for_callee(Lowering *lowering, const SpirvInstr *param, Value pointer) {
    const SpirvType *type = spirv_pointee(lowering->module, pointer.type);
    Value copy = lower_new_value(lowering, pointer.type);
    copy.parts[0] = lower_declare(lowering, param->result, ISA_PRIVATE, type);
    lower_copy_bytes(lowering, lower_place(lowering, copy), lower_place(lowering, pointer),
                     ir_wide(&lowering->builder, type->size_bytes));
    return copy;
}

static void set_param(Lowering *lowering, const SpirvInstr *param, Value argument) {
    bool by_value = spirv_param_has(lowering->module, param->result, SpvFunctionParameterAttributeByVal);
    lowering->values[param->result] = by_value ? copy_for_callee(lowering, param, argument) : argument;
}

// `count` is how many scalars have gone this way already.
static Value receive(Lowering *lowering, BuildRoutine *routine, BuildCarriers *carriers, uint32_t *count,
                     uint32_t type_id) {
    Value value = lower_new_value(lowering, spirv_type(lowering->module, type_id));
    IsaLayout layout = spirv_layout(lowering->module, value.type);
    for (uint32_t i = 0; i < layout.field_count; i++)
        value.parts[i] = build_receive(&lowering->builder, routine, carriers, (*count)++,
                                       lower_field_width(layout.fields[i]));
    return value;
}

static void build_routine(Lowering *lowering, BuildRoutine *routine) {
    IrBuilder *b = &lowering->builder;
    const SpirvFunction *function = routine->function;
    uint32_t count = 0;
    LIST_EACH (param, function->params)
        set_param(lowering, *param, receive(lowering, routine, &routine->arguments, &count, (*param)->type));
    IrVariable **returned = inline_function(lowering, function);
    for (uint32_t i = 0; i < spirv_type(lowering->module, function->header->type)->scalar_count; i++)
        build_send(b, routine, &routine->results, i, ir_read_temporary(b, returned[i]));
    build_return(b);
}

static void call_routine(Lowering *lowering, BuildRoutine *routine) {
    const SpirvFunction *callee = routine->function;
    const SpirvInstr *call = lowering->instr;
    uint32_t count = 0;
    for (uint32_t i = 0; i < callee->params.count; i++) {
        Value argument = lower_operand(lowering, 4 + i);
        for (uint64_t part = 0; part < argument.type->scalar_count; part++)
            build_send(&lowering->builder, routine, &routine->arguments, count++, argument.parts[part]);
    }
    build_call(&lowering->builder, routine);
    lowering->values[call->result] =
        receive(lowering, routine, &routine->results, &(uint32_t){0}, call->type);
    lowering->last_vector.address = NULL;
}

// NULL where the call is to be inlined. Of the languages, only CUDA and HIP allow recursion.
static BuildRoutine *routine_for(Lowering *lowering, const SpirvFunction *callee) {
    BuildRoutine *routine = build_find_routine(&lowering->routines, callee);
    for (uint32_t i = 0; !routine && i < lowering->callers.count; i++) {
        if (lowering->callers.items[i] != callee)
            continue;
        const char *name = lowering->module->ids[callee->header->result].name;
        if (!lowering->kernel->signature.is_cuda)
            lower_unsupported(lowering, "recursion, as in '%s',",
                              name ? cxx_declaration(&lowering->module->arena, name) : "this call");
        routine = build_add_routine(&lowering->builder, &lowering->routines, callee,
                                    lowering->scopes.copies.items[i].call_site);
    }
    return routine;
}

static bool is_within_recursion(const Lowering *lowering) {
    LIST_EACH (caller, lowering->callers) {
        if (build_find_routine(&lowering->routines, *caller))
            return true;
    }
    return false;
}

static void build_due_routines(Lowering *lowering) {
    if (is_within_recursion(lowering))
        return;
    for (BuildRoutine *routine; (routine = build_next_routine(&lowering->builder, &lowering->routines));)
        build_routine(lowering, routine);
}

void lower_call(Lowering *lowering, const SpirvFunction *callee) {
    BuildRoutine *routine = routine_for(lowering, callee);
    if (routine) {
        call_routine(lowering, routine);
        return;
    }
    for (uint32_t i = 0; i < callee->params.count; i++) {
        const SpirvInstr *param = callee->params.items[i];
        Value argument = lower_operand(lowering, 4 + i);
        if (lowering->instr->op == SpvOpFunctionPointerCallINTEL)
            argument.type = spirv_type(lowering->module, param->type);
        set_param(lowering, param, argument);
    }
    IrVariable **returned = inline_function(lowering, callee);
    build_due_routines(lowering);
    lower_read_temporaries(lowering, returned);
}

static void lower_direct_call(Lowering *lowering) {
    const SpirvFunction *callee = spirv_function(lowering->module, lower_word(lowering, 3));
    const char *import = spirv_import_name(lowering->module, callee->header->result);
    if (import)
        lower_intrinsic(lowering, import);
    else if (callee->header->type != lowering->instr->type)
        lower_invalid(lowering, "the result has the wrong type");
    else
        lower_call(lowering, callee);
}

static bool lower_flow(Lowering *lowering) {
    switch (lowering->instr->op) {
    case SpvOpNop:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
    case SpvOpAssumeTrueKHR: break;
    case SpvOpPhi:
        lower_read_temporaries(lowering, lowering->phi_temporaries[lowering->instr->result]);
        break;
    case SpvOpFunctionCall: lower_direct_call(lowering); break;
    case SpvOpExtInst: lower_extended(lowering); break;
    default: return false;
    }
    return true;
}

void lower_instruction(Lowering *lowering, const SpirvInstr *instr) {
    static bool (*const families[])(Lowering *) = {
        lower_flow,     lower_function_pointer,   lower_memory,          lower_addressing,
        lower_constant, lower_cooperative_matrix, lower_composite,       lower_conversion,
        lower_matrix,   lower_arithmetic,         lower_synchronization, lower_group,
        lower_image};
    lowering->instr = instr;
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (!families[i](lowering))
            continue;
        if (lowering->paths)
            lower_follow_subscripts(lowering);
        return;
    }
    lower_unsupported(lowering, "Op%s", spirv_op_name(instr->op));
}

static bool asks_for_flushing(const SpirvModule *module) {
    for (uint32_t id = 1; id < module->id_bound; id++) {
        if (module->ids[id].name && strcmp(module->ids[id].name, SPIRV_FLUSH_MARK) == 0)
            return true;
    }
    return false;
}

void spirv_lower(SpirvModule *module, const SpirvKernel *kernel, IrBuilder *builder) {
    IrFunction *function = builder->function;
    Lowering lowering = {.module = module,
                         .kernel = kernel,
                         .function = function,
                         .instr = kernel->entry_point,
                         .builder = *builder,
                         .values = ARENA_NEW(&function->scratch, Value, module->id_bound),
                         .phi_temporaries = ARENA_NEW(&function->scratch, IrVariable **, module->id_bound)};
    LIST_EACH (file, module->files)
        build_add_file(function, *file);
    if (spirv_inlined_size(module, kernel->function->header->result) > FRONTEND_MAX_INSTRUCTIONS)
        lower_unsupported(&lowering, "a kernel of more than %d instructions, once its calls are inlined,",
                          FRONTEND_MAX_INSTRUCTIONS);
    lowering.scopes =
        (Scopes){.module = module, .builder = &lowering.builder, .kernel_name = kernel->signature.name};
    if (!function->target.optimize) {
        lowering.paths = ARENA_NEW(&function->scratch, const LowerPath *, module->id_bound);
        lowering.held_paths = ARENA_NEW(&function->scratch, const LowerPath *, module->id_bound);
    }
    lowering.builder.flushes_subnormals = asks_for_flushing(module);
    lower_prologue(&lowering);
    inline_function(&lowering, kernel->function);
    if (lowering.routines.list.count)
        lower_unsupported(&lowering, "a kernel that calls itself");
    build_exit(&lowering.builder);
    constructs_restore_dominance(&lowering);
}
