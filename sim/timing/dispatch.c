// Hands out work-groups in order, at a limited rate: first across the compute units, then to each slot as it
// falls vacant.
#include <stdlib.h>

#include "sim/timing/model.h"

static void assign(Model *model, Unit *unit, Group *slot, uint64_t cycle) {
    Dispatcher *dispatcher = &model->dispatcher;
    slot->index = dispatcher->next_group++;
    slot->start_cycle = server_take(&dispatcher->server, cycle, ticks_of(model->gpu->dispatch_cycles));
    LIST_PUSH(NULL, unit->arrivals, slot);
    unit->group_count++;
    dispatcher->resident_count++;
}

static uint64_t first_group_count(const Model *model) {
    return MIN(model->machine->group_count, model->occupancy.resident_groups);
}

static void make_slots(void *context, uint64_t index, unsigned worker) {
    (void)worker;
    const Model *model = context;
    unit_make_slots(&model->units[index],
                    (uint32_t)divide_up(first_group_count(model) - index, model->gpu->compute_units));
}

void dispatch_first_groups(Model *model) {
    uint64_t unit_count = model->unit_count;
    pool_for_each(model->machine->launch.pool, unit_count, 1, make_slots, model);
    for (uint64_t i = 0; i < first_group_count(model); i++) {
        Unit *unit = &model->units[i % unit_count];
        assign(model, unit, &unit->groups[i / unit_count], 0);
        if (i < unit_count) {
            unit->first_cycle = unit->groups[0].start_cycle;
            LIST_PUSH(&model->arena, model->busy_units, unit);
        }
    }
}

static int by_end(const void *first, const void *second) {
    const Departure *a = first, *b = second;
    if (a->end_cycle != b->end_cycle)
        return a->end_cycle > b->end_cycle ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

static void retire(Model *model, const Departure *departure) {
    const TimingListener *listener = model->listener;
    const Group *group = departure->group;
    Unit *unit = departure->unit;
    if (listener->group)
        listener->group(listener->context, &(TimingGroupSpan){group->index, unit->index, group->slot,
                                                              group->start_cycle, group->end_cycle});
    unit->group_count--;
    unit->last_cycle = MAX(unit->last_cycle, departure->end_cycle);
    model->dispatcher.resident_count--;
}

void dispatch_replace_groups(Model *model) {
    DepartureList *vacated = &model->dispatcher.vacated;
    vacated->count = 0;
    LIST_EACH (unit, model->busy_units) {
        LIST_EACH (departure, (*unit)->departures) {
            LIST_PUSH(&model->arena, *vacated, *departure);
            __builtin_prefetch(&departure->group->index, true);
            __builtin_prefetch((*unit)->arrivals.items, true);
        }
        (*unit)->departures.count = 0;
    }
    if (!vacated->count)
        return;
    feed_note_progress(model);
    qsort(vacated->items, vacated->count, sizeof(Departure), by_end);
    LIST_EACH (departure, *vacated) {
        retire(model, departure);
        if (model->dispatcher.next_group < model->machine->group_count)
            assign(model, departure->unit, departure->group,
                   MAX(departure->end_cycle + model->gpu->dispatch_latency, model->epoch_end_cycle));
    }
}
