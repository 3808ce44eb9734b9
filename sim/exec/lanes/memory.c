// Memory accesses in vectors, for the common case: every lane within one region. The rest goes to access.c.
#include "sim/exec/lanes/vector.h"

enum { WORD_BYTES = 4, BASE_LIMIT = 1 << 30 };

// An access as it would be if all its lanes were in one region.
typedef struct {
    ExecAddress address;
    const uint32_t *index, *low, *high; // the last two are the base
    uint32_t start_low, start_high;     // the region's address
    uint32_t room;                      // an offset from a base must be below this
} Addressing;

LANES_INLINE Addressing addressing_of(const ExecWarp *warp, const ExecOp *op, const ExecRegion *region,
                                      bool has_base) {
    Addressing mode = {.address = op->address, .index = exec_slot(warp, op->src[ISA_SRC_INDEX][0])};
    mode.address.region = region;
    mode.address.has_base = has_base;
    if (has_base) {
        mode.low = exec_slot(warp, op->src[ISA_SRC_BASE][0]);
        mode.high = exec_slot(warp, op->src[ISA_SRC_BASE][1]);
        mode.start_low = (uint32_t)region->address;
        mode.start_high = (uint32_t)(region->address >> 32);
        // Past twice the limit, a large offset could be a negative one.
        uint32_t size_bytes = MIN(region->size_bytes, 2U * BASE_LIMIT);
        mode.room = size_bytes - MIN(size_bytes, isa_access_bytes(op->instr) - 1);
    }
    return mode;
}

// Gives a chunk's offsets. Returns its lanes that might be outside the region.
LANES_INLINE LaneBits find_offsets(const Addressing *mode, uint64_t at, Lanes *offsets) {
    const ExecAddress *address = &mode->address;
    Lanes indices = lanes_at(mode->index, at);
    LaneBits doubtful = lanes_at_least(indices - address->first_index, lanes_splat(address->index_count));
    *offsets = indices * address->scale + address->addend;
    if (!address->has_base)
        return doubtful;
    Lanes low = lanes_at(mode->low, at), high = lanes_at(mode->high, at);
    Lanes borrows = (Lanes)(low < mode->start_low); // all ones, which is -1
    low -= mode->start_low;
    *offsets += low;
    Lanes astray = ((high + borrows) ^ mode->start_high) | (low & -(uint32_t)BASE_LIMIT);
    return doubtful | lanes_differ(astray, lanes_splat(0)) |
           lanes_at_least(*offsets, lanes_splat(mode->room));
}

// The region that the first active lane's base leads to.
LANES_INLINE const ExecRegion *likely_region(const ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const ExecRegion *region = op->address.region;
    if (!op->address.has_base)
        return region;
    unsigned lane = lowest_bit(mask);
    uint64_t base = (uint64_t)exec_slot(warp, op->src[ISA_SRC_BASE][1])[lane] << 32 |
                    exec_slot(warp, op->src[ISA_SRC_BASE][0])[lane];
    if (base - region->address < region->size_bytes)
        return region;
    ExecGroup *group = warp->group;
    if (base >> ISA_OFFSET_BITS && base >> ISA_OFFSET_BITS < warp->machine->region_count)
        return &warp->machine->regions[base >> ISA_OFFSET_BITS];
    if (base - region->address >= region->whole_bytes)
        region = exec_find_region(group->machine, group->worker, base);
    return region->size_bytes == region->whole_bytes
               ? region
               : exec_find_part(group->machine, group->worker, region, base - region->address);
}

// Fills in the access's offsets. False if any lane might be outside the region.
LANES_INLINE bool locate(const ExecWarp *warp, const ExecOp *op, const ExecRegion *region,
                         ExecAccess *access) {
    Addressing mode = addressing_of(warp, op, region, op->address.has_base);
    LaneBits doubtful = 0;
    EACH_CHUNK (at, bits, access->mask)
        doubtful |= find_offsets(&mode, at, (Lanes *)(access->offsets + at)) & bits;
    return !doubtful;
}

LANES_INLINE bool is_contiguous(const ExecAccess *access, uint32_t size_bytes) {
    unsigned lane = lowest_bit(access->mask);
    uint32_t first = access->offsets[lane] - lane * size_bytes;
    LaneBits strays = 0;
    EACH_CHUNK (at, bits, access->mask)
        strays |= lanes_differ(lanes_at(access->offsets, at), lanes_numbers(at) * size_bytes + first) & bits;
    return !strays;
}

