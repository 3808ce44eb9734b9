// Two inliners make the call stacks. LLVM's has run already in the optimised build: it leaves a DebugScope
// before each stretch of instructions, which names their block and a chain of DebugInlinedAt, one for each
// call that it inlined. Ours inlines every OpFunctionCall that is left. A scope of the program is therefore
// known by three things: our copy of the SPIR-V function, the DebugInlinedAt within that, and the block.
//
// Scopes are made when an instruction first needs them. A function that has no lines, or has them in simt's
// own headers, never gets one, and so its instructions stay at the user's call.
#include "frontend/spirv/lower/scopes.h"

#include <string.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "frontend/spirv/debug.h"
#include "frontend/spirv/debug_types.h"
#include "frontend/spirv/names.h"
#include "frontend/spirv/shader_types.h"

#define DEBUG(name) OpenCLDebugInfo100Debug##name

// Malformed debug information may be circular.
enum { MAX_NESTING = 4 * FRONTEND_MAX_CALL_DEPTH };
enum { SCOPE_BLOCK, SCOPE_INLINED_AT }; // the operands of DebugScope

static IrSource *tables(const Scopes *scopes) {
    return &scopes->builder->function->source;
}

static uint32_t *known_slot(Scopes *scopes, DebugInstr described, DebugInstr inlined_at) {
    uint64_t key =
        hash_mix(hash_mix(0, LIST_LAST(scopes->copies).number), (uint64_t)described.id << 32 | inlined_at.id);
    return ir_source_map_slot(tables(scopes)->arena, &scopes->known, key);
}

// glslang appends the parameters' types, as in "blur(vf2;".
static const char *symbol_name(const Scopes *scopes, const SpirvFunction *function) {
    const char *symbol = scopes->module->ids[function->header->result].name;
    if (!symbol)
        return "";
    if (scopes->module->is_shader)
        return arena_format(tables(scopes)->arena, "%.*s", (int)strcspn(symbol, "("), symbol);
    return cxx_function_name(&scopes->module->arena, symbol, &(StringList){0});
}

// From version 21 on, clang moves an OpenCL kernel's body into a function that the kernel calls.
static bool is_kernel_body(const Scopes *scopes, const char *symbol) {
    static const char prefix[] = "__clang_ocl_kern_imp_";
    if (!symbol || !strstr(symbol, prefix))
        return false;
    const char *name = cxx_function_name(&scopes->module->arena, symbol, &(StringList){0});
    return starts_with(name, prefix) && strcmp(name + strlen(prefix), scopes->kernel_name) == 0;
}

// The body of the copy in hand. `name` is what debug information calls it, or empty.
static uint32_t body_of_copy(Scopes *scopes, const char *name) {
    ScopesCopy *copy = &LIST_LAST(scopes->copies);
    if (copy->body)
        return copy->body;
    if (copy->call_site.scope == ISA_FILE_SCOPE)
        name = scopes->kernel_name;
    copy->body = ir_source_add_call(tables(scopes), *name ? name : symbol_name(scopes, copy->function),
                                    copy->call_site);
    return copy->body;
}

static IsaLocation place(Scopes *scopes, IsaLocation location, DebugInstr scope, DebugInstr inlined_at);

static IsaLocation call_site(Scopes *scopes, DebugInstr inlined_at) {
    enum { LINE, SCOPE, INLINED_AT };
    if (inlined_at.opcode != DEBUG(InlinedAt) || scopes->depth >= MAX_NESTING)
        return LIST_LAST(scopes->copies).call_site;
    DebugInstr scope = debug_child(inlined_at, SCOPE);
    IsaLocation site = {.line = debug_number(inlined_at, LINE),
                        .file = spirv_debug_file(scopes->module, scope)};
    scopes->depth++;
    site = place(scopes, site, scope, debug_child(inlined_at, INLINED_AT));
    scopes->depth--;
    return site;
}

static uint32_t scope_of(Scopes *scopes, DebugInstr scope, DebugInstr inlined_at);

