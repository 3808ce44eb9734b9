#include "host/device/commands/order.h"

#include "base/bits.h"

void order_join(OrderClock *clock, const OrderClock *other) {
    for (uint32_t chain = 0; chain < ORDER_CHAINS; chain++)
        clock->steps[chain] = MAX(clock->steps[chain], other->steps[chain]);
}

OrderPlace order_place(OrderChains *chains, OrderClock *clock) {
    uint32_t chain = 0;
    while (chain < ORDER_CHAINS && clock->steps[chain] != chains->ends.steps[chain])
        chain++;
    if (chain == ORDER_CHAINS)
        chain = chains->overflow_count++ % ORDER_CHAINS;
    clock->steps[chain] = ++chains->ends.steps[chain];
    return (OrderPlace){chain, clock->steps[chain]};
}
