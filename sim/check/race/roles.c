#include "sim/check/race/roles.h"

enum { BATCH_READS = 64 }; // as many as there are marks

typedef struct {
    const CheckSetting *setting;
    const IsaInstr *instrs;
    FlowMarks exchanged_regions;
    uint32_t reads[BATCH_READS], read_count; // in rising order
    FlowMarks expected, tested, ends_loop;
} Search;

// A loop with a barrier in it is the rounds of an algorithm, and one that retries an update waits for nobody.
static bool may_wait(const Search *search, uint32_t pc) {
    const IsaInstr *instr = &search->instrs[pc];
    const LoopPlace *loops = search->setting->loops;
    bool polls =
        instr->op == OP_ATOMIC ? instr->dst_count > 0 : instr->op == OP_LOAD && instr->flags & ISA_VOLATILE;
    bool retries = isa_is_compare_exchange(instr) && isa_is_register(instr->src[ISA_SRC_DATA + 1].low);
    return polls && !retries && loops[pc].header != ISA_NOWHERE && !loops[loops[pc].header].holds_barrier;
}

static bool may_test(const Search *search, uint32_t pc) {
    const LoopPlace *loops = search->setting->loops;
    return search->instrs[pc].op == OP_LOAD && search->instrs[pc].flags & ISA_VOLATILE &&
           (loops[pc].header == ISA_NOWHERE || !loops[loops[pc].header].holds_barrier);
}

static bool may_open_exchange(const Search *search, uint32_t pc) {
    return search->instrs[pc].op == OP_LOAD && search->setting->targets[pc] & search->exchanged_regions;
}

static void note_branch(Search *search, uint32_t pc, FlowMarks marks) {
    const LoopPlace *loops = search->setting->loops;
    search->tested |= marks;
    EACH_LANE (i, marks) {
        uint32_t header = loops[search->reads[i]].header;
        bool leaves =
            !loops_contain(loops, header, pc + 1) || !loops_contain(loops, header, search->instrs[pc].target);
        if (loops_contain(loops, header, pc) && (leaves || search->instrs[search->reads[i]].op == OP_ATOMIC))
            search->ends_loop |= UINT64_C(1) << i;
    }
}

static FlowMarks follow_reads(void *context, uint32_t pc, const FlowMarks *rows) {
    Search *search = context;
    const IsaInstr *instr = &search->instrs[pc];
    if (instr->op == OP_BRANCH)
        note_branch(search, pc, flow_operand(rows, instr->src[0]));
    if (isa_is_compare_exchange(instr))
        search->expected |= flow_operand(rows, instr->src[ISA_SRC_DATA + 1]);
    if (!isa_has_address(instr))
        return flow_operands(rows, instr->src, instr->src_count);
    for (uint32_t i = 0; i < search->read_count; i++) {
        if (search->reads[i] == pc)
            return UINT64_C(1) << i;
    }
    return 0;
}

// Whether a compare-and-swap on the same memory comes later: `if (slot[i] == EMPTY) atomic_cmpxchg(...)`.
static bool precedes_exchange(const Search *search, uint32_t read) {
    const CheckSetting *setting = search->setting;
    for (uint32_t pc = read; pc < setting->machine->launch.program->instr_count; pc++) {
        if (isa_is_compare_exchange(&search->instrs[pc]) && setting->targets[pc] & setting->targets[read])
            return true;
    }
    return false;
}

static void settle_batch(Search *search, uint8_t *roles) {
    search->expected = search->tested = search->ends_loop = 0;
    flow_spread(search->setting->machine->launch.program, follow_reads, search);
    for (uint32_t i = 0; i < search->read_count; i++) {
        uint32_t pc = search->reads[i];
        bool is_expected = search->expected >> i & 1;
        if (search->ends_loop >> i & 1 && !is_expected && may_wait(search, pc))
            roles[pc] = ROLE_WAITS;
        else if (may_open_exchange(search, pc) &&
                 (is_expected || (search->tested >> i & 1 && precedes_exchange(search, pc))))
            roles[pc] = ROLE_OPENS_EXCHANGE;
        else if (search->tested >> i & 1 && may_test(search, pc))
            roles[pc] = ROLE_TESTS;
    }
    search->read_count = 0;
}

static void find_signals(const IsaProgram *program, uint8_t *roles) {
    bool is_fenced = false;
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        is_fenced |= instr->op == OP_FENCE;
        if (instr->op != OP_STORE || instr->access.space == ISA_PRIVATE)
            continue;
        if (instr->flags & ISA_VOLATILE && (is_fenced || !isa_is_register(instr->src[ISA_SRC_DATA].low)))
            roles[pc] = ROLE_SIGNALS;
        is_fenced = false;
    }
}

const uint8_t *roles_find(const CheckSetting *setting, Arena *arena) {
    const IsaProgram *program = setting->machine->launch.program;
    uint8_t *roles = ARENA_NEW(arena, uint8_t, program->instr_count);
    Search search = {.setting = setting, .instrs = program->instrs};
    for (uint32_t pc = 0; pc < program->instr_count; pc++)
        search.exchanged_regions |= isa_is_compare_exchange(&program->instrs[pc]) ? setting->targets[pc] : 0;
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        if (may_wait(&search, pc) || may_test(&search, pc) || may_open_exchange(&search, pc))
            search.reads[search.read_count++] = pc;
        if (search.read_count == BATCH_READS || (search.read_count && pc + 1 == program->instr_count))
            settle_batch(&search, roles);
    }
    find_signals(program, roles);
    return roles;
}