// The lanes of one chunk in an access of words.
typedef struct {
    Lanes offsets;
    uint8_t *bytes;
    uint64_t at, bits;
    uint32_t first_offset; // of the first active lane
} Chunk;

// Whether the active lanes lie `stride` bytes apart; if so, `start` is where lane 0 would be.
LANES_INLINE bool has_stride(const Chunk *chunk, uint32_t stride, int64_t *start) {
    *start = (int64_t)chunk->first_offset - (int64_t)lowest_bit(chunk->bits) * stride;
    return !(lanes_differ(chunk->offsets, lanes_numbers(0) * stride + (uint32_t)*start) & chunk->bits);
}

LANES_INLINE void move_word(uint32_t *in_register, uint8_t *in_memory, IsaOp kind) {
    if (kind == OP_LOAD)
        memcpy(in_register, in_memory, WORD_BYTES);
    else
        memcpy(in_memory, in_register, WORD_BYTES);
}

// A lane at a time, which over the workloads is as fast as the hosts' gather instructions.
LANES_INLINE void move_scattered(ExecWarp *warp, const ExecOp *op, const Chunk *chunk, IsaOp kind,
                                 size_t word_count) {
    alignas(Lanes) uint32_t offsets[CHUNK];
    *(Lanes *)offsets = chunk->offsets;
    for (size_t i = 0; i < word_count; i++) {
        uint32_t *row = exec_slot(warp, op->words[i]) + chunk->at;
        uint8_t *bytes = chunk->bytes + i * WORD_BYTES;
        if (chunk->bits == ALL_LANES) {
#pragma GCC unroll 16
            for (size_t lane = 0; lane < CHUNK; lane++)
                move_word(&row[lane], bytes + offsets[lane], kind);
        } else {
            EACH_LANE (lane, chunk->bits)
                move_word(&row[lane], bytes + offsets[lane], kind);
        }
    }
}

LANES_INLINE void load_chunk(ExecWarp *warp, const ExecOp *op, const Chunk *chunk, size_t word_count) {
    uint64_t at = chunk->at, bits = chunk->bits;
    int64_t start;
    if (word_count == 1 && has_stride(chunk, WORD_BYTES, &start)) {
        lanes_put(exec_slot(warp, op->words[0]), at, bits, lanes_load(chunk->bytes, start, bits));
    } else if (has_stride(chunk, 0, &start)) {
        for (size_t i = 0; i < word_count; i++) {
            uint32_t word;
            memcpy(&word, chunk->bytes + start + i * WORD_BYTES, sizeof word);
            lanes_put(exec_slot(warp, op->words[i]), at, bits, lanes_splat(word));
        }
    } else {
        move_scattered(warp, op, chunk, OP_LOAD, word_count);
    }
}

LANES_INLINE void store_chunk(ExecWarp *warp, const ExecOp *op, const Chunk *chunk, size_t word_count) {
    int64_t start;
    if (word_count == 1 && has_stride(chunk, WORD_BYTES, &start))
        lanes_store(chunk->bytes, start, chunk->bits, lanes_at(exec_slot(warp, op->words[0]), chunk->at));
    else
        move_scattered(warp, op, chunk, OP_STORE, word_count);
}

LANES_INLINE void move_chunk(ExecWarp *warp, const ExecOp *op, const Chunk *chunk, IsaOp kind,
                             size_t word_count) {
    if (kind == OP_LOAD)
        load_chunk(warp, op, chunk, word_count);
    else
        store_chunk(warp, op, chunk, word_count);
}

// Lanes' private memories lie one after another, well within the range of an offset.
LANES_INLINE void move_words(ExecWarp *warp, const ExecOp *op, const ExecRegion *region,
                             const ExecAccess *access, IsaOp kind) {
    const ExecMachine *machine = warp->machine;
    uint8_t *bytes = exec_memory(warp, region, 0);
    uint32_t lane_stride = exec_lane_stride(machine, region);
    if (kind == OP_STORE && machine->tracks_writes)
        exec_note_written(warp, op, access);
    EACH_CHUNK (at, bits, access->mask) {
        uint32_t lane = (uint32_t)at + lowest_bit(bits);
        Chunk chunk = {lanes_at(access->offsets, at) + lanes_numbers(at) * lane_stride, bytes, at, bits,
                       access->offsets[lane] + lane * lane_stride};
        move_chunk(warp, op, &chunk, kind, op->word_count);
    }
}

