// Removes the conversions between pointers to local memory and PTX's 32-bit addresses. Each local variable
// gets a window: a range of small numbers, with a gap after it. The first starts at 0.
//
// An access needs the variable back. Mostly the number can be followed to the variable that it was computed
// from, and then any overrun is blamed on that one. Where it cannot, as when it was loaded from memory, it is
// compared with each window's start at run time.
//
// A 32-bit address of private memory is only an offset, so there it must be followed, unless the kernel has
// just one such variable.
#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/passes/passes.h"

enum { GAP_BYTES = 4096, DYNAMIC_BYTES = 256 << 10, MAX_PEELED = 1 << 30 };

typedef struct {
    IrValue *base;
    uint32_t start;
} Window;

// An origin only ever moves down this list.
typedef enum { UNSEEN, NUMBER, POINTER, IN_WINDOW, MIXED } OriginKind;

// The low word of a POINTER is an offset in its variable. Programs use that as an address too.
typedef struct {
    OriginKind kind;
    uint32_t window;
} Origin;

typedef struct {
    IrFunction *function;
    LIST(Window) windows;       // those of private variables come last
    uint32_t *variable_windows; // by id, plus one
    uint32_t first_param_window, local_count;
    Origin *origins;
} Resolver;

// A window is aligned to its size, so it has any alignment that its variable could ask for.
static void add_window(Resolver *resolver, IrValue *base, uint32_t size_bytes, uint64_t *end) {
    uint64_t alignment = GAP_BYTES;
    while (alignment < size_bytes)
        alignment *= 2;
    uint64_t start = round_up(*end, alignment);
    *end = start + size_bytes + GAP_BYTES;
    LIST_PUSH(&resolver->function->scratch, resolver->windows, (Window){base, (uint32_t)start});
}

// Those that are still in use.
static void add_private_variables(Resolver *resolver) {
    IrFunction *function = resolver->function;
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            for (uint32_t i = 0; i < instr->src_count; i++) {
                IrVariable *variable =
                    instr->src[i] && instr->src[i]->kind == IR_ADDRESS ? instr->src[i]->variable : NULL;
                if (!variable || variable->declared.space != ISA_PRIVATE ||
                    resolver->variable_windows[variable->id])
                    continue;
                LIST_PUSH(&function->scratch, resolver->windows,
                          (Window){ir_address(function, variable, 0), 0});
                resolver->variable_windows[variable->id] = resolver->windows.count;
            }
        }
    }
}

static void lay_out_windows(Resolver *resolver) {
    IrFunction *function = resolver->function;
    uint64_t end = 0;
    resolver->variable_windows = ARENA_NEW(&function->scratch, uint32_t, function->variables.count);
    LIST_EACH (each, function->variables) {
        IrVariable *variable = *each;
        if (variable->declared.space != ISA_LOCAL || variable == function->collective_scratch)
            continue;
        add_window(resolver, ir_address(function, variable, 0), variable->declared.size_bytes, &end);
        resolver->variable_windows[variable->id] = resolver->windows.count;
    }
    resolver->first_param_window = resolver->windows.count;
    for (uint32_t i = 0; i < function->signature->param_count; i++) {
        const IsaParam *param = &function->signature->params[i];
        if (param->kind == ISA_PARAM_LOCAL)
            add_window(resolver, ir_launch_word(function, IR_WIDE, param->first_word), DYNAMIC_BYTES, &end);
    }
    resolver->local_count = resolver->windows.count;
    add_private_variables(resolver);
}

static Origin origin_of(const Resolver *resolver, const IrValue *value) {
    if (value->kind == IR_RESULT)
        return resolver->origins[value->id];
    if (value->kind == IR_ADDRESS && resolver->variable_windows[value->variable->id])
        return (Origin){POINTER, resolver->variable_windows[value->variable->id] - 1};
    for (uint32_t i = resolver->first_param_window; value->kind == IR_LAUNCH && i < resolver->local_count;
         i++) {
        if (resolver->windows.items[i].base->bits == value->bits)
            return (Origin){POINTER, i};
    }
    return (Origin){.kind = NUMBER};
}

static bool are_equal(Origin a, Origin b) {
    return a.kind == b.kind && a.window == b.window;
}

static Origin either(Origin a, Origin b) {
    return a.kind == UNSEEN ? b : b.kind == UNSEEN || are_equal(a, b) ? a : (Origin){.kind = MIXED};
}

