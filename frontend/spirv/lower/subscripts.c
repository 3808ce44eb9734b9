// Tells the checks of the subscripts by which the source reaches an access, such as those of tile[y][x].
//
// A pointer carries its path through access chains and casts. The path ends where the source could no longer
// be held to it: at arithmetic on the pointer, in a variable, or at an access that is wider than the element.
// So flat and wide accesses are judged only by the bounds of their whole object.
#include "frontend/ir/rule.h"
#include "frontend/spirv/lower/lower.h"
#include "frontend/spirv/shader_types.h"
#include "frontend/spirv/source_types.h"

struct LowerPath {
    IsaRule rule;
    IrValue *indices[ISA_MAX_SUBSCRIPTS];
    uint32_t count;
    const char *rest;          // of the source's text, after the last subscript
    const IsaSourceType *type; // of what lies there, or NULL
    const char *array_name; // the type of the array that the path is within, while it goes on by subscripts
    uint64_t size_bytes;    // likewise; 0 where nothing is known
    bool is_open_ended;     // it may be the end of a struct that was allocated with room to spare
    bool is_variable;       // a whole one, whose bounds the executor checks
    const IrBlock *block;   // where a variable of the compiler's was given it
};

static const LowerPath *path_of(const Lowering *lowering, uint32_t word) {
    return lowering->paths[lower_word(lowering, word)];
}

static void set_path(Lowering *lowering, uint32_t id, const LowerPath *path) {
    lowering->paths[id] = arena_copy(&lowering->function->scratch, path, 1, sizeof *path);
}

static const IsaSourceMember *member_at(const IsaSourceType *type, uint64_t offset_bytes,
                                        uint64_t size_bytes) {
    for (uint32_t i = 0; type->members && i < type->length; i++) {
        const IsaSourceMember *member = &type->members[i];
        if (member->offset_bits <= 8 * offset_bytes &&
            8 * (offset_bytes + size_bytes) <= member->offset_bits + member->size_bits)
            return member;
    }
    return NULL;
}

// Goes down the source's type to a part of this shape. The compiler folds constant steps into an address, and
// leaves out those of no length.
static void descend(Lowering *lowering, LowerPath *path, uint64_t offset_bytes, const SpirvType *shape) {
    Arena *arena = &lowering->function->arena;
    while (path->type) {
        const IsaSourceType *type = isa_source_bare(path->type);
        if (!offset_bytes && type->size_bytes == shape->size_bytes &&
            (type->kind == ISA_SOURCE_ARRAY) == (shape->op == SpvOpTypeArray))
            return;
        const IsaSourceMember *member = member_at(type, offset_bytes, shape->size_bytes);
        path->is_variable = false;
        if (member) {
            path->rest = arena_format(arena, "%s%s%s", path->rest, *member->name ? "." : "", member->name);
            path->array_name = NULL;
            offset_bytes -= member->offset_bits / 8;
            path->type = member->type;
        } else if (type->kind == ISA_SOURCE_ARRAY && type->target->size_bytes &&
                   offset_bytes < type->size_bytes) {
            path->rest = arena_format(arena, "%s[%u]", path->rest,
                                      (unsigned)(offset_bytes / type->target->size_bytes));
            path->array_name =
                path->array_name ? path->array_name : spirv_source_type_name(lowering->module, type);
            offset_bytes %= type->target->size_bytes;
            path->type = type->target;
        } else {
            path->type = NULL;
        }
    }
}

static const IsaSourceType *declared_type(const Lowering *lowering, const IrVariable *variable) {
    uint32_t number = variable->declared.source_variable;
    return number ? lowering->function->source.variables.items[number - 1].type : NULL;
}

// The path so far of the pointer at a word, or else a new one from there.
static LowerPath begin(Lowering *lowering, uint32_t word) {
    const LowerPath *known = path_of(lowering, word);
    Place place = lower_place(lowering, lower_operand(lowering, word));
    if (known && (known->count || place.address->kind != IR_ADDRESS))
        return *known;
    LowerPath path = {.rest = "", .is_open_ended = true};
    if (place.address->kind == IR_ADDRESS) {
        const IrVariable *variable = place.address->variable;
        path.rest = path.rule.variable = variable->is_temporary ? "" : variable->declared.name;
        path.type = lowering->module->is_shader ? NULL : declared_type(lowering, variable);
        path.is_open_ended = false;
        path.is_variable = !place.address->bits && variable->declared.size_bytes == place.type->size_bytes;
        descend(lowering, &path, place.address->bits, place.type);
    } else if (ir_is_constant(place.param) && place.param->bits < lowering->kernel->signature.param_count) {
        path.rest = path.rule.variable = lowering->kernel->signature.params[place.param->bits].name;
    }
    return path;
}

