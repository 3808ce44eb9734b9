// Puts wide accesses together again. LLVM takes a copy of a struct such as float4 apart into its members, but
// the first of them keeps the whole struct's alignment. Such an access is a leader: it shows where an aligned
// chunk of up to 16 bytes starts, and the other accesses within that chunk are its members. One access
// replaces them all, at the first of the loads or the last of the stores.
//
// A joined load may cover a gap between members, but never reads past the last, where the buffer may end.
#include <assert.h>

#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/ir/uses.h"
#include "frontend/passes/passes.h"

enum { MAX_DISTANCE = 64, WORD_BYTES = 4 };

typedef struct {
    IrInstr whole; // the leader, were it as wide as the chunk
    // In the block's order, from `first` up to `end`. They grow both ways from the leader, in the middle.
    IrInstr *members[2 * ISA_MAX_ACCESS_BYTES];
    uint32_t first, end;
    uint32_t covered; // a bit for each byte
} Chunk;

static uint32_t size_of(const IrInstr *instr) {
    return (uint32_t)instr->access.element_bytes * instr->access.element_count;
}

static int64_t start_in(const Chunk *chunk, const IrInstr *instr) {
    return (int64_t)instr->access.offset_bytes - chunk->whole.access.offset_bytes;
}

static bool claim_bytes(Chunk *chunk, const IrInstr *instr) {
    const IrInstr *whole = &chunk->whole;
    int64_t start = start_in(chunk, instr);
    if (instr->op != whole->op || instr->flags != whole->flags ||
        instr->access.space != whole->access.space || !ir_same_address_terms(instr, whole) ||
        !ir_same(instr->src[ISA_SRC_GUARD], whole->src[ISA_SRC_GUARD]) || start < 0 ||
        start + size_of(instr) > size_of(whole) || start % instr->access.element_bytes)
        return false;
    uint32_t bytes = (uint32_t)low_bits(size_of(instr)) << start;
    if (chunk->covered & bytes)
        return false;
    chunk->covered |= bytes;
    return true;
}

// The search ends at anything that the members could not all pass.
static void gather(Chunk *chunk, IrInstr *leader, bool goes_back) {
    IrInstr *instr = leader;
    for (unsigned distance = 0; distance < MAX_DISTANCE; distance++) {
        instr = goes_back ? instr->prev : instr->next;
        if (instr && claim_bytes(chunk, instr))
            chunk->members[goes_back ? --chunk->first : chunk->end++] = instr;
        else if (!instr || ir_must_keep_order(instr, &chunk->whole))
            return;
    }
}

static Chunk find_members(IrInstr *leader, uint32_t size_bytes) {
    Chunk chunk = {.whole = *leader, .first = ISA_MAX_ACCESS_BYTES, .end = ISA_MAX_ACCESS_BYTES};
    chunk.whole.access.element_bytes = 1;
    chunk.whole.access.element_count = (uint8_t)size_bytes;
    claim_bytes(&chunk, leader);
    chunk.members[chunk.end++] = leader;
    gather(&chunk, leader, true);
    gather(&chunk, leader, false);
    return chunk;
}

// The members' own size of element, if they have one and there are few enough; otherwise words.
static uint32_t choose_element_bytes(const Chunk *chunk, uint32_t size_bytes) {
    uint32_t sizes = 0;
    for (uint32_t i = chunk->first; i < chunk->end; i++)
        sizes |= chunk->members[i]->access.element_bytes;
    return is_power_of_two(sizes) && size_bytes <= sizes * ISA_MAX_RESULTS ? sizes : WORD_BYTES;
}

static void join_loads(IrFunction *function, const Chunk *chunk, IsaAccess access) {
    IrBuilder builder = ir_builder_before(function, chunk->members[chunk->first]);
    IrInstr *load = ir_append_like(&builder, &chunk->whole);
    load->access = access;
    load->dst_count = 0;
    for (uint32_t i = 0; i < access.element_count; i++)
        ir_add_result(function, load, ir_width_of_bytes(access.element_bytes));
    for (uint32_t i = chunk->first; i < chunk->end; i++) {
        const IrInstr *member = chunk->members[i];
        uint32_t size = member->access.element_bytes, at = (uint32_t)start_in(chunk, member);
        builder = ir_builder_before(function, chunk->members[i]);
        for (uint32_t element = 0; element < member->dst_count; element++, at += size) {
            IrValue **from = &load->dst[at / access.element_bytes], *value = from[0];
            if (size > access.element_bytes)
                value = ir_binary(&builder, OP_PACK, from[0], from[1]);
            else if (size < access.element_bytes)
                value = ir_extract_bytes(&builder, value, at % WORD_BYTES, size);
            ir_replace(member->dst[element], value);
        }
    }
}

