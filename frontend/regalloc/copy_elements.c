// Each element of a tuple needs a vector register of its own. So an element that is a constant, lies in
// another file, or is in a tuple of the same instruction already, is copied first. These moves are real:
// hardware makes them too. A tuple that holds no register at all is an immediate, and stays.
#include <assert.h>

#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/regalloc/regalloc.h"

// Not through ir_arithmetic, which would see that it changes nothing.
static IrValue *append_plain(IrBuilder *builder, IsaOp op, IrWidth width, IrValue *a, IrValue *b) {
    IrInstr *instr = ir_append(builder, op, b ? 2 : 1);
    instr->src[0] = a;
    instr->src[1] = b;
    return ir_add_result(builder->function, instr, width);
}

static IrValue *copy(IrBuilder *builder, IrValue *value) {
    if (value->width != IR_WIDE)
        return append_plain(builder, OP_MOVE, IR_WORD, value, NULL);
    IrValue *low = append_plain(builder, OP_LOW, IR_WORD, value, NULL);
    IrValue *high = append_plain(builder, OP_HIGH, IR_WORD, value, NULL);
    return append_plain(builder, OP_PACK, IR_WIDE, low, high);
}

static bool holds_register(IrValue *const *elements, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (ir_is_result(elements[i]))
            return true;
    }
    return false;
}

static bool needs_copy(const IrInstr *instr, uint32_t index, uint32_t continues) {
    const IrValue *value = instr->src[index];
    EACH_LANE (earlier, (continues | continues >> 1) & low_bits(index)) {
        if (instr->src[earlier] == value)
            return true;
    }
    return !ir_is_result(value) || value->file != ISA_FILE_VECTOR;
}

void regalloc_copy_elements(IrFunction *function) {
    assert(function->knows & IR_KNOWS_FILES);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            uint32_t continues = ir_tuples(instr).src;
            IrBuilder builder = ir_builder_before(function, instr);
            for (uint32_t first = 0, length; continues && first < instr->src_count; first += length) {
                length = isa_tuple_length(continues, first);
                if (length == 1 || !holds_register(instr->src + first, length))
                    continue;
                for (uint32_t i = first; i < first + length; i++) {
                    if (needs_copy(instr, i, continues))
                        instr->src[i] = copy(&builder, instr->src[i]);
                }
            }
        }
    }
    function->knows |= IR_KNOWS_ELEMENTS;
}
