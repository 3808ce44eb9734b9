// Which commands the program has ordered after which, as vector clocks. Commands always run one at a time
// here, but on a GPU those without an order may overlap, and the checks must know them.
//
// A command continues a chain whose last command it follows. With more unordered commands than chains, it is
// taken to follow one of them, which can hide a race but never invent one.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { ORDER_CHAINS = 16 };

// How far along each chain is known to be finished. A zeroed OrderClock knows of nothing.
typedef struct {
    uint64_t steps[ORDER_CHAINS];
} OrderClock;

typedef struct {
    uint32_t chain;
    uint64_t step;
} OrderPlace;

// All of one device's chains. Zeroed, they are empty.
typedef struct {
    OrderClock ends;
    uint32_t overflow_count;
} OrderChains;

void order_join(OrderClock *clock, const OrderClock *other);
// Gives a place to a command that knows `clock`, and adds it to the clock.
OrderPlace order_place(OrderChains *chains, OrderClock *clock);

static inline bool order_knows(const OrderClock *clock, OrderPlace place) {
    return clock->steps[place.chain] >= place.step;
}
