#include "frontend/ir/print.h"

#include <inttypes.h>

#include "isa/disassemble.h"

// Those that the mnemonic or the guard does not show.
const IrFlagName ir_flag_names[] = {{ISA_NO_SIGNED_WRAP, "no_wrap"},
                                    {ISA_VOLATILE, "volatile"},
                                    {ISA_ASYNC_COPY, "async_copy"},
                                    {ISA_NAMED, "named"},
                                    {ISA_COLLECTIVE, "collective"},
                                    {ISA_COPY, "copy"},
                                    {ISA_SET_ELSEWHERE, "set_elsewhere"},
                                    {ISA_FOLDED, "folded"},
                                    {ISA_UNIFORM, "uniform"},
                                    {ISA_ORDERED, "ordered"},
                                    {ISA_LOOP_TEST, "loop_test"},
                                    {0, NULL}};

typedef struct {
    const IrFunction *function;
    Text *text;
    uint32_t *numbers; // by value
} Printer;

static void print_value(const Printer *printer, const IrValue *value, IsaType type) {
    Text *text = printer->text;
    while (value->replacement)
        value = value->replacement;
    switch (value->kind) {
    case IR_RESULT: text_format(text, "%%%c%u", "pwd"[value->width], printer -> numbers[value->id]); return;
    case IR_ADDRESS:
        text_format(text, "&%s", value->variable->declared.name);
        if (value->variable->is_temporary)
            text_format(text, ".%u", value->variable->id);
        if (value->bits)
            text_format(text, "%+" PRId64, (int64_t)value->bits);
        return;
    case IR_LAUNCH:
        text_format(text, "$");
        isa_format_launch_word(text, printer->function->signature, (uint32_t)value->bits);
        break;
    case IR_CONSTANT:
        if (value->width == IR_BOOL)
            text_format(text, value->bits ? "true" : "false");
        else
            isa_format_number(text, value->bits, value->width == IR_WIDE, type);
        break;
    }
    text_format(text, "%s", value->width == IR_WIDE ? ":64" : "");
}

static bool continues(uint32_t tuples, uint32_t index) {
    return index < ISA_MAX_SOURCES && tuples >> index & 1;
}

static void open_operand(Text *text, uint32_t tuples, uint32_t index, const char *separator) {
    text_format(text, "%s%s", separator,
                !continues(tuples, index) && continues(tuples, index + 1) ? "{" : "");
}

static void close_operand(Text *text, uint32_t tuples, uint32_t index) {
    text_format(text, "%s", continues(tuples, index) && !continues(tuples, index + 1) ? "}" : "");
}

static void print_results(const Printer *printer, const IrInstr *instr) {
    uint32_t tuples = ir_tuples(instr).dst;
    for (uint32_t i = 0; i < instr->dst_count; i++) {
        IsaFile file = instr->dst[i]->file;
        open_operand(printer->text, tuples, i, i ? ", " : "");
        print_value(printer, instr->dst[i], ISA_NONE);
        text_format(printer->text, "%s",
                    file == ISA_FILE_UNIFORM ? ":u"
                    : file == ISA_FILE_SPILL ? ":s"
                                             : "");
        close_operand(printer->text, tuples, i);
    }
    text_format(printer->text, "%s", instr->dst_count ? " = " : "");
}

static void print_address(const Printer *printer, const IrInstr *instr) {
    text_format(printer->text, " [");
    print_value(printer, instr->src[ISA_SRC_BASE], ISA_U64);
    if (instr->src[ISA_SRC_INDEX]) {
        text_format(printer->text, " + ");
        print_value(printer, instr->src[ISA_SRC_INDEX], ISA_S32);
        text_format(printer->text, "*%u%s", instr->access.scale_bytes,
                    instr->access.index_is_unsigned ? "u" : "");
    }
    if (instr->access.offset_bytes)
        text_format(printer->text, " + %d", instr->access.offset_bytes);
    text_format(printer->text, "]");
}

static void print_sources(const Printer *printer, const IrInstr *instr) {
    Text *text = printer->text;
    uint32_t tuples = ir_tuples(instr).src;
    if (ir_has_address(instr))
        print_address(printer, instr);
    for (uint32_t i = ir_has_address(instr) ? ISA_SRC_DATA : 0; i < instr->src_count; i++) {
        open_operand(text, tuples, i, i ? ", " : " ");
        print_value(printer, instr->src[i], i < 3 ? isa_ops[instr->op].operands[i] : ISA_NONE);
        close_operand(text, tuples, i);
        if (instr->op == OP_PHI)
            text_format(text, " block%u", instr->block->preds.items[i]->index);
    }
    if (ir_has_address(instr) && instr->src[ISA_SRC_GUARD]) {
        text_format(text, " if %s", instr->flags & ISA_NEGATED ? "!" : "");
        print_value(printer, instr->src[ISA_SRC_GUARD], ISA_PRED);
    }
    if (instr->op == OP_SPECIAL)
        text_format(text, " %s", isa_special_names[instr->special]);
}

static void print_edges(Text *text, const IrBlock *block) {
    for (uint32_t i = 0; i < block->succ_count; i++)
        text_format(text, "%s block%u", block->succ_count == 2 ? "," : "", block->succs[i]->index);
    if (block->succ_count == 2 && block->reconverge)
        text_format(text, ", join at block%u", block->reconverge->index);
    if (block->succ_count == 2 && block->rejoin)
        text_format(text, ", within the loop at block%u", block->rejoin->index);
}

static void print_notes(Text *text, const IrInstr *instr) {
    bool has_flags = false;
    for (const IrFlagName *each = ir_flag_names; each->name; each++) {
        if (instr->flags & each->flag) {
            text_format(text, "%s%s", has_flags ? " " : " (", each->name);
            has_flags = true;
        }
    }
    text_format(text, "%s", has_flags ? ")" : "");
    if (instr->location.line)
        text_format(text, "  ; line %u", instr->location.line);
    if (instr->location.line && instr->dst_count && instr->dst[0]->name)
        text_format(text, ", %s", instr->dst[0]->name);
}

static void print_instr(const Printer *printer, const IrInstr *instr) {
    IsaInstr shape = ir_without_operands(instr);
    shape.flags &= (uint16_t)~ISA_UNIFORM; // it is among the notes
    text_format(printer->text, "  ");
    print_results(printer, instr);
    isa_format_mnemonic(printer->text, &shape);
    print_sources(printer, instr);
    if (instr == instr->block->last)
        print_edges(printer->text, instr->block);
    print_notes(printer->text, instr);
    text_format(printer->text, "\n");
}

void ir_print(IrFunction *function, Text *text) {
    Printer printer = {function, text, ARENA_NEW(&function->scratch, uint32_t, function->value_count)};
    uint32_t number = 0;
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            for (uint32_t i = 0; i < instr->dst_count; i++)
                printer.numbers[instr->dst[i]->id] = number++;
        }
    }
    EACH_BLOCK (block, function) {
        text_format(text, "block%u:\n", block->index);
        EACH_INSTR (instr, block)
            print_instr(&printer, instr);
    }
}