// A discriminator only tells that a block goes on in another file.
static uint32_t new_scope(Scopes *scopes, DebugInstr scope, DebugInstr inlined_at) {
    enum { FUNCTION_NAME = 0, FUNCTION_SYMBOL = 6, DISCRIMINATOR_PARENT = 2, BLOCK_PARENT = 3 };
    if (scope.opcode == DEBUG(LexicalBlock))
        return ir_source_add_block(tables(scopes),
                                   scope_of(scopes, debug_child(scope, BLOCK_PARENT), inlined_at));
    if (scope.opcode == DEBUG(LexicalBlockDiscriminator))
        return scope_of(scopes, debug_child(scope, DISCRIMINATOR_PARENT), inlined_at);
    if (scope.opcode == DEBUG(TypeTemplate)) // as which an instance of a function template is described
        scope = debug_child(scope, 0);
    const char *name = scope.opcode == DEBUG(Function) ? debug_string(scope, FUNCTION_NAME) : "";
    if (inlined_at.opcode != DEBUG(InlinedAt))
        return body_of_copy(scopes, name);
    bool is_kernel = is_kernel_body(scopes, debug_string(scope, FUNCTION_SYMBOL));
    return ir_source_add_call(tables(scopes), name,
                              is_kernel ? (IsaLocation){0} : call_site(scopes, inlined_at));
}

static IsaLocation stated_place(const Scopes *scopes, DebugInstr variable) {
    return (IsaLocation){.line = debug_number(variable, DEBUG_VARIABLE_LINE),
                         .file = spirv_debug_file(scopes->module, variable)};
}

// A scope comes with all its variables, whether or not the optimiser has left any trace of them in the code.
// glslang's descriptions are unreliable, and a shader's own types say as much.
static void add_variables(Scopes *scopes, uint32_t index, DebugInstr scope, DebugInstr inlined_at) {
    const SpirvModule *module = scopes->module;
    if (!scope.id || module->is_shader)
        return;
    LIST_EACH (id, module->source->ids[scope.id].variables) {
        DebugInstr description = debug_instr(module, module->ids[*id].def);
        IsaSourceVariable variable = {debug_string(description, DEBUG_VARIABLE_NAME),
                                      module->source->ids[*id].type, stated_place(scopes, description),
                                      debug_number(description, DEBUG_LOCAL_ARGUMENT)};
        variable.declared.scope = index;
        if (*variable.name) {
            uint32_t number = ir_source_add_variable(tables(scopes), variable) + 1;
            *known_slot(scopes, description, inlined_at) = number;
        }
    }
}

static uint32_t scope_of(Scopes *scopes, DebugInstr scope, DebugInstr inlined_at) {
    if (scope.opcode == DEBUG(LocalVariable)) // malformed, and `known` has its variable under that key
        scope = debug_instr(scopes->module, NULL);
    uint32_t index = *known_slot(scopes, scope, inlined_at);
    if (index || scopes->depth >= MAX_NESTING)
        return index ? index : body_of_copy(scopes, "");
    scopes->depth++;
    index = new_scope(scopes, scope, inlined_at);
    scopes->depth--;
    add_variables(scopes, index, scope, inlined_at);
    return *known_slot(scopes, scope, inlined_at) = index;
}

// Adds the scope to a location, or moves one in simt's own headers out to the user's call. So it does with
// one in a library, except in the library's own kernels, where there is no such call.
static IsaLocation place(Scopes *scopes, IsaLocation location, DebugInstr scope, DebugInstr inlined_at) {
    if (spirv_is_own_header(scopes->module, location.file))
        return call_site(scopes, inlined_at);
    if (spirv_is_library_file(scopes->module, location.file)) {
        IsaLocation site = call_site(scopes, inlined_at);
        if (site.line && !spirv_is_library_file(scopes->module, site.file))
            return site;
    }
    location.scope = scope_of(scopes, scope, inlined_at);
    return location;
}

static DebugInstr scope_operand(const Scopes *scopes, const SpirvInstr *instr, uint32_t operand) {
    return debug_child(debug_instr(scopes->module, scopes->module->ids[instr->debug_scope].def), operand);
}

void scopes_locate(Scopes *scopes, const SpirvInstr *instr) {
    if (!instr->location.line && scopes->module->has_lines)
        return;
    IsaLocation location = place(scopes, instr->location, scope_operand(scopes, instr, SCOPE_BLOCK),
                                 scope_operand(scopes, instr, SCOPE_INLINED_AT));
    if (location.line || !scopes->module->has_lines)
        scopes->builder->location = location;
}

