#include "sim/check/undo.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "sim/check/spans.h"

enum { PAGE_BYTES = 8192 };
enum { UNSAVED, SAVING, SAVED };

// The saved pages of one span.
typedef struct {
    uint8_t *bytes; // NULL where nothing is kept
    uint64_t size_bytes, first_page;
} Store;

struct Undo {
    Arena arena;
    const IsaProgram *program;
    const Span *spans;
    Store *stores; // by leading region
    uint32_t region_count;
    uint64_t page_count;
    uint8_t *pages;
    atomic_uchar *states; // by page
};

// A variable that the machine made for itself starts afresh in the next one.
static bool outlasts_machine(const ExecMachine *machine, uint32_t region) {
    uint8_t *const *kept = machine->launch.variable_memory;
    return region > machine->launch.program->variable_count || (kept && kept[region - 1]);
}

Undo *undo_create(const ExecMachine *machine) {
    Undo *undo = alloc_zeroed(1, sizeof *undo);
    undo->program = machine->launch.program;
    undo->region_count = machine->region_count;
    undo->spans = spans_find(machine, &undo->arena);
    undo->stores = ARENA_NEW(&undo->arena, Store, machine->region_count);
    for (uint32_t region = 1; region < machine->region_count; region++) {
        const Span *span = &undo->spans[region];
        if (span->leader != region || !machine->regions[region].bytes || !outlasts_machine(machine, region))
            continue;
        undo->stores[region] = (Store){machine->regions[region].bytes, span->size_bytes, undo->page_count};
        undo->page_count += divide_up(span->size_bytes, PAGE_BYTES);
    }
    undo->states = ARENA_NEW(&undo->arena, atomic_uchar, undo->page_count);
    undo->pages = alloc_pages(undo->page_count * PAGE_BYTES);
    if (undo->pages)
        return undo;
    undo_destroy(undo);
    return NULL;
}

void undo_destroy(Undo *undo) {
    if (!undo)
        return;
    free_pages(undo->pages, undo->page_count * PAGE_BYTES);
    arena_release(&undo->arena);
    free(undo);
}

static size_t page_size(const Store *store, uint64_t page) {
    return MIN(PAGE_BYTES, store->size_bytes - page * PAGE_BYTES);
}

static void save_page(Undo *undo, const Store *store, uint64_t page) {
    atomic_uchar *state = &undo->states[store->first_page + page];
    unsigned char expected = UNSAVED;
    if (atomic_compare_exchange_strong(state, &expected, SAVING)) {
        memcpy(undo->pages + (store->first_page + page) * PAGE_BYTES, store->bytes + page * PAGE_BYTES,
               page_size(store, page));
        atomic_store_explicit(state, SAVED, memory_order_release);
    }
    while (atomic_load_explicit(state, memory_order_acquire) != SAVED)
        sched_yield();
}

static void save_once(Undo *undo, const Store *store, uint64_t page) {
    if (atomic_load_explicit(&undo->states[store->first_page + page], memory_order_acquire) != SAVED)
        save_page(undo, store, page);
}

void undo_save(Undo *undo, const ExecWarp *warp, const ExecAccess *access) {
    const Span *span = &undo->spans[access->region];
    const Store *store = &undo->stores[span->leader];
    if (!store->bytes)
        return;
    uint32_t last_byte = isa_access_bytes(watch_instr(warp->machine, access->pc)) - 1;
    uint64_t ends = (access->mask & -access->mask) | UINT64_C(1) << watch_last_lane(access->mask);
    uint64_t saved = UINT64_MAX;
    EACH_LANE (lane, access->is_contiguous ? ends : access->mask) {
        uint64_t start = span->offset_bytes + access->offsets[lane];
        for (uint64_t page = start / PAGE_BYTES; page <= (start + last_byte) / PAGE_BYTES; page++) {
            if (page != saved)
                save_once(undo, store, page);
            saved = page;
        }
    }
}

static void before_write(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    (void)state;
    undo_save(self, warp, access);
}

static unsigned interest(void *self, uint32_t pc) {
    const IsaInstr *instr = &((const Undo *)self)->program->instrs[pc];
    bool may_be_global = instr->access.space != ISA_LOCAL && instr->access.space != ISA_PRIVATE;
    return isa_writes_memory(instr) && may_be_global ? WATCH_ACCESS : 0;
}

Check undo_check(Undo *undo) {
    return (Check){.self = undo, .interest = interest, .access = before_write};
}

void undo_restore(const Undo *undo) {
    for (const Store *store = undo->stores; store < undo->stores + undo->region_count; store++) {
        for (uint64_t page = 0; page * PAGE_BYTES < store->size_bytes; page++) {
            if (undo->states[store->first_page + page] == SAVED)
                memcpy(store->bytes + page * PAGE_BYTES,
                       undo->pages + (store->first_page + page) * PAGE_BYTES, page_size(store, page));
        }
    }
}