// Checks and moves a chunk at a time. Returns the lanes from the first chunk on that is not all in bounds.
LANES_INLINE uint64_t move_chunks(ExecWarp *warp, const ExecOp *op, uint64_t mask, IsaOp kind,
                                  size_t word_count, bool has_base) {
    const Addressing mode = addressing_of(warp, op, op->address.region, has_base);
    Chunk chunk = {.bytes = exec_memory(warp, mode.address.region, 0)};
    EACH_CHUNK (at, bits, mask) {
        if (find_offsets(&mode, at, &chunk.offsets) & bits)
            return mask >> at << at;
        uint64_t lane = at + lowest_bit(bits);
        chunk.at = at;
        chunk.bits = bits;
        chunk.first_offset = mode.index[lane] * mode.address.scale + mode.address.addend +
                             (has_base ? mode.low[lane] - mode.start_low : 0);
        move_chunk(warp, op, &chunk, kind, word_count);
    }
    return 0;
}

LANES_INLINE uint64_t move_directly(ExecWarp *warp, const ExecOp *op, uint64_t mask, IsaOp kind,
                                    size_t word_count) {
    return op->address.has_base ? move_chunks(warp, op, mask, kind, word_count, true)
                                : move_chunks(warp, op, mask, kind, word_count, false);
}

LANES_INLINE bool is_aligned(const ExecWarp *warp, const ExecOp *op, const ExecRegion *region,
                             const ExecAccess *access) {
    uint32_t start = (uint32_t)(uintptr_t)exec_memory(warp, region, 0);
    LaneBits strays = 0;
    EACH_CHUNK (at, bits, access->mask)
        strays |=
            lanes_differ((lanes_at(access->offsets, at) + start) & (op->instr->access.element_bytes - 1U),
                         lanes_splat(0)) &
            bits;
    return !strays;
}

LANES_INLINE bool is_known_read(const ExecWarp *warp, const ExecAccess *access, uint32_t size_bytes) {
    if (access->region >= warp->machine->region_count)
        return false;
    ExecKnownReads known = warp->group->worker->known_reads[access->region];
    uint32_t room = known.size_bytes - MIN(known.size_bytes, size_bytes - 1);
    LaneBits strays = 0;
    EACH_CHUNK (at, bits, access->mask)
        strays |= lanes_at_least(lanes_at(access->offsets, at) - known.begin, lanes_splat(room)) & bits;
    return !strays;
}

// For a routine's variable, where all lanes access the copy of one call, as they nearly always do.
__attribute__((noinline)) static void access_frames(ExecWarp *warp, const ExecOp *op,
                                                    const ExecRegion *region, uint64_t mask, IsaOp kind) {
    const ExecObserver *observer = warp->machine->observer;
    int64_t base =
                (int64_t)(exec_read(warp, op->instr->src[ISA_SRC_BASE], lowest_bit(mask)) - region->address),
            within = base;
    uint32_t depth = exec_take_depth(warp, &within);
    ExecRegion copy = {.address = region->address + (uint64_t)(base - within),
                       .size_bytes = region->size_bytes,
                       .space = ISA_PRIVATE,
                       .is_in_frame = true};
    alignas(Lanes) uint32_t depths[ISA_MAX_LANES];
    ExecAccess access = {
        .pc = op->pc, .region = region->index, .space = ISA_PRIVATE, .mask = mask, .depths = depths};
    if (!depth || !op->word_count || !locate(warp, op, &copy, &access)) {
        exec_access_slowly(warp, op, mask);
        return;
    }
    if (observer->access) {
        EACH_CHUNK (at, bits, mask)
            *(Lanes *)(depths + at) = lanes_splat(depth);
        observer->access(observer->context, warp, &access);
    }
    copy.offset_bytes = region->offset_bytes + exec_stack_offset(warp->machine, depth);
    move_words(warp, op, &copy, &access, kind);
}

