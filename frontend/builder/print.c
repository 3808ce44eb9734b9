// printf passes its arguments through a private variable, an 8-byte slot for each scalar.
#include "frontend/builder/builder.h"

enum { SLOT_BYTES = 8 };

static void append_slot(IrBuilder *b, IrVariable *slots, IsaPrintArgument type, IrValue *value) {
    BuildPointer slot = {ir_address(b->function, slots, slots->declared.size_bytes), ISA_PRIVATE,
                         .alignment_bytes = SLOT_BYTES};
    build_store_bits(b, slot, SLOT_BYTES,
                     type.kind == ISA_FLOAT
                         ? build_convert_float(b, value, 8U * type.size_bytes, 64, ISA_TO_NEAREST)
                         : ir_resize(b, value, IR_WIDE));
    slots->declared.size_bytes += SLOT_BYTES;
}

static void append_print(IrBuilder *b, IrValue *format, IrValue *arguments, IsaPrint described) {
    IrInstr *print = ir_append(b, OP_PRINT, 2);
    print->src[0] = format;
    print->src[1] = arguments;
    print->print = b->function->prints.count;
    LIST_PUSH(&b->function->arena, b->function->prints, described);
}

void build_printf(IrBuilder *b, IrValue *format, const BuildPrintArgument *arguments, uint32_t count) {
    IrFunction *function = b->function;
    IsaPrintArgument *types = ARENA_NEW(&function->arena, IsaPrintArgument, count);
    IrVariable *slots = ir_add_variable(function, (IsaVariable){.name = "printf arguments",
                                                                .space = ISA_PRIVATE,
                                                                .element = {.size_bytes = SLOT_BYTES}});
    slots->routine = 0; // no call comes between the stores and the print
    if (format->width != IR_WIDE)
        build_fail(b, "the format of a printf must be a pointer");
    for (uint32_t i = 0; i < count; i++) {
        types[i] = arguments[i].type;
        for (uint32_t part = 0; part < types[i].component_count; part++)
            append_slot(b, slots, types[i], arguments[i].components[part]);
    }
    append_print(b, format, ir_address(function, slots, 0),
                 (IsaPrint){.arguments = types, .argument_count = count});
}

void build_packed_printf(IrBuilder *b, IrValue *format, IrValue *arguments) {
    append_print(b, format, arguments, (IsaPrint){.is_packed = true});
}