static void add_subscript(Lowering *lowering, LowerPath *path, IrValue *index, uint64_t limit) {
    if (path->count == ISA_MAX_SUBSCRIPTS)
        *path =
            (LowerPath){.rest = "...", .rule.variable = path->rule.variable, .array_name = path->array_name};
    path->rule.subscripts[path->count] =
        (IsaSubscript){arena_format(&lowering->function->arena, "%s[", path->rest), path->array_name,
                       limit <= INT32_MAX ? (uint32_t)limit : 0};
    path->indices[path->count++] = index;
    path->rest = "]";
    path->is_variable = false;
}

// An array of one element, like one at an open end, stands for any length.
static void enter_element(Lowering *lowering, LowerPath *path, const SpirvType *array, IrValue *index) {
    SpirvModule *module = lowering->module;
    descend(lowering, path, 0, array);
    const IsaSourceType *named =
        path->array_name || path->type ? path->type : spirv_type_from_shape(module, array);
    if (!path->array_name && named)
        path->array_name = spirv_source_type_name(module, named);
    bool is_bounded = !path->is_variable && !path->is_open_ended && array->length > 1 && path->array_name;
    add_subscript(lowering, path, index, is_bounded ? array->length : 0);
    path->type = path->type ? isa_source_bare(path->type)->target : NULL;
    path->is_open_ended = false;
}

// clang spells a struct's padding as a last array of bytes.
static bool is_last_member(const SpirvType *whole, uint64_t member) {
    const SpirvType *last = whole->members[whole->length - 1];
    return member + 1 == whole->length ||
           (member + 2 == whole->length && last->op == SpvOpTypeArray && last->stride_bytes == 1);
}

static void enter_member(Lowering *lowering, LowerPath *path, const SpirvType *whole, uint32_t member) {
    const char *name = spirv_member_name(lowering->module, whole->id, member);
    path->is_open_ended &= is_last_member(whole, member);
    descend(lowering, path, 0, whole);
    if (path->type)
        descend(lowering, path, whole->member_offsets[member], whole->members[member]);
    else
        path->rest = name && *name
                         ? arena_format(&lowering->function->arena, "%s.%s", path->rest, name)
                         : arena_format(&lowering->function->arena, "%s.(member %u)", path->rest, member + 1);
    path->is_variable = false;
    path->array_name = NULL;
}

static void follow_chain(Lowering *lowering, bool steps_over_elements) {
    const SpirvType *type = lower_place(lowering, lower_operand(lowering, 3)).type;
    LowerPath path = begin(lowering, 3);
    uint32_t word = 4;
    if (steps_over_elements) {
        IrValue *step = lower_index(lowering, word++, IR_WIDE, true);
        bool is_loaded = path_of(lowering, 3) && !path_of(lowering, 3)->size_bytes;
        if (is_loaded)
            add_subscript(lowering, &path, step, 0);
        else if (!ir_equals(step, 0))
            path = (LowerPath){.rest = "", .is_open_ended = true};
        bool continues = path.size_bytes == type->size_bytes;
        path.is_open_ended &= ir_equals(step, 0) && (continues || type->op == SpvOpTypeStruct);
        // What a constant step from a variable leads to is worked out anew from its address.
        if (!is_loaded && word == lowering->instr->word_count && !ir_equals(step, 0))
            return;
    }
    for (; word < lowering->instr->word_count; word++) {
        IrValue *index = lower_index(lowering, word, IR_WIDE, true);
        if (type->element)
            enter_element(lowering, &path, type, index);
        else
            enter_member(lowering, &path, type, (uint32_t)index->bits);
        type = type->element ? type->element : type->members[index->bits];
    }
    path.size_bytes = type->size_bytes;
    set_path(lowering, lowering->instr->result, &path);
}