LANES_INLINE void access_lanes(ExecWarp *warp, const ExecOp *op, uint64_t mask, IsaOp kind) {
    const ExecObserver *observer = warp->machine->observer;
    ExecAccess access; // left uninitialised: clearing the offsets would take as long as the access
    access.mask = mask;
    const ExecRegion *region = mask ? likely_region(warp, op, mask) : NULL;
    if (region && region->is_in_frame) {
        access_frames(warp, op, region, mask, kind);
        return;
    }
    if (!region || !locate(warp, op, region, &access) || (kind != OP_LOAD && region->is_read_only) ||
        (kind == OP_ATOMIC && !is_aligned(warp, op, region, &access))) {
        if (mask || observer->access)
            exec_access_slowly(warp, op, mask);
        return;
    }
    access.pc = op->pc;
    access.region = region->index;
    access.space = region->space;
    access.continues = false;
    access.depths = NULL;
    uint32_t size_bytes = isa_access_bytes(op->instr);
    bool is_tracked = region->is_tracked && !(kind == OP_LOAD && is_known_read(warp, &access, size_bytes));
    access.is_contiguous = (observer->access || is_tracked) && is_contiguous(&access, size_bytes);
    if (is_tracked)
        exec_track(warp, op, region, &access, exec_span_of(&access, mask, size_bytes));
    else if (observer->access)
        observer->access(observer->context, warp, &access);
    if (op->word_count)
        move_words(warp, op, region, &access, kind);
    else
        exec_move_lanes(warp, op, &access);
}

LANES_INLINE void run_access(ExecWarp *warp, const ExecOp *op, uint64_t active, IsaOp kind) {
    uint64_t passing = op->is_guarded ? lanes_passing(warp, op, op->src[ISA_SRC_GUARD][0], active) : active;
    uint64_t left =
        kind != OP_ATOMIC && op->is_direct ? move_directly(warp, op, passing, kind, op->word_count) : passing;
    if (left || !op->is_direct)
        access_lanes(warp, op, left, kind);
    if (kind == OP_LOAD && op->word_count) {
        EACH_CHUNK (at, bits, active & ~passing) {
            for (size_t i = 0; i < op->word_count; i++)
                lanes_put(exec_slot(warp, op->words[i]), at, bits, lanes_splat(0));
        }
    } else if (kind != OP_STORE && passing != active) {
        exec_zero_results(warp, op, active & ~passing);
    }
}

// Kept apart from the handlers below, which then need no stack.
__attribute__((noinline)) static void run_any_load(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    run_access(warp, op, mask, OP_LOAD);
}

__attribute__((noinline)) static void run_any_store(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    run_access(warp, op, mask, OP_STORE);
}

static bool is_simplest(const ExecOp *op) {
    return op->is_direct && !op->is_guarded && op->word_count == 1;
}

static void run_load(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    if (!is_simplest(op) || (mask = move_directly(warp, op, mask, OP_LOAD, 1)))
        run_any_load(warp, op, mask);
}

static void run_store(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    if (!is_simplest(op) || (mask = move_directly(warp, op, mask, OP_STORE, 1)))
        run_any_store(warp, op, mask);
}

static void run_atomic(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    bool goes_by_lane = warp->machine->launch.is_reversed && op->instr->dst_count;
    do {
        uint64_t lanes = goes_by_lane ? mask & ~low_bits(63 - (unsigned)__builtin_clzll(mask | 1)) : mask;
        run_access(warp, op, lanes, OP_ATOMIC);
        mask &= ~lanes;
    } while (mask);
}

// A spill slot is a row like any other; only observers see it as private memory.
static void run_spill_or_fill(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const ExecMachine *machine = warp->machine;
    const IsaInstr *instr = op->instr;
    if (machine->observer->access) {
        uint32_t slot = (instr->op == OP_SPILL ? instr->dst[0].low : instr->src[0].low) -
                        machine->launch.program->first_row[ISA_FILE_SPILL];
        ExecAccess access = {.pc = op->pc, .space = ISA_PRIVATE, .mask = mask};
        EACH_CHUNK (at, bits, mask)
            *(Lanes *)(access.offsets + at) = lanes_splat(machine->private_bytes + slot * WORD_BYTES);
        machine->observer->access(machine->observer->context, warp, &access);
    }
    for (size_t word = 0; word < instr->access.element_bytes / WORD_BYTES; word++) {
        EACH_CHUNK (at, bits, mask)
            lanes_put(exec_slot(warp, op->dst[word]), at, bits,
                      lanes_at(exec_slot(warp, op->src[0][word]), at));
    }
}

ExecHandler *LANES_NAME(lanes_memory_handler)(IsaOp op) {
    static ExecHandler *const handlers[OP_COUNT] = {[OP_LOAD] = run_load,
                                                    [OP_STORE] = run_store,
                                                    [OP_ATOMIC] = run_atomic,
                                                    [OP_SPILL] = run_spill_or_fill,
                                                    [OP_FILL] = run_spill_or_fill};
    return handlers[op];
}
