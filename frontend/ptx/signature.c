// A kernel's parameters. PTX gives only their sizes, so a mangled name supplies their types where there is
// one. Otherwise a 64-bit integer may be a pointer or a number, and takes either.
#include <string.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "frontend/builder/builder.h"
#include "frontend/builder/cxx_names.h"
#include "frontend/ptx/module.h"

typedef struct {
    Arena *arena;
    Failure *failure;
    const PtxFunction *function;
    IsaSignature signature;
    BuildParams params;
} Reading;

const char *ptx_variable_name(Arena *arena, const PtxSymbol *variable) {
    const char *name = cxx_declaration(arena, variable->name);
    // Launches know global variables by name, so those keep the function that tells them apart.
    bool is_in_function = variable->space > ISA_CONSTANT && starts_with(variable->name, "_ZZ");
    for (const char *scope; is_in_function && (scope = strstr(name, "::"));)
        name = scope + 2;
    return name;
}

static IsaLayout uniform_layout(Arena *arena, IsaField scalar, uint32_t count) {
    IsaField *fields = ARENA_NEW(arena, IsaField, count);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = (IsaField){i * scalar.size_bytes, scalar.size_bytes, scalar.kind};
    return (IsaLayout){.size_bytes = count * scalar.size_bytes, .field_count = count, .fields = fields};
}

// Compilers declare signed integers as .u32 too.
static IsaField field_of(PtxType type) {
    IsaScalarKind kind = ptx_types[type].kind;
    bool is_plain = kind == ISA_UNSIGNED || ptx_types[type].count > 1;
    return (IsaField){.size_bytes = (uint8_t)(ptx_bits(type) / 8), .kind = is_plain ? ISA_INTEGER : kind};
}

// Compilers declare every array and struct as bytes, which says nothing of what it holds.
IsaLayout ptx_element_layout(Arena *arena, const PtxSymbol *variable) {
    if (variable->type == PTX_B8)
        return (IsaLayout){0};
    return uniform_layout(arena, field_of(variable->type), variable->vector_length);
}

static const char *name_of_field(IsaField field) {
    static const char *const names[2][4] = {{"char", "short", "int", "long"},
                                            {"char", "half", "float", "double"}};
    return field.kind == ISA_BFLOAT ? "bfloat16"
                                    : names[field.kind == ISA_FLOAT][lowest_bit(field.size_bytes)];
}

// Empty for a type that is no number or vector of numbers.
static IsaLayout spelt_layout(Arena *arena, const char *spelling) {
    static const struct {
        const char *spelling;
        IsaScalarKind kind;
        uint32_t count;
    } halves[] = {{"__half", ISA_FLOAT, 1},
                  {"__half2", ISA_FLOAT, 2},
                  {"__nv_bfloat16", ISA_BFLOAT, 1},
                  {"__nv_bfloat162", ISA_BFLOAT, 2}};
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        if (strcmp(spelling, halves[i].spelling) == 0)
            return uniform_layout(arena, (IsaField){0, 2, halves[i].kind}, halves[i].count);
    }
    if (strcmp(spelling, "bool") == 0)
        return uniform_layout(arena, (IsaField){0, 1, ISA_BOOL}, 1);
    uint32_t count = 0;
    IsaField scalar = cxx_spelt_scalar(spelling, &count);
    return uniform_layout(arena, scalar, count);
}

static void add(Reading *reading, IsaParam param) {
    build_add_param(reading->arena, reading->failure, &reading->signature, &reading->params, param);
}

static IsaParam untyped_pointer(IsaParam param) {
    param.kind = ISA_PARAM_BUFFER;
    param.space = ISA_GLOBAL;
    param.type_name = "void";
    param.may_be_number = true;
    return param;
}