static Origin sum(Origin a, Origin b) {
    return a.kind == NUMBER ? b : b.kind == NUMBER ? a : (Origin){.kind = a.kind && b.kind ? MIXED : UNSEEN};
}

// Of an operation that gives no address in the variable.
static Origin spoiled(Origin origin) {
    return origin.kind <= NUMBER ? origin : (Origin){.kind = MIXED};
}

static Origin masked(Origin origin, const IrValue *mask) {
    if (mask->bits < GAP_BYTES)
        return (Origin){.kind = NUMBER};
    return (int32_t)mask->bits <= 0 && (int32_t)mask->bits >= -GAP_BYTES ? origin : spoiled(origin);
}

static Origin derive(const Resolver *resolver, const IrInstr *instr) {
    Origin result = {.kind = instr->op == OP_UNDEFINED || instr->op == OP_PHI ? UNSEEN : NUMBER}, of[3] = {0};
    if (instr->op == OP_PHI) {
        for (uint32_t i = 0; i < instr->src_count; i++)
            result = either(result, origin_of(resolver, instr->src[i]));
        return result;
    }
    bool converts = instr->op == OP_TO_WINDOW || instr->op == OP_FROM_WINDOW;
    if (!converts && (!isa_has(instr->op, ISA_ARITHMETIC) || instr->dst[0]->width == IR_BOOL))
        return result;
    for (uint32_t i = 0; i < instr->src_count; i++) {
        of[i] = origin_of(resolver, instr->src[i]);
        result = sum(result, of[i]);
    }
    switch (instr->op) {
    case OP_TO_WINDOW:
    case OP_FROM_WINDOW:
        if (result.kind == POINTER || result.kind == IN_WINDOW)
            return (Origin){instr->op == OP_TO_WINDOW ? IN_WINDOW : POINTER, result.window};
        return (Origin){.kind = result.kind ? MIXED : UNSEEN};
    case OP_SELECT32:
    case OP_SELECT64: return either(of[1], of[2]);
    case OP_SUB32:
    case OP_SUB64:
        return of[0].kind != MIXED && of[0].kind && are_equal(of[0], of[1]) ? (Origin){.kind = NUMBER}
                                                                            : sum(of[0], spoiled(of[1]));
    case OP_AND32:
    case OP_AND64: return ir_is_constant(instr->src[1]) ? masked(of[0], instr->src[1]) : spoiled(result);
    case OP_MAD32:
    case OP_UMAD_WIDE:
    case OP_SMAD_WIDE: return sum(spoiled(sum(of[0], of[1])), of[2]);
    case OP_PACK: return sum(of[0], spoiled(of[1]));
    case OP_ADD32:
    case OP_ADD64:
    case OP_OR32:
    case OP_OR64:
    case OP_XOR32:
    case OP_XOR64:
    case OP_LOW:
    case OP_SEXT: return result;
    default: return spoiled(result);
    }
}

static void find_origins(Resolver *resolver) {
    resolver->origins = ARENA_NEW(&resolver->function->scratch, Origin, resolver->function->value_count);
    for (bool changed = true; changed;) {
        changed = false;
        EACH_BLOCK (block, resolver->function) {
            EACH_INSTR (instr, block) {
                for (uint32_t i = 0; i < instr->dst_count; i++) {
                    Origin *known = &resolver->origins[instr->dst[i]->id],
                           next = either(*known, derive(resolver, instr));
                    changed |= !are_equal(*known, next);
                    *known = next;
                }
            }
        }
    }
}

// Hardware needs none of these steps.
static IrValue *folded(IrBuilder *b, IsaOp op, IrValue *x, IrValue *y, IrValue *z) {
    return ir_arithmetic(b, op, x, y, z, b->function->target.optimize ? ISA_FOLDED : 0);
}

static IrValue *to_window(const Resolver *resolver, IrBuilder *b, IrValue *pointer, Origin origin) {
    IrValue *start = ir_word(b, origin.kind == POINTER ? resolver->windows.items[origin.window].start : 0);
    for (uint32_t i = 1; origin.kind != POINTER && origin.kind != IN_WINDOW && i < resolver->local_count;
         i++) {
        const Window *window = &resolver->windows.items[i];
        IrValue *distance =
            folded(b, OP_SUB64, pointer, ir_with(b, OP_ADD64, window->base, (uint64_t)INT32_MIN), NULL);
        IrValue *is_near = folded(b, OP_EQ32, ir_unary(b, OP_HIGH, distance), ir_word(b, 0), NULL);
        start = folded(b, OP_SELECT32, is_near, ir_word(b, window->start), start);
    }
    return folded(b, OP_ADD32, ir_unary(b, OP_LOW, pointer), start, NULL);
}

