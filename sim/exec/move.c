// Moves the data of an access that is known to be in bounds, a lane at a time.
#include <string.h>

#include "sim/exec/ops.h"

// Inlined, so that each loop is built for one size of element.
#define FOR_ONE_SIZE static inline __attribute__((always_inline))

void exec_note_written(ExecWarp *warp, const ExecOp *op, const ExecAccess *access) {
    const ExecMachine *machine = warp->machine;
    bool is_local = access->space == ISA_LOCAL;
    if ((!is_local && access->space != ISA_PRIVATE) || access->depths ||
        (is_local ? machine->local_bytes : machine->private_bytes) <= EXEC_CLEARED_WHOLE_BYTES)
        return;
    uint32_t *dirty_bytes = is_local ? &warp->group->local_dirty_bytes : &warp->frame->private_dirty_bytes;
    uint32_t furthest = access->offsets[63 - __builtin_clzll(access->mask)];
    EACH_LANE (lane, access->is_contiguous ? 0 : access->mask)
        furthest = MAX(furthest, access->offsets[lane]);
    *dirty_bytes = MAX(*dirty_bytes, machine->regions[access->region].offset_bytes + furthest +
                                         isa_access_bytes(op->instr));
}

// A region as a warp sees it.
typedef struct {
    uint8_t *bytes;
    size_t lane_stride;
} LaneMemory;

static uint8_t *address_of(LaneMemory memory, const ExecAccess *access, uint64_t lane) {
    return memory.bytes + lane * memory.lane_stride + access->offsets[lane];
}

FOR_ONE_SIZE uint64_t read_bits(const uint8_t *at, size_t size_bytes) {
    uint64_t bits = 0;
    memcpy(&bits, at, size_bytes);
    return bits;
}

FOR_ONE_SIZE void load(ExecWarp *warp, const IsaInstr *instr, const ExecAccess *access, LaneMemory memory,
                       size_t size_bytes) {
    for (size_t i = 0; i < instr->dst_count; i++) {
        IsaOperand dst = instr->dst[i];
        uint32_t *low = exec_row(warp, dst.low), *high = size_bytes == 8 ? exec_row(warp, dst.high) : NULL;
        EACH_LANE (lane, access->mask) {
            uint64_t bits = read_bits(address_of(memory, access, lane) + i * size_bytes, size_bytes);
            low[lane] = (uint32_t)bits;
            if (size_bytes == 8)
                high[lane] = (uint32_t)(bits >> 32);
        }
    }
}

FOR_ONE_SIZE void store(ExecWarp *warp, const IsaInstr *instr, const ExecAccess *access, LaneMemory memory,
                        size_t size_bytes) {
    for (size_t i = 0; i < instr->access.element_count; i++) {
        IsaOperand data = instr->src[ISA_SRC_DATA + i];
        const uint32_t *low = exec_row(warp, data.low),
                       *high = size_bytes == 8 ? exec_row(warp, data.high) : low;
        EACH_LANE (lane, access->mask) {
            uint64_t bits = (uint64_t)high[lane] << 32 | low[lane];
            memcpy(address_of(memory, access, lane) + i * size_bytes, &bits, size_bytes);
        }
    }
}

static bool flushes_in_global_memory(const ExecWarp *warp, const IsaInstr *instr) {
    return instr->atomic == ISA_ATOMIC_FADD && instr->access.element_bytes == 4 &&
           warp->machine->launch.flushes_global_sums;
}

static uint64_t updated(const IsaInstr *instr, uint64_t old, uint64_t value, uint64_t expected,
                        bool flushes) {
    enum { BITS_OF_ONE = 0x3f800000 };
    if (flushes)
        return isa_evaluate(OP_FMA_FLUSH32, value, BITS_OF_ONE, old);
    switch (instr->atomic) {
    case ISA_ATOMIC_STORE:
    case ISA_ATOMIC_EXCHANGE: return value;
    case ISA_ATOMIC_COMPARE_EXCHANGE: return old == expected ? value : old;
    case ISA_ATOMIC_ADD: return old + value;
    default:
        return isa_evaluate(isa_atomic_arithmetic(instr->atomic, instr->access.element_bytes == 8), old,
                            value, 0);
    }
}

// For an update that groups on other threads may make at the same time. A sum of floats never is one.
#define UPDATE_SHARED(Word, at, instr, value)                                                                \
    do {                                                                                                     \
        _Atomic(Word) *word = (_Atomic(Word) *)(at);                                                         \
        Word old = atomic_load_explicit(word, memory_order_relaxed), next;                                   \
        do                                                                                                   \
            next = (Word)updated(instr, old, value, 0, false);                                               \
        while (next != old && !atomic_compare_exchange_weak_explicit(word, &old, next, memory_order_relaxed, \
                                                                     memory_order_relaxed));                 \
    } while (0)

