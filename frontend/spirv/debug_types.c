// Each type is read when it is first wanted, after the types that it contains. One that is met again while it
// is being read contains itself, and reads as void there. Pointers get their targets last, when all types are
// known, so a struct may point to itself and a long chain of pointers needs no recursion.
#include "frontend/spirv/debug_types.h"

#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "frontend/spirv/debug_instr.h"
#include "frontend/target.h"
#include "isa/library_files.h"

#define DEBUG(name) OpenCLDebugInfo100##name

enum { POINTER_BYTES = 8, MAX_VECTOR_LENGTH = 16, MAX_PARAMS = 255 }; // the last is the limit of SPIR-V
#define MAX_SIZE_BITS (UINT64_C(8) * UINT32_MAX)

// A type, and how large it is as a tree, which is how its users walk it.
typedef struct {
    IsaSourceType type;
    uint32_t depth;
    uint64_t part_count;
} Node;

typedef struct {
    IsaSourceType *pointer;
    DebugInstr target;
} Link;

typedef struct {
    SpirvModule *module;
    Node **nodes; // by id
    Node *void_node;
    LIST(Link) links;
    uint32_t depth;
} Reader;

static Node *read_type(Reader *reader, DebugInstr instr);

static Node *new_node(Reader *reader, IsaSourceKind kind, const char *name, uint32_t size_bytes) {
    Node *node = ARENA_NEW(&reader->module->arena, Node, 1);
    node->type = (IsaSourceType){.kind = kind, .name = name, .size_bytes = size_bytes, .is_solid = true};
    return node;
}

static Node *new_opaque(Reader *reader, const char *name) {
    return new_node(reader, ISA_SOURCE_OPAQUE, name, 0);
}

static Node *new_scalar(Reader *reader, const char *name, uint64_t size_bits, IsaScalarKind kind) {
    if (size_bits < (kind == ISA_FLOAT ? 16 : 8) || size_bits > 64 || !is_power_of_two(size_bits))
        return new_opaque(reader, name);
    Node *node = new_node(reader, ISA_SOURCE_SCALAR, name, (uint32_t)size_bits / 8);
    node->type.scalar_kind = (uint8_t)kind;
    return node;
}

static const IsaSourceType *contain(Node *whole, const Node *part) {
    whole->depth = MAX(whole->depth, part->depth + 1);
    whole->part_count += part->part_count + 1;
    whole->type.is_solid &= part->type.is_solid;
    return &part->type;
}

// CUDA and HIP define their 16-bit numbers as structs, and no encoding tells bfloat16 from half.
static Node *small_float(Reader *reader, const char *name, uint64_t size_bits) {
    static const struct {
        const char *name;
        IsaScalarKind kind;
    } types[] = {{"__half", ISA_FLOAT},
                 {"__bf16", ISA_BFLOAT},
                 {"__nv_bfloat16", ISA_BFLOAT},
                 {"__hip_bfloat16", ISA_BFLOAT},
                 {"hip_bfloat16", ISA_BFLOAT}};
    for (size_t i = 0; size_bits == 16 && i < COUNT_OF(types); i++) {
        if (strcmp(name, types[i].name) == 0)
            return new_scalar(reader, name, size_bits, types[i].kind);
    }
    return NULL;
}

static IsaScalarKind encoded_kind(uint32_t encoding) {
    switch (encoding) {
    case DEBUG(Address): return ISA_POINTER;
    case DEBUG(Boolean): return ISA_BOOL;
    case DEBUG(Float): return ISA_FLOAT;
    case DEBUG(Signed):
    case DEBUG(SignedChar): return ISA_SIGNED;
    case DEBUG(Unsigned):
    case DEBUG(UnsignedChar): return ISA_UNSIGNED;
    default: return ISA_INTEGER;
    }
}

