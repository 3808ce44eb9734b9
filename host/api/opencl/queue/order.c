#include "host/api/opencl/queue/order.h"

#include "base/bits.h"

OrderClock order_host_clock;

static OrderClock chain_ends;
static uint32_t overflow_count;

void order_join(OrderClock *clock, const OrderClock *other) {
    for (uint32_t chain = 0; chain < ORDER_CHAINS; chain++)
        clock->steps[chain] = MAX(clock->steps[chain], other->steps[chain]);
}

OrderPlace order_place(OrderClock *clock) {
    uint32_t chain = 0;
    while (chain < ORDER_CHAINS && clock->steps[chain] != chain_ends.steps[chain])
        chain++;
    if (chain == ORDER_CHAINS)
        chain = overflow_count++ % ORDER_CHAINS;
    clock->steps[chain] = ++chain_ends.steps[chain];
    return (OrderPlace){chain, clock->steps[chain]};
}
