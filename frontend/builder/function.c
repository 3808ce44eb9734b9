// The start and end of a function, its errors, and its control flow.
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/bits.h"
#include "frontend/builder/builder.h"

IrBuilder build_begin(IrFunction *function) {
    return (IrBuilder){.function = function, .block = ir_add_block(function)};
}

// A prologue has no lines of its own; it gets the first line that follows.
void build_finish(IrFunction *function) {
    assert(function->files.count);
    EACH_BLOCK (block, function) // one that nothing leads to may be left open
        assert((block->index && !block->preds.count) || block->succ_count || ir_ends_in(block, OP_EXIT) ||
               ir_ends_in(block, OP_RETURN));
    IsaLocation first = {0};
    uint32_t first_rank = UINT32_MAX;
    EACH_BLOCK (block, function) {
        for (const IrInstr *instr = block->first; instr && block->source_rank < first_rank;
             instr = instr->next) {
            if (instr->location.line) {
                first = instr->location;
                first_rank = block->source_rank;
            }
        }
    }
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block)
            instr->location = instr->location.line || !first.line ? instr->location : first;
    }
}

uint16_t build_add_file(IrFunction *function, const char *path) {
    LIST_PUSH(&function->arena, function->files, path);
    return (uint16_t)(function->files.count - 1);
}

static _Noreturn void fail_here(const IrBuilder *b, const char *subject, const char *predicate) {
    const char *file = b->function->files.items[b->location.file];
    if (b->location.line)
        FAIL(b->function->failure, "%s:%u: %s%s", file, b->location.line, subject, predicate);
    FAIL(b->function->failure, "%s: %s%s", file, subject, predicate);
}

void build_fail(const IrBuilder *b, const char *problem, ...) {
    char text[sizeof(Error) / 2];
    va_list arguments;
    va_start(arguments, problem);
    (void)vsnprintf(text, sizeof text, problem, arguments);
    va_end(arguments);
    fail_here(b, text, "");
}

void build_unsupported(const IrBuilder *b, const char *what, ...) {
    char text[sizeof(Error) / 2];
    va_list arguments;
    va_start(arguments, what);
    (void)vsnprintf(text, sizeof text, what, arguments);
    va_end(arguments);
    fail_here(b, text, " is not supported");
}

void build_exit(IrBuilder *b) {
    ir_append(b, OP_EXIT, 0);
}

void build_trap(IrBuilder *b, IrValue *message) {
    ir_append(b, OP_TRAP, 1)->src[0] = message;
    build_exit(b);
}

IrBlock *build_begin_if(IrBuilder *b, IrValue *condition) {
    IrBlock *body = ir_add_block(b->function), *after = ir_add_block(b->function);
    ir_branch(b, condition, body, after);
    ir_enter_block(b, body);
    return after;
}

void build_end_if(IrBuilder *b, IrBlock *after) {
    ir_jump(b, after);
    ir_enter_block(b, after);
}

static void end_case(IrBuilder *builder, BuildCases *cases) {
    if (!cases->after) {
        cases->after = ir_add_block(builder->function);
        return;
    }
    ir_jump(builder, cases->after);
    ir_enter_block(builder, cases->next ? cases->next : cases->after);
    cases->next = NULL;
}

void build_case(IrBuilder *builder, BuildCases *cases, uint32_t values) {
    end_case(builder, cases);
    if (values == BUILD_OTHER_CASES)
        return;
    IrValue *matches = ir_constant(builder->function, IR_BOOL, 0);
    EACH_LANE (value, values)
        matches = IR2(builder, OR, ir_with(builder, OP_EQ32, cases->selector, value), matches);
    IrBlock *body = ir_add_block(builder->function);
    cases->next = ir_add_block(builder->function);
    ir_branch(builder, matches, body, cases->next);
    ir_enter_block(builder, body);
}

void build_end_cases(IrBuilder *builder, BuildCases *cases) {
    end_case(builder, cases);
}