static void update_shared(const ExecWarp *warp, const IsaInstr *instr, const ExecAccess *access,
                          LaneMemory memory) {
    EACH_LANE (lane, access->mask) {
        uint8_t *at = address_of(memory, access, lane);
        uint64_t value = exec_read(warp, instr->src[ISA_SRC_DATA], lane);
        if (instr->access.element_bytes == 8)
            UPDATE_SHARED(uint64_t, at, instr, value);
        else if (instr->atomic == ISA_ATOMIC_ADD)
            atomic_fetch_add_explicit((_Atomic(uint32_t) *)at, (uint32_t)value, memory_order_relaxed);
        else
            UPDATE_SHARED(uint32_t, at, instr, value);
    }
}

uint64_t exec_update_atomically(const ExecWarp *warp, const IsaInstr *instr, uint64_t lane, void *at) {
    uint64_t value = exec_read(warp, instr->src[ISA_SRC_DATA], lane);
    uint64_t expected =
        isa_is_compare_exchange(instr) ? exec_read(warp, instr->src[ISA_SRC_DATA + 1], lane) : 0;
    bool flushes = flushes_in_global_memory(warp, instr);
#define UPDATE(Word)                                                                               \
    __extension__({                                                                                \
        Word old = atomic_load((_Atomic(Word) *)at);                                               \
        while (!atomic_compare_exchange_weak((_Atomic(Word) *)at, &old,                            \
                                             (Word)updated(instr, old, value, expected, flushes))) \
            continue;                                                                              \
        old;                                                                                       \
    })
    switch (instr->access.element_bytes) {
    case 1: return UPDATE(uint8_t);
    case 2: return UPDATE(uint16_t);
    case 4: return UPDATE(uint32_t);
    default: return UPDATE(uint64_t);
    }
}

// By far the commonest atomic.
static void count(const uint32_t *amounts, const ExecAccess *access, LaneMemory memory) {
    EACH_LANE (lane, access->mask)
        *(uint32_t *)address_of(memory, access, lane) += amounts[lane];
}

FOR_ONE_SIZE void update(ExecWarp *warp, const IsaInstr *instr, const ExecAccess *access, LaneMemory memory,
                         size_t size_bytes) {
    const ExecMachine *machine = warp->machine;
    if (exec_region(machine, access->region)->replicated_update) {
        memory.bytes = exec_replica(machine, warp->group->worker, access->region);
    } else if (access->space == ISA_GLOBAL && !warp->group->has_turn &&
               pool_worker_count(machine->launch.pool) > 1) {
        update_shared(warp, instr, access, memory);
        return;
    }
    if (size_bytes == 4 && instr->atomic == ISA_ATOMIC_ADD && !instr->dst_count) {
        count(exec_row(warp, instr->src[ISA_SRC_DATA].low), access, memory);
        return;
    }
    bool flushes = access->space == ISA_GLOBAL && flushes_in_global_memory(warp, instr);
    bool writes = isa_writes_memory(instr), compares = instr->atomic == ISA_ATOMIC_COMPARE_EXCHANGE;
    EACH_LANE (lane, access->mask) {
        uint8_t *at = address_of(memory, access, lane);
        uint64_t old = read_bits(at, size_bytes);
        if (writes) {
            uint64_t next =
                updated(instr, old, exec_read(warp, instr->src[ISA_SRC_DATA], lane),
                        compares ? exec_read(warp, instr->src[ISA_SRC_DATA + 1], lane) : 0, flushes);
            if (!compares || next != old)
                memcpy(at, &next, size_bytes);
        }
        if (instr->dst_count)
            exec_write(warp, instr->dst[0], lane, old);
    }
}

FOR_ONE_SIZE void move(ExecWarp *warp, const IsaInstr *instr, const ExecAccess *access, size_t size_bytes) {
    const ExecRegion *region = exec_region(warp->machine, access->region);
    LaneMemory memory = {exec_memory(warp, region, 0), exec_lane_stride(warp->machine, region)};
    if (instr->op == OP_LOAD)
        load(warp, instr, access, memory, size_bytes);
    else if (instr->op == OP_STORE)
        store(warp, instr, access, memory, size_bytes);
    else
        update(warp, instr, access, memory, size_bytes);
}

void exec_move_lanes(ExecWarp *warp, const ExecOp *op, const ExecAccess *access) {
    if (op->instr->op != OP_LOAD)
        exec_note_written(warp, op, access);
    ExecAccess in_stack;
    if (access->depths) {
        in_stack = *access;
        exec_stack_offsets(warp->machine, access, in_stack.offsets);
        access = &in_stack;
    }
    switch (op->instr->access.element_bytes) {
    case 1: move(warp, op->instr, access, 1); break;
    case 2: move(warp, op->instr, access, 2); break;
    case 4: move(warp, op->instr, access, 4); break;
    default: move(warp, op->instr, access, 8);
    }
}