static void place_element(IrBuilder *builder, IrValue **to, uint32_t to_bytes, IrValue *value, uint32_t at,
                          uint32_t size) {
    if (size == to_bytes) {
        to[0] = value;
    } else if (size > to_bytes) {
        to[0] = ir_unary(builder, OP_LOW, value);
        to[1] = ir_unary(builder, OP_HIGH, value);
    } else {
        // A narrow store ignores the high bits of its register. In a word's last part, the shift drops them.
        if ((at + size) % WORD_BYTES)
            value = ir_with(builder, OP_AND32, value, low_bits(8 * size));
        to[0] = ir_deposit_bytes(builder, to[0], IR_WORD, at % WORD_BYTES, value);
    }
}

static void join_stores(IrFunction *function, const Chunk *chunk, IsaAccess access) {
    IrBuilder builder = ir_builder_before(function, chunk->members[chunk->end - 1]);
    IrValue **src = ARENA_NEW(&function->arena, IrValue *, ISA_MAX_SOURCES);
    for (uint32_t i = 0; i < ISA_SRC_DATA; i++)
        src[i] = chunk->whole.src[i];
    for (uint32_t i = chunk->first; i < chunk->end; i++) {
        const IrInstr *member = chunk->members[i];
        uint32_t size = member->access.element_bytes, at = (uint32_t)start_in(chunk, member);
        for (uint32_t element = 0; element < member->access.element_count; element++, at += size)
            place_element(&builder, &src[ISA_SRC_DATA + at / access.element_bytes], access.element_bytes,
                          ir_resolve(member->src[ISA_SRC_DATA + element]), at, size);
    }
    IrInstr *store = ir_append_like(&builder, &chunk->whole);
    store->access = access;
    store->src = src;
    store->src_count = ISA_SRC_DATA + access.element_count;
}

// Returns the instruction from which the search for leaders goes on.
static IrInstr *join(IrFunction *function, IrInstr *leader, uint32_t chunk_bytes) {
    Chunk chunk = find_members(leader, chunk_bytes);
    uint32_t size_bytes = 32 - (uint32_t)__builtin_clz(chunk.covered);
    uint32_t element_bytes = choose_element_bytes(&chunk, size_bytes);
    if (chunk.end - chunk.first < 2 || size_bytes % element_bytes || 2 * size_bytes <= chunk_bytes ||
        (leader->op == OP_STORE && chunk.covered != low_bits(chunk_bytes)))
        return leader->next;
    IsaAccess access = leader->access;
    access.element_bytes = (uint8_t)element_bytes;
    access.element_count = (uint8_t)(size_bytes / element_bytes);
    access.alignment_bytes = (uint8_t)chunk_bytes;
    (leader->op == OP_LOAD ? join_loads : join_stores)(function, &chunk, access);
    IrInstr *next = NULL;
    for (uint32_t i = chunk.first; i < chunk.end; i++) {
        if (chunk.members[i] == leader || chunk.members[i] == next)
            next = chunk.members[i]->next;
        ir_remove(chunk.members[i]);
    }
    return next;
}

static bool can_lead(const IrInstr *instr, uint32_t chunk_bytes) {
    return (instr->op == OP_LOAD || instr->op == OP_STORE) && !(instr->flags & ISA_VOLATILE) &&
           instr->address_alignment_bytes >= chunk_bytes && size_of(instr) < chunk_bytes;
}

void pass_join_accesses(IrFunction *function) {
    assert(function->knows & IR_KNOWS_ADDRESSES);
    for (uint32_t chunk_bytes = ISA_MAX_ACCESS_BYTES; chunk_bytes > 1; chunk_bytes /= 2) {
        EACH_BLOCK (block, function) {
            for (IrInstr *instr = block->first; instr;)
                instr = can_lead(instr, chunk_bytes) ? join(function, instr, chunk_bytes) : instr->next;
        }
        ir_resolve_all(function);
    }
}
