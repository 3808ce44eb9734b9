// Types and names. A name is looked up in its statement's block and then outward, once all the text is read,
// since labels are used before they are defined.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/prefix.h"
#include "frontend/ptx/module.h"

enum { MAX_REGISTER_DIGITS = 9 };

const PtxTypeInfo ptx_types[PTX_TYPE_COUNT] = {{"", 0, ISA_INTEGER, 1},
#define X(name, spelling, bits, kind, count) {spelling, bits, kind, count},
                                               PTX_TYPES(X)
#undef X
};

PtxType ptx_type_named(const char *name) {
    for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++) {
        if (*name == *ptx_types[type].name && strcmp(name, ptx_types[type].name) == 0)
            return type;
    }
    return PTX_NO_TYPE;
}

uint64_t ptx_hash_name(const char *name, uint64_t seed) {
    return XXH64(name, strlen(name), seed);
}

uint32_t ptx_add_block(PtxModule *module, uint32_t outer) {
    if (!module->blocks.count)
        LIST_PUSH(module->arena, module->blocks, PTX_MODULE_BLOCK);
    LIST_PUSH(module->arena, module->blocks, outer);
    return module->blocks.count - 1;
}

// A range of registers, %r<9>, is filed under its stem, apart from a register that is called just %r.
static uint32_t *entry_for(PtxModule *module, uint32_t block, const char *name, size_t length,
                           bool is_range) {
    for (uint64_t key = XXH64(name, length, 2 * (uint64_t)block + is_range);; key++) {
        uint32_t *entry = ir_source_map_slot(module->arena, &module->by_name, key);
        const PtxSymbol *symbol = *entry ? module->symbols.items[*entry - 1] : NULL;
        if (!symbol || (symbol->block == block && (symbol->range != 0) == is_range &&
                        strncmp(symbol->name, name, length) == 0 && !symbol->name[length]))
            return entry;
    }
}

static PtxSymbol *find(PtxModule *module, uint32_t block, const char *name, size_t length, bool is_range) {
    uint32_t entry = *entry_for(module, block, name, length, is_range);
    return entry ? module->symbols.items[entry - 1] : NULL;
}

PtxSymbol *ptx_symbol_in(PtxModule *module, uint32_t block, const char *name) {
    return find(module, block, name, strlen(name), false);
}

PtxSymbol *ptx_add_symbol(PtxModule *module, PtxFunction *owner, PtxSymbol symbol) {
    if (symbol.kind == PTX_VARIABLE) {
        symbol.slot = module->variable_count++;
    } else if (owner) {
        symbol.slot = owner->slot_count;
        owner->slot_count += symbol.vector_length ? symbol.vector_length : 1;
    }
    LIST_PUSH(module->arena, module->symbols, arena_copy(module->arena, &symbol, 1, sizeof symbol));
    *entry_for(module, symbol.block, symbol.name, strlen(symbol.name), symbol.range) = module->symbols.count;
    return LIST_LAST(module->symbols);
}

// The registers of a range become symbols as they are met, so its size costs nothing.
static PtxSymbol *find_in_range(PtxModule *module, PtxFunction *function, uint32_t block, const char *name) {
    size_t length = strlen(name);
    for (size_t digits = 1;
         digits < length && digits <= MAX_REGISTER_DIGITS && isdigit((unsigned char)name[length - digits]);
         digits++) {
        const char *number = name + length - digits;
        const PtxSymbol *range =
            digits == 1 || *number != '0' ? find(module, block, name, length - digits, true) : NULL;
        if (!range || strtoul(number, NULL, 10) >= range->range)
            continue;
        PtxSymbol member = *range;
        member.name = name;
        member.range = 0;
        return ptx_add_symbol(module, function, member);
    }
    return NULL;
}

static PtxSymbol *look_up(PtxModule *module, PtxFunction *function, uint32_t block, const char *name) {
    for (;; block = module->blocks.items[block]) {
        PtxSymbol *symbol = ptx_symbol_in(module, block, name);
        if (symbol || block == PTX_MODULE_BLOCK)
            return symbol;
        symbol = find_in_range(module, function, block, name);
        if (symbol)
            return symbol;
    }
}

// `function` is NULL for an initialiser of the module's.
static void resolve(PtxModule *module, PtxFunction *function, uint32_t block, PtxOperand *operand,
                    bool takes_address) {
    for (uint32_t i = 0; i < operand->count; i++)
        resolve(module, function, block, &operand->parts[i], takes_address && operand->kind != PTX_ADDRESS);
    PtxSymbol *symbol = operand->kind == PTX_NAME ? look_up(module, function, block, operand->name) : NULL;
    operand->symbol = symbol;
    if (!symbol)
        return;
    symbol->is_used = true;
    symbol->is_address_taken |= takes_address;
    if (symbol->kind == PTX_FUNCTION) // it may be an alias
        symbol->function->symbol->is_address_taken |= takes_address;
    if (symbol->kind == PTX_TARGETS && function) {
        for (uint32_t i = 0; i < symbol->targets.count && !symbol->targets.parts[i].symbol; i++) {
            PtxOperand *target = &symbol->targets.parts[i];
            target->symbol = look_up(module, function, symbol->block, target->name);
            if (target->symbol)
                target->symbol->is_used = true;
        }
    }
    if (function && symbol->kind == PTX_FUNCTION && !takes_address)
        LIST_PUSH(module->arena, function->callees, symbol->function);
    if (function && ptx_is_dynamic_shared(symbol))
        function->dynamic_shared = symbol;
}

void ptx_resolve_statements(PtxModule *module, PtxFunction *function, uint32_t first) {
    for (uint32_t index = first; index < function->statements.count; index++) {
        PtxStatement *statement = &function->statements.items[index];
        bool is_call = statement->opcode && starts_with(statement->opcode, "call");
        if (statement->guard)
            resolve(module, function, statement->block, statement->guard, false);
        for (uint32_t i = 0; i < statement->operand_count; i++) {
            PtxOperand *operand = &statement->operands[i];
            resolve(module, function, statement->block, operand, !is_call);
            function->calls_indirectly |= is_call && operand->symbol && operand->symbol->kind == PTX_REGISTER;
        }
    }
}

void ptx_resolve_module(PtxModule *module) {
    LIST_EACH (symbol, module->symbols) {
        LIST_EACH (address, (*symbol)->initial_addresses)
            resolve(module, NULL, PTX_MODULE_BLOCK, &address->target, true);
    }
    LIST_EACH (function, module->functions)
        ptx_resolve_statements(module, *function, 0);
}