// Constants move out of the 32-bit sum, where the access can take them as its offset.
static IrValue *offset_from(IrBuilder *b, IrValue *base, IrValue *address) {
    uint64_t constant = 0;
    for (const IrInstr *add; (add = ir_made_by(address, OP_ADD32)) && ir_is_constant(add->src[1]) &&
                             (uint32_t)(add->src[1]->bits + MAX_PEELED) < 2U * MAX_PEELED;
         address = ir_resolve(add->src[0]))
        constant += (uint64_t)sign_extend(add->src[1]->bits, 32);
    return ir_with(b, OP_ADD64, IR2(b, ADD, base, ir_unary(b, OP_SEXT, address)), constant);
}

static IrValue *from_window(const Resolver *resolver, IrBuilder *b, IrValue *address, Origin origin) {
    const Window *windows = resolver->windows.items;
    if (origin.kind == POINTER || origin.kind == IN_WINDOW)
        return ir_with(b, OP_ADD64, offset_from(b, windows[origin.window].base, address),
                       origin.kind == POINTER ? 0 : -(uint64_t)windows[origin.window].start);
    IrValue *base = resolver->local_count ? windows[0].base : ir_wide(b, 0);
    for (uint32_t i = 1; i < resolver->local_count; i++) {
        IrValue *is_reached =
            folded(b, OP_SLE32, ir_word(b, windows[i].start - GAP_BYTES / 2), address, NULL);
        base = folded(b, OP_SELECT64, is_reached,
                      ir_with(b, OP_ADD64, windows[i].base, -(uint64_t)windows[i].start), base);
    }
    return offset_from(b, base, address);
}

// A local variable starts at offset 0 of its region, so the low word of its address is a constant.
static void fold_low_words(const Resolver *resolver) {
    IrFunction *function = resolver->function;
    ir_resolve_all(function);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            for (uint32_t i = 0; i < instr->src_count; i++) {
                const IrValue *value = instr->src[i];
                if (!value || value->kind == IR_RESULT || origin_of(resolver, value).kind != POINTER)
                    continue;
                if (value->kind == IR_LAUNCH && value->width == IR_WORD)
                    instr->src[i] = ir_constant(function, IR_WORD, 0);
                else if (instr->op == OP_LOW && value->kind == IR_ADDRESS)
                    instr->src[i] = ir_constant(function, IR_WIDE, value->bits);
            }
        }
    }
}

static Origin operand_origin(const Resolver *resolver, const IrInstr *conversion) {
    Origin origin = origin_of(resolver, conversion->src[0]);
    bool is_known = origin.kind == POINTER || origin.kind == IN_WINDOW,
         is_private = conversion->access.space == ISA_PRIVATE;
    if (is_known && is_private == (origin.window >= resolver->local_count))
        return origin;
    if (is_private && resolver->windows.count != resolver->local_count + 1)
        FAIL(resolver->function->failure,
             "%s:%u: a 32-bit .local address that cannot be followed to its variable is not supported",
             resolver->function->files.items[conversion->location.file], conversion->location.line);
    return is_private ? (Origin){POINTER, resolver->local_count} : (Origin){.kind = MIXED};
}

typedef struct {
    IrInstr *instr;
    Origin origin; // of its operand
} Conversion;

void pass_resolve_windows(IrFunction *function) {
    Resolver resolver = {.function = function};
    LIST(Conversion) conversions = {0};
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (instr->op == OP_TO_WINDOW || instr->op == OP_FROM_WINDOW)
                LIST_PUSH(&function->scratch, conversions, (Conversion){.instr = instr});
        }
    }
    if (!conversions.count)
        return;
    lay_out_windows(&resolver);
    find_origins(&resolver);
    LIST_EACH (conversion, conversions)
        conversion->origin = operand_origin(&resolver, conversion->instr);
    for (unsigned round = 0; round < 2; round++) {
        LIST_EACH (conversion, conversions) {
            IrInstr *instr = conversion->instr;
            if (instr->op != (round ? OP_FROM_WINDOW : OP_TO_WINDOW))
                continue;
            IrBuilder b = ir_builder_before(function, instr);
            ir_replace(instr->dst[0], (round ? from_window : to_window)(
                                          &resolver, &b, ir_resolve(instr->src[0]), conversion->origin));
            ir_remove(instr);
        }
        fold_low_words(&resolver);
        pass_simplify(function);
    }
    pass_remove_dead(function);
}
