#include "isa/disassemble.h"

#include <inttypes.h>

#include "isa/semantics.h"

enum { MNEMONIC_COLUMNS = 20, LARGEST_DECIMAL = 1 << 20 };

#define NAME(name, text) text,
static const char *const atomic_names[] = {ISA_ATOMICS(NAME)};
const char *const isa_special_names[] = {ISA_SPECIALS(NAME)};
static const char *const scope_names[] = {"item", "warp", "group", "device"};

void isa_format_launch_word(Text *text, const IsaSignature *signature, uint32_t word) {
    static const char *const scalars[] = {"dimensions", "warp_size", "warp_count"};
    if (word < ISA_WORD_LOCAL_SIZE) {
        text_format(text, "%s.%c%s", word < ISA_WORD_GLOBAL_SIZE ? "global_offset" : "global_size",
                    "xyz"[word / 2 % 3], word % 2 ? ".high" : "");
    } else if (word < ISA_WORD_DIMENSIONS) {
        text_format(text, "%s.%c", word < ISA_WORD_GROUP_COUNT ? "local_size" : "group_count",
                    "xyz"[word % 3]);
    } else if (word < ISA_WORD_FIRST_ARGUMENT) {
        text_format(text, "%s", scalars[word - ISA_WORD_DIMENSIONS]);
    } else {
        const IsaParam *param = &signature->params[signature->param_count - 1];
        while (param->first_word > word)
            param--;
        text_format(text, "%s", param->name);
        if (word > param->first_word)
            text_format(text, "@%u", 4 * (word - param->first_word));
    }
}

void isa_format_number(Text *text, uint64_t bits, bool is_wide, IsaType type) {
    uint32_t low = (uint32_t)bits, high = (uint32_t)(bits >> 32);
    int64_t number = is_wide ? (int64_t)bits : (int32_t)low;
    if (type == ISA_F32 || type == ISA_F64)
        text_format(text, "%.9g", is_wide ? isa_unpack_F64(low, high) : isa_unpack_F32(low, 0));
    else if (number > -LARGEST_DECIMAL && number < LARGEST_DECIMAL)
        text_format(text, "%" PRId64, number);
    else
        text_format(text, "0x%" PRIx64, bits);
}

static void format_literal(Text *text, const IsaProgram *program, uint32_t low, uint32_t high, bool is_wide,
                           IsaType type) {
    uint64_t bits = isa_unpack_U64(low, high);
    uint32_t region = isa_pointer_region(bits);
    if (type != ISA_F64 && region >= 1 && region <= program->variable_count && isa_pointer_offset(bits) == 0)
        text_format(text, "&%s", program->variables[region - 1].name);
    else
        isa_format_number(text, bits, is_wide, type);
}

static void format_register(Text *text, const IsaProgram *program, IsaRow row) {
    IsaFile file = isa_row_file(program, row);
    text_format(text, "%c%u", "rupts"[file], row - program->first_row[file]);
}

void isa_format_operand(Text *text, const IsaProgram *program, IsaOperand operand, IsaType type) {
    bool is_wide = operand.high != ISA_NO_ROW;
    if (isa_is_register(operand.low)) {
        format_register(text, program, operand.low);
        if (is_wide) {
            text_format(text, ":");
            format_register(text, program, operand.high);
        }
        return;
    }
    IsaConstant low = program->constants[operand.low - ISA_FIRST_CONSTANT];
    uint32_t high = is_wide ? program->constants[operand.high - ISA_FIRST_CONSTANT].value : 0;
    if (low.is_launch_word) {
        text_format(text, "$");
        isa_format_launch_word(text, &program->signature, low.value);
    } else {
        format_literal(text, program, low.value, high, is_wide, type);
    }
}

static void format_matrix(Text *text, const IsaInstr *instr) {
    const IsaMatrix *matrix = &instr->matrix;
    if (instr->op == OP_MMA)
        text_format(text, ".m%un8k%u.%s.%s.%s", matrix->rows, isa_matrix_depth(matrix),
                    isa_matrix_types[matrix->sum_type].name, isa_matrix_types[matrix->a_type].name,
                    isa_matrix_types[matrix->b_type].name);
    text_format(text, "%s%s%s%s%s", matrix->saturates ? ".sat" : "", matrix->uses_xor ? ".xor" : "",
                matrix->move & ISA_MATRIX_FROM_ROWS ? ".from_rows" : "",
                matrix->move & ISA_MATRIX_TO_ROWS ? ".to_rows" : "",
                matrix->move & ISA_MATRIX_TRANSPOSES ? ".trans" : "");
}

static void format_texture(Text *text, const IsaInstr *instr) {
#define X(name, spelling) spelling,
    static const char *const modes[] = {ISA_TEXTURE_MODES(X)};
#undef X
    if (instr->op != OP_TEXEL_ENCODE)
        text_format(text, ".%s", modes[instr->texture.mode]);
    if (instr->texture.dimensions)
        text_format(text, instr->texture.is_cube ? ".cube" : ".%ud", instr->texture.dimensions);
}