// For each byte of a struct, the type of the first load that starts there.
static PtxType *loaded_types(const Reading *reading, const PtxSymbol *symbol) {
    PtxType *types = ARENA_NEW(reading->arena, PtxType, symbol->size_bytes);
    LIST_EACH (statement, reading->function->statements) {
        const PtxOperand *address = statement->operand_count == 2 ? &statement->operands[1] : NULL;
        if (!address || address->kind != PTX_ADDRESS || address->parts->symbol != symbol ||
            !starts_with(statement->opcode, "ld."))
            continue;
        PtxType type = ptx_type_named(strrchr(statement->opcode, '.') + 1);
        uint64_t size_bytes = ptx_bits(type) / 8, at = address->parts->bits;
        for (uint32_t i = 0; size_bytes && size_bytes <= 8 && i < MAX(statement->operands->count, 1);
             i++, at += size_bytes) {
            if (at < symbol->size_bytes && at + size_bytes <= symbol->size_bytes && at % size_bytes == 0 &&
                !types[at])
                types[at] = type;
        }
    }
    return types;
}

// Where nothing is loaded there are words, as far as they fit.
static IsaField field_at(const PtxType *types, uint32_t at, uint32_t end) {
    IsaField field = types[at] ? field_of(types[at]) : (IsaField){.size_bytes = 1, .kind = ISA_INTEGER};
    if (!types[at] && at % 4 == 0 && at + 4 <= end && !types[at + 1] && !types[at + 2] && !types[at + 3])
        field.size_bytes = 4;
    return field;
}

static bool may_point(IsaField field) {
    return field.size_bytes == 8 && field.kind != ISA_FLOAT;
}

// A pointer needs a parameter of its own, so a struct is cut before and after each of its 64-bit integers.
static void add_struct(Reading *reading, const PtxSymbol *symbol, IsaParam whole) {
    const PtxType *types = loaded_types(reading, symbol);
    uint32_t end = (uint32_t)symbol->size_bytes;
    for (uint32_t at = 0, number = 0; at < end; number++) {
        IsaParam member = {.name = arena_format(reading->arena, "%s_%u", whole.name, number),
                           .space = ISA_PRIVATE,
                           .is_member = true,
                           .binding.offset_bytes = at};
        if (may_point(field_at(types, at, end))) {
            add(reading, untyped_pointer(member));
            at += sizeof(uint64_t);
            continue;
        }
        LIST(IsaField) fields = {0};
        for (IsaField field; at < end && !may_point(field = field_at(types, at, end));
             at += field.size_bytes) {
            field.offset_bytes = at - member.binding.offset_bytes;
            LIST_PUSH(reading->arena, fields, field);
        }
        member.layout = (IsaLayout){.size_bytes = at - member.binding.offset_bytes,
                                    .field_count = fields.count,
                                    .fields = fields.items};
        member.type_name = fields.count == 1 ? name_of_field(fields.items[0]) : "struct";
        whole.layout = member.layout;
        add(reading, member.layout.size_bytes == end ? whole : member);
    }
}

// `spelling` is empty where the kernel's name is not mangled.
static void add_param(Reading *reading, const PtxSymbol *symbol, uint32_t index, char *spelling) {
    if (!symbol->size_bytes || symbol->size_bytes > FRONTEND_MAX_ARGUMENT_BYTES)
        FAIL(reading->failure, "line %u: a kernel's parameter takes from 1 to %d bytes", symbol->line,
             FRONTEND_MAX_ARGUMENT_BYTES);
    IsaParam param = {.name = strstr(symbol->name, "_param_") ? arena_format(reading->arena, "arg%u", index)
                                                              : symbol->name,
                      .space = ISA_PRIVATE};
    bool is_scalar = !symbol->is_array && symbol->vector_length == 1,
         is_long = is_scalar && may_point(field_of(symbol->type));
    bool is_pointer = is_long && (cxx_cut_suffix(spelling, "*") || cxx_cut_suffix(spelling, "&"));
    param.is_volatile = is_pointer && cxx_cut_suffix(spelling, " volatile");
    param.is_const = is_pointer && cxx_cut_suffix(spelling, " const");
    param.type_name = *spelling ? spelling : is_scalar ? name_of_field(field_of(symbol->type)) : "struct";
    param.layout = spelt_layout(reading->arena, spelling);
    if (is_pointer) {
        param.kind = ISA_PARAM_BUFFER;
        param.space = ISA_GLOBAL;
    } else if (param.layout.size_bytes != symbol->size_bytes) {
        if (!is_scalar) {
            add_struct(reading, symbol, param);
            return;
        }
        param.layout = is_long ? (IsaLayout){0} : uniform_layout(reading->arena, field_of(symbol->type), 1);
        param = is_long ? untyped_pointer(param) : param;
    }
    add(reading, param);
}

