// Gives a type to memory that only stored pointers lead to, so that its floats are saved, shown and compared
// as floats. The walk starts at the kernel's parameters and variables, as the source declares them, and
// follows each pointer member to an allocation. The first pointer to reach an allocation decides.
#include <string.h>

#include "host/launch/plan/capture_writer.h"

typedef struct {
    const MemoryAllocation *allocation;
    const Record *record;
} Typed;

typedef struct {
    Capture *capture;
    KeyMap records; // by the address of their source types
    LIST(Typed) pending;
} Walk;

static const Record *record_for(Walk *walk, const IsaSourceType *type) {
    Arena *arena = &walk->capture->arena;
    if (!key_map_find(&walk->records, (uintptr_t)type)) {
        Record record = record_of_type(type, arena);
        key_map_set(&walk->records, arena, (uintptr_t)type, arena_copy(arena, &record, 1, sizeof record));
    }
    return key_map_find(&walk->records, (uintptr_t)type);
}

static void add(Walk *walk, const MemoryAllocation *allocation, const IsaSourceType *element) {
    Capture *capture = walk->capture;
    if (allocation->is_freed || allocation->size_bytes % element->size_bytes ||
        key_map_find(&capture->records, allocation->address))
        return;
    const Record *record = record_for(walk, element);
    key_map_set(&capture->records, &capture->arena, allocation->address, (void *)record);
    LIST_PUSH(&capture->arena, walk->pending, (Typed){allocation, record});
}

// `holder` has a pointer at this offset, unless it is badly described.
static void follow(Walk *walk, const IsaSourceType *holder, uint32_t offset_bytes, uint64_t address) {
    const IsaSourceType *leaf = isa_source_place(holder, UINT64_C(8) * offset_bytes, NULL).leaf;
    if (!leaf || leaf->kind != ISA_SOURCE_POINTER || !address)
        return;
    const IsaSourceType *element = isa_source_innermost(leaf->target);
    const Reached *reached = element->size_bytes ? reach_add(&walk->capture->reach, address) : NULL;
    if (reached && (address - reached->allocation->address) % element->size_bytes == 0)
        add(walk, reached->allocation, element);
}

static void follow_members(Walk *walk, Typed typed) {
    IsaLayout layout = typed.record->layout;
    for (const IsaField *field = layout.fields; field < layout.fields + layout.field_count; field++) {
        for (uint64_t at = field->offset_bytes, address;
             field->kind == ISA_POINTER && at + sizeof address <= typed.allocation->size_bytes;
             at += layout.size_bytes) {
            memcpy(&address, typed.allocation->bytes + at, sizeof address);
            follow(walk, layout.type, field->offset_bytes, address);
        }
    }
}

static const IsaSourceType *declared_type(const IsaSource *source, const IsaParam *param) {
    for (uint32_t i = 0; i < source->variable_count; i++) {
        const IsaSourceVariable *variable = &source->variables[i];
        const IsaCall *call = isa_call_at(source, variable->declared);
        if (variable->param_number == param->binding.binding + 1 && call && !call->caller)
            return variable->type;
    }
    return &isa_void_type;
}

void capture_find_types(Capture *capture, const IsaProgram *program, MemoryAllocation *const *variables) {
    Walk walk = {.capture = capture};
    const IsaSource *source = &program->source;
    for (uint32_t i = 0; i < capture->signature->param_count; i++) {
        const IsaParam *param = &capture->signature->params[i];
        if (param->kind == ISA_PARAM_BUFFER && !capture->signature->is_shader)
            follow(&walk, declared_type(source, param), param->binding.offset_bytes,
                   capture->launch->arguments[i].address);
    }
    for (uint32_t i = 0; i < program->variable_count; i++) {
        uint32_t number = program->variables[i].source_variable;
        const IsaSourceType *element =
            number ? isa_source_innermost(source->variables[number - 1].type) : &isa_void_type;
        if (variables[i] && element->size_bytes)
            add(&walk, variables[i], element);
    }
    while (walk.pending.count)
        follow_members(&walk, LIST_POP(walk.pending));
}