void isa_format_mnemonic(Text *text, const IsaInstr *instr) {
    const IsaAccess *access = &instr->access;
    text_format(text, "%s", isa_ops[instr->op].mnemonic);
    if (instr->op == OP_ATOMIC)
        text_format(text, ".%s", atomic_names[instr->atomic]);
    if (instr->flags & ISA_SYNC && instr->op != OP_BARRIER)
        text_format(text, ".sync");
    if (instr->op == OP_REDUCE || instr->op == OP_SCAN)
        text_format(text, ".%s", isa_ops[instr->combine].mnemonic);
    if (instr->op == OP_BARRIER || instr->op == OP_FENCE)
        text_format(
            text, ".%s",
            scope_names[instr->op == OP_FENCE ? instr->sync.memory_scope : instr->sync.execution_scope]);
    if (isa_has_address(instr))
        text_format(text, ".%s.%u", isa_space_name(access->space), 8U * access->element_bytes);
    if (isa_is_matrix_op(instr->op))
        format_matrix(text, instr);
    if (isa_is_texture_op(instr->op))
        format_texture(text, instr);
    if (access->element_count > 1)
        text_format(text, "x%u", access->element_count);
    if (instr->flags & ISA_DEFERRED)
        text_format(text, ".async");
    if (instr->flags & ISA_NATIVE)
        text_format(text, ".fast");
    if (instr->op == OP_BRANCH && instr->flags & ISA_UNIFORM)
        text_format(text, ".uniform");
}

static void format_address(Text *text, const IsaProgram *program, const IsaInstr *instr) {
    text_format(text, "[");
    isa_format_operand(text, program, instr->src[ISA_SRC_BASE], ISA_U64);
    if (instr->src[ISA_SRC_INDEX].low != ISA_NO_ROW) {
        text_format(text, " + ");
        isa_format_operand(text, program, instr->src[ISA_SRC_INDEX], ISA_S32);
        text_format(text, "*%u", instr->access.scale_bytes);
    }
    int64_t offset = instr->access.offset_bytes;
    if (offset)
        text_format(text, " %c %" PRId64, offset < 0 ? '-' : '+', imaxabs(offset));
    text_format(text, "]");
}

// Pads the mnemonic before the first operand, and puts a comma before the others.
static void separate(Text *text, size_t start, unsigned *written) {
    size_t used = text->length - start;
    if ((*written)++)
        text_format(text, ", ");
    else
        text_format(text, "%*s", used < MNEMONIC_COLUMNS ? (int)(MNEMONIC_COLUMNS - used) : 1, "");
}

// Registers are adjacent, so the first and the last say all: r4:r7.
static void format_tuple(Text *text, const IsaProgram *program, const IsaOperand *elements, uint32_t count,
                         IsaType type) {
    if (count == 1) {
        isa_format_operand(text, program, elements[0], type);
    } else if (isa_is_register(elements[0].low)) {
        IsaOperand last = elements[count - 1];
        isa_format_operand(text, program,
                           (IsaOperand){elements[0].low, last.high == ISA_NO_ROW ? last.low : last.high},
                           type);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            text_format(text, i ? ", " : "{");
            isa_format_operand(text, program, elements[i], type);
        }
        text_format(text, "}");
    }
}

void isa_format_instr(Text *text, const IsaProgram *program, const IsaInstr *instr) {
    size_t start = text->length;
    unsigned written = 0;
    const char *negation = instr->flags & ISA_NEGATED ? "!" : "";
    isa_format_mnemonic(text, instr);
    for (uint32_t i = 0, length; i < instr->dst_count; i += length) {
        length = isa_tuple_length(instr->tuples.dst, i);
        separate(text, start, &written);
        format_tuple(text, program, instr->dst + i, length, ISA_NONE);
    }
    if (isa_has_address(instr)) {
        separate(text, start, &written);
        format_address(text, program, instr);
    }
    for (uint32_t i = isa_has_address(instr) ? ISA_SRC_DATA : 0, length; i < instr->src_count; i += length) {
        length = isa_tuple_length(instr->tuples.src, i);
        if (isa_is_texture_op(instr->op) && instr->src[i].low == ISA_NO_ROW)
            continue;
        separate(text, start, &written);
        text_format(text, "%s", instr->op == OP_BRANCH ? negation : "");
        format_tuple(text, program, instr->src + i, length,
                     i < 3 ? isa_ops[instr->op].operands[i] : ISA_NONE);
    }
    if (isa_has_address(instr) && instr->src[ISA_SRC_GUARD].low != ISA_NO_ROW) {
        text_format(text, " if %s", negation);
        isa_format_operand(text, program, instr->src[ISA_SRC_GUARD], ISA_PRED);
    }
    if (instr->op == OP_SPECIAL)
        text_format(text, ", %s", isa_special_names[instr->special]);
    if (instr->op == OP_JUMP || instr->op == OP_BRANCH || instr->op == OP_CALL) {
        separate(text, start, &written);
        text_format(text, "%u", instr->op == OP_CALL ? instr->callee : instr->target);
    }
    if (instr->op == OP_BRANCH && instr->reconverge != ISA_NOWHERE)
        text_format(text, ", join at %u", instr->reconverge);
    if (instr->op == OP_BRANCH && instr->rejoin != ISA_NOWHERE)
        text_format(text, ", within the loop at %u", instr->rejoin);
}