static Node *read_basic(Reader *reader, DebugInstr instr) {
    enum { NAME, SIZE, ENCODING };
    const char *name = debug_string(instr, NAME);
    uint64_t size_bits = debug_constant(instr, SIZE);
    Node *node = small_float(reader, name, size_bits);
    return node ? node : new_scalar(reader, name, size_bits, encoded_kind(debug_number(instr, ENCODING)));
}

static Node *read_pointer(Reader *reader, DebugInstr instr) {
    Node *node = new_node(reader, ISA_SOURCE_POINTER, "", POINTER_BYTES);
    node->type.scalar_kind = ISA_POINTER;
    LIST_PUSH(&reader->module->arena, reader->links, (Link){&node->type, debug_child(instr, 0)});
    return node;
}

// A pointer to a data member is an offset.
static Node *read_member_pointer(Reader *reader, DebugInstr instr) {
    bool is_to_function = debug_child(instr, 0).opcode == DEBUG(DebugTypeFunction);
    return is_to_function ? new_opaque(reader, "") : new_scalar(reader, "long", 64, ISA_SIGNED);
}

static Node *new_alias(Reader *reader, const char *name, const Node *target) {
    Node *node = new_node(reader, ISA_SOURCE_ALIAS, name, target->type.size_bytes);
    node->type.target = contain(node, target);
    return node;
}

static Node *read_qualifier(Reader *reader, DebugInstr instr) {
    enum { TARGET, QUALIFIER };
    Node *node = new_alias(reader, "", read_type(reader, debug_child(instr, TARGET)));
    uint32_t qualifier = debug_number(instr, QUALIFIER);
    node->type.qualifiers = qualifier == DEBUG(ConstType)      ? ISA_CONST_TYPE
                            : qualifier == DEBUG(VolatileType) ? ISA_VOLATILE_TYPE
                            : qualifier == DEBUG(RestrictType) ? ISA_RESTRICT_TYPE
                                                               : 0;
    return node;
}

// A struct, union, enum or vector without a name of its own goes by that of its first typedef.
static Node *read_typedef(Reader *reader, DebugInstr instr) {
    enum { NAME, TARGET };
    Node *target = read_type(reader, debug_child(instr, TARGET));
    IsaSourceKind kind = target->type.kind;
    if (!*target->type.name && kind != ISA_SOURCE_POINTER && kind != ISA_SOURCE_ARRAY &&
        kind != ISA_SOURCE_ALIAS)
        target->type.name = debug_string(instr, NAME);
    return new_alias(reader, debug_string(instr, NAME), target);
}

static Node *new_sequence(Reader *reader, IsaSourceKind kind, const Node *element, uint64_t length) {
    uint64_t room = kind == ISA_SOURCE_VECTOR && length == 3 ? 4 : length;
    if (isa_source_bare(&element->type)->kind == ISA_SOURCE_OPAQUE || length > UINT32_MAX ||
        room * element->type.size_bytes > UINT32_MAX)
        return new_opaque(reader, "");
    Node *node = new_node(reader, kind, "", (uint32_t)room * element->type.size_bytes);
    node->type.length = (uint32_t)length;
    node->type.is_solid = room == length;
    node->type.target = contain(node, element);
    return node;
}

static Node *read_vector(Reader *reader, DebugInstr instr) {
    enum { COMPONENT, LENGTH };
    uint32_t length = debug_number(instr, LENGTH);
    return length > MAX_VECTOR_LENGTH
               ? new_opaque(reader, "")
               : new_sequence(reader, ISA_SOURCE_VECTOR, read_type(reader, debug_child(instr, COMPONENT)),
                              length);
}

// The specification lists a length for each dimension. LLVM's translator adds as many lower bounds, which are
// absent or 0 in our languages.
static uint32_t dimension_count(DebugInstr instr) {
    uint32_t count = MAX(instr.operand_count, 1) - 1;
    for (uint32_t i = count / 2; i < count; i++) {
        if (count % 2 || debug_constant(instr, 1 + i))
            return count;
    }
    return count / 2;
}

