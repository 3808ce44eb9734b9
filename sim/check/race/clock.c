#include "sim/check/race/clock.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"

enum { DIGIT_BITS = 3, FAN_OUT = 1 << DIGIT_BITS };

struct Clock {
    uint32_t references;
    uint32_t shift;      // of the key's digit that this node tells apart; 0 for a leaf
    uint64_t number;     // given when another node first needs to name this one; never used twice
    uint64_t covered_by; // the number of a node that has no smaller entry, or 0
    union {
        Clock *children[FAN_OUT];
        uint32_t times[FAN_OUT];
    };
};

static Clock *share(Clock *clock) {
    if (clock)
        clock->references++;
    return clock;
}

static void clear_children(Clock *node) {
    for (unsigned i = 0; node->shift && i < FAN_OUT; i++)
        clock_clear(&node->children[i]);
}

void clock_clear(Clock **clock) {
    Clock *node = *clock;
    *clock = NULL;
    if (!node || --node->references)
        return;
    clear_children(node);
    free(node);
}

uint32_t clock_time(const Clock *clock, uint64_t key) {
    while (clock && clock->shift)
        clock = clock->children[(key >> clock->shift) % FAN_OUT];
    return clock ? clock->times[key % FAN_OUT] : 0;
}

// Takes over the contents' references.
static Clock *new_node(Clock contents) {
    Clock *node = alloc_resize(NULL, 1, sizeof *node);
    *node = contents;
    node->references = 1;
    node->number = node->covered_by = 0;
    return node;
}

static Clock *unshared(Clock *node, uint32_t shift) {
    if (!node)
        return new_node((Clock){.shift = shift});
    if (node->references == 1) {
        node->covered_by = 0;
        return node;
    }
    node->references--;
    for (unsigned i = 0; shift && i < FAN_OUT; i++)
        share(node->children[i]);
    return new_node(*node);
}

void clock_raise(Clock **clock, uint64_t key, uint32_t time, uint64_t last_key) {
    if (clock_time(*clock, key) >= time)
        return;
    uint32_t shift = (63 - (uint32_t)__builtin_clzll(last_key | 1)) / DIGIT_BITS * DIGIT_BITS;
    for (; shift; shift -= DIGIT_BITS) {
        *clock = unshared(*clock, shift);
        clock = &(*clock)->children[(key >> shift) % FAN_OUT];
    }
    *clock = unshared(*clock, 0);
    (*clock)->times[key % FAN_OUT] = time;
}

static bool same_contents(const Clock *a, const Clock *b) {
    return a->shift ? !memcmp(a->children, b->children, sizeof a->children)
                    : !memcmp(a->times, b->times, sizeof a->times);
}

static bool is_known_to_cover(const Clock *a, const Clock *b) {
    return a == b || !b || (a && b->covered_by && b->covered_by == a->number);
}

// Small nodes are as quick to compare again.
static void note_cover(Clock *greater, Clock *lesser) {
    static atomic_uint_fast64_t last_number;
    if (greater->shift <= DIGIT_BITS)
        return;
    if (!greater->number)
        greater->number = atomic_fetch_add_explicit(&last_number, 1, memory_order_relaxed) + 1;
    lesser->covered_by = greater->number;
}

bool clock_covers(Clock *clock, Clock *other) {
    if (is_known_to_cover(clock, other))
        return true;
    for (unsigned i = 0; i < FAN_OUT; i++) {
        if (!clock || (clock->shift ? !clock_covers(clock->children[i], other->children[i])
                                    : clock->times[i] < other->times[i]))
            return false;
    }
    note_cover(clock, other);
    return true;
}

// Returns one of the two where it can, and rather `b`, so that equal clocks come to be the same nodes.
static Clock *joined(Clock *a, Clock *b) {
    if (is_known_to_cover(b, a))
        return share(b);
    if (is_known_to_cover(a, b))
        return share(a);
    Clock both = {.shift = a->shift};
    for (unsigned i = 0; i < FAN_OUT; i++) {
        if (both.shift)
            both.children[i] = joined(a->children[i], b->children[i]);
        else
            both.times[i] = MAX(a->times[i], b->times[i]);
    }
    Clock *same = same_contents(&both, b) ? b : same_contents(&both, a) ? a : NULL;
    if (!same)
        return new_node(both);
    clear_children(&both);
    note_cover(same, same == a ? b : a);
    return share(same);
}

void clock_join(Clock **clock, Clock *other) {
    if (!other)
        return;
    Clock *both = joined(*clock, other);
    clock_clear(clock);
    *clock = both;
}
