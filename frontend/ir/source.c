#include "frontend/ir/source.h"

#include <assert.h>

#include "base/bits.h"

typedef struct IrSourceEntry {
    uint64_t key;
    uint32_t value;
    bool is_used;
} Entry;

static Entry *find_entry(const IrSourceMap *map, uint64_t key) {
    uint64_t at = hash_mix(0, key) % map->capacity;
    while (map->entries[at].is_used && map->entries[at].key != key)
        at = (at + 1) % map->capacity;
    return &map->entries[at];
}

uint32_t *ir_source_map_slot(Arena *arena, IrSourceMap *map, uint64_t key) {
    if (2 * map->count >= map->capacity) {
        IrSourceMap old = *map;
        map->capacity = MAX(2 * old.capacity, 64);
        map->entries = ARENA_NEW(arena, Entry, map->capacity);
        for (uint32_t i = 0; i < old.capacity; i++) {
            if (old.entries[i].is_used)
                *find_entry(map, old.entries[i].key) = old.entries[i];
        }
    }
    Entry *entry = find_entry(map, key);
    map->count += !entry->is_used;
    *entry = (Entry){key, entry->value, true};
    return &entry->value;
}

static uint32_t add_scope(IrSource *source, IsaSourceScope scope) {
    if (!source->scopes.count)
        LIST_PUSH(source->arena, source->scopes, (IsaSourceScope){0});
    LIST_PUSH(source->arena, source->scopes, scope);
    return source->scopes.count - 1;
}

// Without lines, the calls that one function makes of another share a path.
static uint32_t path_of(IrSource *source, const char *function, IsaLocation site) {
    uint32_t caller_path = source->calls.items[source->scopes.items[site.scope].call].path;
    uint64_t key = hash_mix(hash_mix(hash_mix(0, caller_path), site.file), site.line);
    for (const char *letter = function; !site.line && *letter; letter++)
        key = hash_mix(key, (unsigned char)*letter);
    uint32_t *path = ir_source_map_slot(source->arena, &source->paths, key);
    *path = *path ? *path : source->paths.count;
    return *path;
}

uint32_t ir_source_add_call(IrSource *source, const char *function, IsaLocation site) {
    assert(site.scope == ISA_FILE_SCOPE || site.scope < source->scopes.count);
    uint32_t path = site.scope == ISA_FILE_SCOPE ? 0 : path_of(source, function, site);
    LIST_PUSH(source->arena, source->calls, (IsaCall){.function = function, .site = site, .path = path});
    return add_scope(source, (IsaSourceScope){ISA_FILE_SCOPE, source->calls.count - 1});
}

uint32_t ir_source_add_block(IrSource *source, uint32_t parent) {
    assert(parent != ISA_FILE_SCOPE && parent < source->scopes.count);
    return add_scope(source, (IsaSourceScope){parent, source->scopes.items[parent].call});
}

uint32_t ir_source_add_variable(IrSource *source, IsaSourceVariable variable) {
    variable.type = variable.type ? variable.type : &isa_void_type;
    LIST_PUSH(source->arena, source->variables, variable);
    return source->variables.count - 1;
}

void ir_source_add_assignments(IrSource *source, uint32_t pc, uint32_t result, const IrHolder *holders) {
    assert(!source->assignments.count || LIST_LAST(source->assignments).pc <= pc);
    for (; holders; holders = holders->next)
        LIST_PUSH(source->arena, source->assignments,
                  (IsaAssignment){pc, result, holders->variable, holders->offset_bytes, holders->size_bytes});
}

// Types form a graph with cycles. Each is copied once, when it is first met, and its links are redirected
// afterwards, so that a long chain of pointers needs no recursion.
typedef struct {
    Arena *arena, *scratch;
    IrSourceMap numbers; // from an original's address to its place among the copies, plus one
    LIST(IsaSourceType *) copies;
} TypeCopier;

static const IsaSourceType *copy_of(void *context, const IsaSourceType *type) {
    TypeCopier *copier = context;
    uint32_t *number = ir_source_map_slot(copier->scratch, &copier->numbers, (uintptr_t)type);
    if (!*number) {
        LIST_PUSH(copier->scratch, copier->copies, arena_copy(copier->arena, type, 1, sizeof *type));
        *number = copier->copies.count;
    }
    assert(*number <= copier->copies.count && copier->copies.items);
    return copier->copies.items[*number - 1];
}

#define COPY_LIST(arena, list) arena_copy(arena, (list).items, (list).count, sizeof *(list).items)

static const IsaSourceVariable *copy_variables(const IrSource *source, Arena *arena) {
    IsaSourceVariable *variables = COPY_LIST(arena, source->variables);
    TypeCopier copier = {.arena = arena, .scratch = source->arena};
    for (uint32_t i = 0; i < source->variables.count; i++) {
        variables[i].name = arena_string(arena, variables[i].name);
        variables[i].type = copy_of(&copier, variables[i].type);
    }
    for (uint32_t i = 0; i < copier.copies.count; i++)
        isa_source_adopt(arena, copier.copies.items[i], copy_of, &copier);
    return variables;
}

IsaSource ir_source_finish(const IrSource *source, const char *const *files, Arena *arena) {
    IsaCall *calls = COPY_LIST(arena, source->calls);
    for (uint32_t i = 0; i < source->calls.count; i++) {
        IsaLocation site = calls[i].site;
        calls[i].function = arena_string(arena, calls[i].function);
        calls[i].file = files[site.file];
        calls[i].caller = site.scope == ISA_FILE_SCOPE ? NULL : &calls[source->scopes.items[site.scope].call];
    }
    return (IsaSource){.calls = calls,
                       .scopes = COPY_LIST(arena, source->scopes),
                       .variables = copy_variables(source, arena),
                       .assignments = COPY_LIST(arena, source->assignments),
                       .call_count = source->calls.count,
                       .scope_count = source->scopes.count,
                       .variable_count = source->variables.count,
                       .assignment_count = source->assignments.count};
}
