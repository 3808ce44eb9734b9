#include "host/device/live/signals.h"

#include <string.h>

#include "sim/exec/state.h"
#include "sim/memory/layer.h"

static bool has_more(const SignalReplay *replay) {
    return replay->fed_count < replay->log->count;
}

// The changes go through the run's own snapshot, so a check that starts again takes them back with the rest.
static void feed(SignalReplay *replay, const ExecMachine *machine) {
    const SignalExchange *exchange = &replay->log->items[replay->fed_count++];
    LIST_EACH (change, exchange->received)
        memory_snapshot_write(machine->launch.snapshot, change->root, change->offset_bytes, change->bytes,
                              change->size_bytes);
    replay->sent_count = 0;
    replay->first_to_ask = 0;
}

static void begin(void *context, const ExecMachine *machine) {
    SignalReplay *replay = context;
    *replay = (SignalReplay){.log = replay->log, .schedule = replay->schedule};
    if (has_more(replay) && replay->schedule == SIGNALS_FIRST_AT_START)
        feed(replay, machine);
    while (has_more(replay) && replay->schedule == SIGNALS_ALL_AT_START)
        feed(replay, machine);
}

static bool has_sent_all(SignalReplay *replay, const ExecMachine *machine) {
    const SignalList *sent = &replay->log->items[replay->fed_count].sent;
    for (; replay->sent_count < sent->count; replay->sent_count++) {
        const SignalBytes *wanted = &sent->items[replay->sent_count];
        uint8_t found[LAYER_PAGE_BYTES];
        memory_snapshot_read(machine->launch.snapshot, wanted->root, wanted->offset_bytes, found,
                             wanted->size_bytes);
        if (memcmp(found, wanted->bytes, wanted->size_bytes) != 0)
            return false;
    }
    return true;
}

static void before_poll(void *context, const ExecMachine *machine) {
    SignalReplay *replay = context;
    if (has_more(replay) && replay->schedule != SIGNALS_WHEN_STUCK && has_sent_all(replay, machine))
        feed(replay, machine);
}

// A group whose registers change as it spins is never stuck. It is taken to be once it has used up a whole
// share of its budget since the last feed, which is when it asks for the second time.
static bool may_signal(void *context, const ExecGroup *group, bool is_stuck) {
    SignalReplay *replay = context;
    if (!has_more(replay))
        return false;
    if (is_stuck || replay->first_to_ask == group->index + 1)
        feed(replay, group->machine);
    else if (!replay->first_to_ask)
        replay->first_to_ask = group->index + 1;
    return true;
}

ExecHost signals_replay_host(SignalReplay *replay) {
    return (ExecHost){replay, begin, before_poll, may_signal};
}