static IrVariable *variable_at(Lowering *lowering, uint32_t word) {
    const IrValue *address = lower_place(lowering, lower_operand(lowering, word)).address;
    return address->kind == IR_ADDRESS && !address->bits &&
                   address->variable->declared.size_bytes == sizeof(uint64_t) &&
                   address->variable->declared.spirv_id
               ? address->variable
               : NULL;
}

// A pointer that is read from a variable begins a path with that name. The functions of our own headers, such
// as atomicAdd, keep their arguments in variables without names, and a path goes on through those.
static void follow_load(Lowering *lowering) {
    const IrVariable *variable = variable_at(lowering, 3);
    if (!variable || lowering->module->is_shader ||
        lowering->values[lowering->instr->result].type->op != SpvOpTypePointer)
        return;
    const LowerPath *held = lowering->held_paths[variable->declared.spirv_id];
    const IsaSourceType *type = declared_type(lowering, variable);
    if (variable->is_temporary)
        lowering->paths[lowering->instr->result] =
            held && held->block == lowering->builder.block ? held : NULL;
    else
        set_path(lowering, lowering->instr->result,
                 &(LowerPath){.rest = variable->declared.name,
                              .rule.variable = variable->declared.name,
                              .type = type ? isa_source_bare(type)->target : NULL,
                              .is_open_ended = true});
}

static void follow_store(Lowering *lowering) {
    const IrVariable *variable = variable_at(lowering, 1);
    const LowerPath *stored = path_of(lowering, 2);
    if (!variable || !variable->is_temporary)
        return;
    LowerPath *held = stored ? arena_copy(&lowering->function->scratch, stored, 1, sizeof *stored) : NULL;
    if (held)
        held->block = lowering->builder.block;
    lowering->held_paths[variable->declared.spirv_id] = held;
}

// `size_bytes` is 0 for that of the pointer's type.
static void note_access(Lowering *lowering, uint32_t word, IsaOp access, uint64_t size_bytes) {
    const LowerPath *path = path_of(lowering, word);
    bool has_limit = false;
    for (uint32_t i = 0; path && i < path->count; i++)
        has_limit |= path->rule.subscripts[i].limit != 0;
    if (!has_limit ||
        path->size_bytes <
            (size_bytes ? size_bytes : lower_place(lowering, lower_operand(lowering, word)).type->size_bytes))
        return;
    IsaRule rule = path->rule;
    rule.access = isa_access_verb(access);
    ir_add_rule(&lowering->builder, &rule, path->indices, path->count);
}

static void note_copy(Lowering *lowering) {
    const IrValue *size = lowering->instr->op == SpvOpCopyMemorySized ? lower_scalar(lowering, 3) : NULL;
    if (size && !(ir_is_constant(size) && size->bits))
        return;
    note_access(lowering, 1, OP_STORE, size ? size->bits : 0);
    note_access(lowering, 2, OP_LOAD, size ? size->bits : 0);
}

void lower_follow_subscripts(Lowering *lowering) {
    const SpirvInstr *instr = lowering->instr;
    if (instr->op != SpvOpSpecConstantOp)
        lowering->paths[instr->result] = NULL;
    switch (instr->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: follow_chain(lowering, false); break;
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain: follow_chain(lowering, true); break;
    case SpvOpBitcast:
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr:
        if (lowering->values[instr->result].type->op == SpvOpTypePointer)
            lowering->paths[instr->result] = path_of(lowering, 3);
        break;
    case SpvOpLoad:
        if (spirv_decoration(lowering->module, lower_word(lowering, 3), SpvDecorationBuiltIn))
            break;
        note_access(lowering, 3, OP_LOAD, 0), follow_load(lowering);
        break;
    case SpvOpStore: note_access(lowering, 1, OP_STORE, 0), follow_store(lowering); break;
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized: note_copy(lowering); break;
    case SpvOpAtomicStore: note_access(lowering, 1, OP_ATOMIC, 0); break;
    case SpvOpAtomicFAddEXT:
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT: note_access(lowering, 3, OP_ATOMIC, 0); break;
    default:
        if (instr->op >= SpvOpAtomicLoad && instr->op <= SpvOpAtomicXor)
            note_access(lowering, 3, OP_ATOMIC, 0);
    }
}
