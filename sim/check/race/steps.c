// Finds a read and a write that are two steps where one atomic may be needed (ROLE_FIRST_STEP). No run need
// show another work-item coming between the two, and on a flag the memory model allows each of them. Whether
// they are of one word is seen only as they run.
#include "sim/check/race/kernel.h"

enum { MAX_DISTANCE = 48 }; // in instructions, from the read to its branch, or from there to the write

// The branch or store that the read's value goes into, joined with nothing but constants; or ISA_NOWHERE.
// Such a test gives the same answer to every work-item that reads the same value.
static uint32_t use_of(const IsaProgram *program, uint32_t read) {
    IsaRow row = program->instrs[read].dst[0].low;
    for (uint32_t pc = read + 1; pc < MIN(read + MAX_DISTANCE, program->instr_count); pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        bool uses_value = false, uses_other = false;
        for (uint32_t i = 0; i < instr->src_count; i++) {
            uses_value |= instr->src[i].low == row;
            uses_other |= instr->src[i].low != row && isa_is_register(instr->src[i].low);
        }
        if (instr->op == OP_BRANCH ? uses_value
                                   : instr->op == OP_STORE && instr->src[ISA_SRC_DATA].low == row)
            return pc;
        if (instr->op == OP_BRANCH || !isa_falls_through(instr) || isa_has_address(instr) ||
            (uses_value && uses_other))
            break;
        row = uses_value && instr->dst_count ? instr->dst[0].low : row;
    }
    return ISA_NOWHERE;
}

// The store that is sure to be the next write from here on, or ISA_NOWHERE.
static uint32_t next_store(const IsaProgram *program, uint32_t pc) {
    for (unsigned distance = 0; distance < MAX_DISTANCE; distance++) {
        const IsaInstr *instr = &program->instrs[pc];
        if (race_is_shared_write(instr))
            return race_only_stores(instr) ? pc : ISA_NOWHERE;
        if (instr->op == OP_BRANCH || instr->op == OP_EXIT || instr->op == OP_BARRIER)
            break;
        pc = instr->op == OP_JUMP ? instr->target : pc + 1;
    }
    return ISA_NOWHERE;
}

static bool are_constants(const IsaOperand *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (isa_is_register(operands[i].low))
            return false;
    }
    return true;
}

// Whether every work-item stores the same there: a constant, or one such as `level + 1` of a parameter.
static bool stores_one_value(const IsaProgram *program, uint32_t store) {
    IsaRow row = program->instrs[store].src[ISA_SRC_DATA].low;
    for (uint32_t pc = store; isa_is_register(row) && pc-- > 0;) {
        const IsaInstr *maker = &program->instrs[pc];
        if (isa_has(maker->op, ISA_CONTROL))
            return false;
        if (maker->dst_count && maker->dst[0].low == row)
            return isa_has(maker->op, ISA_ARITHMETIC) && are_constants(maker->src, maker->src_count);
    }
    return !isa_is_register(row);
}

// Raising a further flag, such as `*changed = 1`, is none.
static bool is_work(const IsaInstr *instr) {
    return instr->op == OP_PRINT ||
           (race_is_shared_write(instr) &&
            !(race_only_stores(instr) && are_constants(instr->src, instr->src_count)));
}

static void note_steps(RaceKernel *kernel, uint32_t read, uint32_t store, unsigned role,
                       uint32_t guarded_end) {
    if (!(kernel->targets[store] & kernel->targets[read]))
        return;
    kernel->roles[read] |= ROLE_FIRST_STEP;
    kernel->roles[store] |= (uint16_t)(ROLE_SECOND_STEP | role);
    kernel->sequels[read] = store;
    kernel->sequels[store] = guarded_end;
}

// Setting a flag twice does no harm unless the winner then does some work of its own.
static void note_test_then_set(RaceKernel *kernel, uint32_t read, uint32_t branch, uint32_t store) {
    const IsaProgram *program = kernel->program;
    uint32_t join = program->instrs[branch].reconverge;
    uint32_t end = join > store ? MIN(join, program->instr_count) : program->instr_count, pc = store + 1;
    bool waits = kernel->roles[read] & ROLE_WAITS;
    while (pc < end && !(waits ? race_is_shared_write(&program->instrs[pc]) : is_work(&program->instrs[pc])))
        pc++;
    if (pc < end)
        note_steps(kernel, read, store, 0, end);
    else if (program->instrs[store].op == OP_STORE && stores_one_value(program, store))
        note_steps(kernel, read, store, ROLE_MARKS, store);
}

static void follow_read(RaceKernel *kernel, uint32_t read) {
    const IsaProgram *program = kernel->program;
    uint32_t pc = use_of(program, read);
    if (pc == ISA_NOWHERE)
        return;
    const IsaInstr *use = &program->instrs[pc];
    if (use->op == OP_STORE) {
        if (use->flags & ISA_VOLATILE)
            note_steps(kernel, read, pc, ROLE_UPDATES, pc);
        return;
    }
    uint32_t stores[] = {next_store(program, pc + 1), next_store(program, use->target)};
    for (size_t i = 0; stores[0] != stores[1] && i < COUNT_OF(stores); i++) {
        if (stores[i] != ISA_NOWHERE)
            note_test_then_set(kernel, read, pc, stores[i]);
    }
}

void steps_find(RaceKernel *kernel) {
    for (uint32_t pc = 0; pc < kernel->program->instr_count; pc++) {
        const IsaInstr *instr = &kernel->program->instrs[pc];
        if (isa_has_address(instr) && instr->dst_count && instr->access.space != ISA_PRIVATE &&
            race_only_reads(kernel->program, instr))
            follow_read(kernel, pc);
    }
}