// LLVM's translator makes an entry point that only calls the kernel, and glslang one that calls "@main".
static bool is_wrapped_kernel(const Scopes *scopes, const SpirvFunction *function) {
    const char *symbol = scopes->module->ids[function->header->result].name;
    if (is_kernel_body(scopes, symbol))
        return true;
    if (scopes->copies.count != 1)
        return false;
    const SpirvFunction *entry = scopes->copies.items[0].function;
    bool only_calls = entry->blocks.count == 1 && entry->blocks.items->last - entry->blocks.items->first == 2;
    return scopes->module->is_shader ? symbol && *symbol == '@' : only_calls;
}

// A call may come before the first line of its caller, or in a caller that has no lines.
static IsaLocation current_site(Scopes *scopes) {
    IsaLocation site = scopes->builder->location;
    if (site.scope == ISA_FILE_SCOPE)
        site = LIST_LAST(scopes->copies).call_site;
    if (site.scope == ISA_FILE_SCOPE)
        site.scope = body_of_copy(scopes, "");
    return site;
}

void scopes_enter_function(Scopes *scopes, const SpirvFunction *function) {
    bool is_kernel = !scopes->copies.count || is_wrapped_kernel(scopes, function);
    ScopesCopy copy = {.function = function,
                       .call_site = is_kernel ? (IsaLocation){0} : current_site(scopes),
                       .number = scopes->copies_made++};
    LIST_PUSH(tables(scopes)->arena, scopes->copies, copy);
}

void scopes_leave_function(Scopes *scopes) {
    IsaLocation site = LIST_POP(scopes->copies).call_site;
    if (site.scope != ISA_FILE_SCOPE)
        scopes->builder->location = site;
}

static IrVariable *variable_at(const IrValue *address) {
    return address && address->kind == IR_ADDRESS && !address->bits ? address->variable : NULL;
}

void scopes_declare(Scopes *scopes, const SpirvInstr *declare, const IrValue *address) {
    DebugInstr description = debug_child(debug_instr(scopes->module, declare), 0);
    DebugInstr inlined_at = scope_operand(scopes, declare, SCOPE_INLINED_AT);
    IrVariable *memory = variable_at(address);
    if (!memory || memory->declared.source_variable || description.opcode != DEBUG(LocalVariable))
        return;
    memory->declared.location = place(scopes, stated_place(scopes, description),
                                      debug_child(description, DEBUG_VARIABLE_SCOPE), inlined_at);
    memory->declared.source_variable = *known_slot(scopes, description, inlined_at);
}

void scopes_add_variable(Scopes *scopes, IrVariable *variable, uint32_t id, const SpirvType *type) {
    SpirvModule *module = scopes->module;
    const SpirvId *entry = spirv_id(module, id);
    bool is_local = entry->def->op != SpvOpVariable || entry->def->words[3] == SpvStorageClassFunction;
    if (variable->is_temporary || (is_local && (entry->is_declared || !scopes->copies.count)))
        return;
    IsaSourceVariable added = {.name = variable->declared.name,
                               .type = entry->is_declared ? spirv_declared_type(module, id)
                                                          : spirv_type_from_shape(module, type),
                               .declared = variable->declared.location};
    added.declared.scope = is_local ? body_of_copy(scopes, "") : ISA_FILE_SCOPE;
    variable->declared.source_variable = ir_source_add_variable(tables(scopes), added) + 1;
}

// glslang passes each argument in a variable of the caller that it names "param".
void scopes_pass_argument(Scopes *scopes, uint32_t param_index, const IrValue *argument) {
    const SpirvInstr *param = LIST_LAST(scopes->copies).function->params.items[param_index];
    const char *name = scopes->module->ids[param->result].name;
    IrVariable *memory = variable_at(argument);
    if (!scopes->module->is_shader || !name || !memory || !memory->declared.source_variable ||
        strcmp(memory->declared.name, "param") != 0)
        return;
    uint32_t body = body_of_copy(scopes, "");
    IsaSourceVariable *variable = &tables(scopes)->variables.items[memory->declared.source_variable - 1];
    variable->name = memory->declared.name = name;
    variable->declared.scope = body;
    variable->param_number = param_index + 1;
}