// A flexible array has no length, or that of -1.
static Node *read_array(Reader *reader, DebugInstr instr) {
    Node *node = read_type(reader, debug_child(instr, 0));
    for (uint32_t i = dimension_count(instr); i > 0; i--) {
        uint64_t length = debug_constant(instr, i);
        node = new_sequence(reader, ISA_SOURCE_ARRAY, node, (uint32_t)length == UINT32_MAX ? 0 : length);
    }
    return node;
}

static Node *read_enum(Reader *reader, DebugInstr instr) {
    enum { NAME, UNDERLYING, SIZE = 6, FIRST_ENUMERATOR = 8 };
    const IsaSourceType *underlying =
        isa_source_bare(&read_type(reader, debug_child(instr, UNDERLYING))->type);
    Node *node = new_scalar(reader, debug_string(instr, NAME), debug_constant(instr, SIZE),
                            underlying->kind == ISA_SOURCE_SCALAR ? underlying->scalar_kind : ISA_INTEGER);
    if (node->type.kind == ISA_SOURCE_OPAQUE || node->type.scalar_kind > ISA_UNSIGNED)
        return node;
    uint32_t count = (MAX(instr.operand_count, FIRST_ENUMERATOR) - FIRST_ENUMERATOR) / 2;
    IsaEnumerator *enumerators = ARENA_NEW(&reader->module->arena, IsaEnumerator, count);
    for (uint32_t i = 0, at = FIRST_ENUMERATOR; i < count; i++, at += 2)
        enumerators[i] = (IsaEnumerator){debug_string(instr, at + 1),
                                         debug_constant(instr, at) & low_bits(8 * node->type.size_bytes)};
    node->type.kind = ISA_SOURCE_ENUM;
    node->type.enumerators = enumerators;
    node->type.length = count;
    node->part_count = count;
    return node;
}

bool spirv_names_filler(const char *name) {
    static const char *const words[] = {"pad", "padding", "dummy", "unused", "reserved", "filler", "spare"};
    name += strspn(name, "_");
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        size_t length = strlen(words[i]);
        if (strncasecmp(name, words[i], length) == 0 && !name[length + strspn(name + length, "_0123456789")])
            return true;
    }
    return false;
}

// Returns false for what takes no room in the struct: a function, a static member or a nested type.
static bool read_member(Reader *reader, Node *whole, DebugInstr instr, IsaSourceMember *member) {
    bool is_base = instr.opcode == DEBUG(DebugTypeInheritance);
    // The non-semantic set leaves out the operand that names the struct itself.
    uint32_t type_at = is_base && instr.is_non_semantic ? 0 : 1;
    uint32_t offset_at = is_base ? type_at + 1 : instr.is_non_semantic ? 5 : 6;
    if (!is_base && (instr.opcode != DEBUG(DebugTypeMember) ||
                     debug_number(instr, offset_at + 2) & DEBUG(FlagStaticMember)))
        return false;
    const IsaSourceType *type = contain(whole, read_type(reader, debug_child(instr, type_at)));
    const char *name = is_base ? "" : debug_string(instr, 0);
    uint64_t offset_bits = debug_constant(instr, offset_at), type_bits = UINT64_C(8) * type->size_bytes;
    uint64_t stated_bits = is_base ? 0 : debug_constant(instr, offset_at + 1);
    IsaSourceKind kind = isa_source_bare(type)->kind;
    bool is_bit_field = (kind == ISA_SOURCE_SCALAR || kind == ISA_SOURCE_ENUM) && stated_bits &&
                        (stated_bits < type_bits || offset_bits % 8);
    *member =
        (IsaSourceMember){.name = name,
                          .type = type,
                          .offset_bits = offset_bits,
                          .size_bits = is_bit_field || kind == ISA_SOURCE_OPAQUE ? stated_bits : type_bits,
                          .is_bit_field = is_bit_field,
                          .is_filler = spirv_names_filler(name)};
    return true;
}

static bool lies_within(const IsaSourceMember *member, uint64_t size_bits) {
    return member->offset_bits <= size_bits && member->size_bits <= size_bits - member->offset_bits &&
           (member->is_bit_field || member->offset_bits % 8 == 0);
}