// All the `.extern .shared` arrays are the same memory. NULL if the kernel reaches none.
static const PtxSymbol *find_dynamic_shared(PtxModule *module, PtxFunction *kernel) {
    LIST(PtxFunction *) pending = {0};
    uint32_t mark = kernel->symbol->slot + 1;
    bool has_followed_pointers = false;
    LIST_PUSH(module->arena, pending, kernel);
    while (pending.count) {
        PtxFunction *function = LIST_POP(pending);
        if (function->dynamic_shared)
            return function->dynamic_shared;
        if (function->visit_mark == mark)
            continue;
        function->visit_mark = mark;
        LIST_EACH (callee, function->callees)
            LIST_PUSH(module->arena, pending, *callee);
        if (!function->calls_indirectly || has_followed_pointers)
            continue;
        has_followed_pointers = true;
        LIST_EACH (callee, module->functions) {
            if ((*callee)->symbol->is_address_taken)
                LIST_PUSH(module->arena, pending, *callee);
        }
    }
    return NULL;
}

// A template's parameter may be spelled "const float* restrict".
static char *bare_spelling(Arena *arena, const char *declared) {
    char *spelling = arena_string(arena, declared);
    while (cxx_cut_suffix(spelling, " restrict") || cxx_cut_suffix(spelling, " const"))
        continue;
    return spelling;
}

IsaSignature ptx_read_signature(PtxModule *module, Failure *failure, PtxKernel *kernel) {
    Arena *arena = module->arena;
    PtxFunction *function = kernel->function;
    const char *symbol = function->symbol->name;
    StringList types = {0};
    Reading reading = {arena, failure, function,
                       .signature = build_signature(cxx_function_name(arena, symbol, &types), symbol)};
    kernel->ranges = ARENA_NEW(arena, PtxParamRange, function->params.count);
    for (uint32_t i = 0; i < function->params.count; i++) {
        uint32_t first = reading.params.count;
        add_param(&reading, function->params.items[i], i,
                  bare_spelling(arena, types.count == function->params.count ? types.items[i] : ""));
        for (uint32_t part = first; part < reading.params.count; part++)
            reading.params.items[part].binding.binding = i;
        const PtxSymbol *param = function->params.items[i];
        reading.params.items[first].binding.struct_bytes = param->is_array ? (uint32_t)param->size_bytes : 0;
        reading.params.items[first].argument_alignment =
            MAX(param->alignment_bytes, ptx_bits(param->type) / 8 * param->vector_length);
        kernel->ranges[i] = (PtxParamRange){first, reading.params.count - first};
    }
    const PtxSymbol *shared = find_dynamic_shared(module, function);
    if (shared)
        add(&reading, (IsaParam){.name = ptx_variable_name(arena, shared),
                                 .type_name = name_of_field(field_of(shared->type)),
                                 .kind = ISA_PARAM_LOCAL,
                                 .space = ISA_LOCAL,
                                 .is_dynamic_shared = true,
                                 .layout = ptx_element_layout(arena, shared)});
    IsaSignature *signature = &reading.signature;
    signature->is_cuda = true;
    signature->max_group_size = function->max_threads;
    signature->min_unit_groups = function->min_blocks;
    signature->max_registers = function->max_registers;
    signature->constant_bytes = module->constant_bytes;
    memcpy(signature->required_local_size, function->required_threads, sizeof function->required_threads);
    return *signature;
}