static Node *read_composite(Reader *reader, DebugInstr instr) {
    enum { NAME, TAG, SIZE = 7, FLAGS, FIRST_MEMBER };
    const char *name = debug_string(instr, NAME);
    uint64_t size_bits = debug_constant(instr, SIZE), end_bits = 0;
    Node *node = small_float(reader, name, size_bits);
    if (node)
        return node;
    if (debug_number(instr, FLAGS) & DEBUG(FlagFwdDecl) || size_bits > MAX_SIZE_BITS || size_bits % 8)
        return new_opaque(reader, name);
    bool is_union = debug_number(instr, TAG) == DEBUG(Union);
    node = new_node(reader, is_union ? ISA_SOURCE_UNION : ISA_SOURCE_STRUCT, name, (uint32_t)(size_bits / 8));
    IsaSourceMember *members = ARENA_NEW(&reader->module->arena, IsaSourceMember, instr.operand_count);
    for (uint32_t i = FIRST_MEMBER; i < instr.operand_count; i++) {
        IsaSourceMember *member = &members[node->type.length];
        if (!read_member(reader, node, debug_child(instr, i), member))
            continue;
        if (!lies_within(member, size_bits))
            return new_opaque(reader, name);
        node->type.is_solid &= member->offset_bits == end_bits && !member->is_filler;
        end_bits = member->offset_bits + member->size_bits;
        node->type.length++;
    }
    node->type.is_solid &= end_bits == size_bits && !is_union;
    node->type.members = members;
    return node;
}

static Node *read_new_type(Reader *reader, DebugInstr instr) {
    switch (instr.opcode) {
    case DEBUG(DebugTypeBasic): return read_basic(reader, instr);
    case DEBUG(DebugTypePointer): return read_pointer(reader, instr);
    case DEBUG(DebugTypePtrToMember): return read_member_pointer(reader, instr);
    case DEBUG(DebugTypeQualifier): return read_qualifier(reader, instr);
    case DEBUG(DebugTypedef): return read_typedef(reader, instr);
    case DEBUG(DebugTypeVector): return read_vector(reader, instr);
    case DEBUG(DebugTypeArray): return read_array(reader, instr);
    case DEBUG(DebugTypeEnum): return read_enum(reader, instr);
    case DEBUG(DebugTypeComposite): return read_composite(reader, instr);
    case DEBUG(DebugTypeTemplate): return read_type(reader, debug_child(instr, 0));
    default: return reader->void_node;
    }
}

static Node *read_type(Reader *reader, DebugInstr instr) {
    if (!instr.id || reader->depth == FRONTEND_MAX_TYPE_DEPTH)
        return reader->void_node;
    if (reader->nodes[instr.id])
        return reader->nodes[instr.id];
    reader->nodes[instr.id] = reader->void_node;
    reader->depth++;
    Node *node = read_new_type(reader, instr);
    reader->depth--;
    if (node->depth > FRONTEND_MAX_TYPE_DEPTH || node->part_count > FRONTEND_MAX_TYPE_PARTS)
        node = new_opaque(reader, node->type.name);
    return reader->nodes[instr.id] = node;
}

static const IsaSourceType *type_in(Reader *reader, DebugInstr instr, uint32_t operand) {
    return &read_type(reader, debug_child(instr, operand))->type;
}

static void read_function(Reader *reader, DebugInstr instr) {
    enum { NAME, TYPE, SOURCE, LINKAGE_NAME = 6 };
    enum { FIRST_PARAM = 2 }; // of its DebugTypeFunction
    Arena *arena = &reader->module->arena;
    DebugInstr type = debug_child(instr, TYPE);
    if (type.opcode != DEBUG(DebugTypeFunction) || type.operand_count < FIRST_PARAM ||
        type.operand_count > FIRST_PARAM + MAX_PARAMS)
        return;
    SpirvSourceFunction *function = ARENA_NEW(arena, SpirvSourceFunction, 1);
    function->symbol = debug_string(instr, *debug_string(instr, LINKAGE_NAME) ? LINKAGE_NAME : NAME);
    function->is_of_library = isa_is_library_file(debug_string(debug_child(instr, SOURCE), 0));
    function->param_count = type.operand_count - FIRST_PARAM;
    function->params = ARENA_NEW(arena, SpirvSourceParam, function->param_count);
    for (uint32_t i = 0; i < function->param_count; i++)
        function->params[i] = (SpirvSourceParam){"", type_in(reader, type, FIRST_PARAM + i)};
    reader->module->source->ids[instr.id].function = function;
    LIST_PUSH(arena, reader->module->source->functions, function);
}

static void name_param(Reader *reader, DebugInstr instr) {
    SpirvSourceFunction *function =
        reader->module->source->ids[debug_child(instr, DEBUG_VARIABLE_SCOPE).id].function;
    uint32_t number = debug_number(instr, DEBUG_LOCAL_ARGUMENT);
    if (function && number && number <= function->param_count)
        function->params[number - 1].name = debug_string(instr, DEBUG_VARIABLE_NAME);
}

static void read_instr(Reader *reader, DebugInstr instr) {
    SpirvSource *source = reader->module->source;
    DebugDeclaration declaration = debug_declaration(instr);
    if (declaration.variable)
        source->ids[declaration.variable->result].type =
            type_in(reader, declaration.description, DEBUG_VARIABLE_TYPE);
    if (instr.opcode == DEBUG(DebugFunction))
        read_function(reader, instr);
    if (instr.opcode == DEBUG(DebugLocalVariable)) {
        SpirvSourceId *scope = &source->ids[debug_child(instr, DEBUG_VARIABLE_SCOPE).id];
        LIST_PUSH(&reader->module->arena, scope->variables, instr.id);
        source->ids[instr.id].type = type_in(reader, instr, DEBUG_VARIABLE_TYPE);
        name_param(reader, instr);
    }
    if (instr.opcode < DEBUG(DebugTypeBasic) || instr.opcode > DEBUG(DebugTypeTemplate))
        return;
    const IsaSourceType *type = source->ids[instr.id].type = &read_type(reader, instr)->type;
    if (instr.opcode == DEBUG(DebugTypeComposite) && type->size_bytes)
        LIST_PUSH(&reader->module->arena, source->composites, type);
}

SpirvSource *spirv_source(SpirvModule *module) {
    if (!module->source) {
        SpirvSource source = {.ids = ARENA_NEW(&module->arena, SpirvSourceId, module->id_bound)};
        module->source = arena_copy(&module->arena, &source, 1, sizeof source);
    }
    return module->source;
}

static void begin_reading(Reader *reader) {
    SpirvModule *module = reader->module;
    spirv_source(module);
    reader->nodes = ARENA_NEW(&module->arena, Node *, module->id_bound);
    reader->void_node = new_opaque(reader, isa_void_type.name);
}

void spirv_read_debug_types(SpirvModule *module) {
    Reader reader = {.module = module};
    LIST_EACH (instr, module->instrs) {
        DebugInstr debug = debug_instr(module, instr);
        if (debug.id && !reader.nodes)
            begin_reading(&reader);
        if (debug.id)
            read_instr(&reader, debug);
    }
    while (reader.links.count) {
        Link link = LIST_POP(reader.links);
        link.pointer->target = &read_type(&reader, link.target)->type;
    }
}

const IsaSourceType *spirv_declared_type(const SpirvModule *module, uint32_t variable_id) {
    return module->source && variable_id < module->id_bound ? module->source->ids[variable_id].type : NULL;
}

const SpirvSourceFunction *spirv_source_function(const SpirvModule *module, const char *symbol) {
    for (uint32_t i = 0; module->source && i < module->source->functions.count; i++) {
        if (strcmp(module->source->functions.items[i]->symbol, symbol) == 0)
            return module->source->functions.items[i];
    }
    return NULL;
}
