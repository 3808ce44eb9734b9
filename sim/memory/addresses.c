// A kernel may move a pointer far outside its buffer, and the finding should still name that buffer. So an
// allocation sits in the middle of a wide slot, and every address in the slot belongs to it:
//
//     |  slot                           |  slot                           |
//     |      gap      [bytes]    gap    |      gap      [bytes]    gap    |
//
// The range cannot give wide slots to any number of allocations. Each zone therefore has tiers of equal size,
// from a hundred slots of 64 GiB to millions of 64 KiB, and an allocation takes the widest that is free; a
// large one takes several in a row. Finding an address's allocation is one division and one load.
//
// The host zone is for host-visible allocations, whose bytes really lie there. Memory that is registered at a
// pointer of the host's own choosing is a stray: it has no gaps, and is found by a binary search.
#include "sim/memory/addresses.h"

#include <stdlib.h>

#include "base/bits.h"

enum { ALIGNMENT_BYTES = 4096, STAGGER_STEPS = 256, STAGGER_STRIDE = 101, STEPS_PER_SLOT = 8192 };

Addresses addresses_create(void) {
    static const unsigned slot_bits[ADDRESS_TIERS_PER_ZONE] = {36, 30, 24, 16};
    Addresses addresses = {0};
    for (unsigned i = 0; i < COUNT_OF(addresses.tiers); i++) {
        MemorySpan zone = i < ADDRESS_TIERS_PER_ZONE ? MEMORY_DEVICE_ZONE : MEMORY_HOST_ZONE;
        unsigned rank = i % ADDRESS_TIERS_PER_ZONE;
        uint64_t tier_bytes = (zone.end - zone.begin) / ADDRESS_TIERS_PER_ZONE;
        addresses.tiers[i] = (AddressTier){.start = zone.begin + rank * tier_bytes,
                                           .slot_bytes = UINT64_C(1) << slot_bits[rank],
                                           .slot_count = (uint32_t)(tier_bytes >> slot_bits[rank])};
    }
    return addresses;
}

void addresses_release(Addresses *addresses) {
    for (unsigned i = 0; i < COUNT_OF(addresses->tiers); i++)
        free(addresses->tiers[i].slots.items);
    free(addresses->strays.items);
}

static uint64_t tier_end(const AddressTier *tier) {
    return tier->start + tier->slot_count * tier->slot_bytes;
}

static AddressTier *tier_at(Addresses *addresses, uint64_t address) {
    for (AddressTier *tier = addresses->tiers; tier < addresses->tiers + COUNT_OF(addresses->tiers); tier++) {
        if (address >= tier->start && address < tier_end(tier))
            return tier;
    }
    return NULL;
}

static uint32_t slot_at(const AddressTier *tier, uint64_t address) {
    return (uint32_t)((address - tier->start) >> lowest_bit(tier->slot_bytes));
}

static MemoryRecord *in_slot(const AddressTier *tier, uint64_t slot) {
    return slot < tier->slots.count ? tier->slots.items[slot] : NULL;
}

// The slot after the last that an allocation takes. At least a quarter of a slot follows its bytes.
static uint64_t end_slot(const AddressTier *tier, uint64_t address, uint64_t size_bytes) {
    return divide_up(address - tier->start + size_bytes + tier->slot_bytes / 4, tier->slot_bytes);
}

// Neighbours are staggered, so that an overrun by a power of two does not land in one.
static uint64_t address_in(const AddressTier *tier, uint64_t slot) {
    uint64_t stagger = slot * STAGGER_STRIDE % STAGGER_STEPS * (tier->slot_bytes / STEPS_PER_SLOT);
    return tier->start + slot * tier->slot_bytes + tier->slot_bytes / 2 + round_up(stagger, ALIGNMENT_BYTES);
}

static uint64_t choose_in(AddressTier *tier, uint64_t size_bytes) {
    while (in_slot(tier, tier->first_free))
        tier->first_free++;
    for (uint64_t first = tier->first_free, slot = first;; first = ++slot) {
        uint64_t end = end_slot(tier, address_in(tier, first), size_bytes);
        if (end > tier->slot_count)
            return 0;
        while (slot < end && !in_slot(tier, slot))
            slot++;
        if (slot == end)
            return address_in(tier, first);
    }
}

uint64_t addresses_choose(Addresses *addresses, bool in_host_zone, uint64_t size_bytes) {
    AddressTier *tiers = addresses->tiers + (in_host_zone ? ADDRESS_TIERS_PER_ZONE : 0);
    uint64_t address = 0;
    for (unsigned i = 0; i < ADDRESS_TIERS_PER_ZONE && !address; i++)
        address = choose_in(&tiers[i], size_bytes);
    return address;
}

bool addresses_can_hold(Addresses *addresses, uint64_t address, uint64_t size_bytes) {
    const AddressTier *tier = tier_at(addresses, address);
    uint64_t limit = tier                                 ? tier_end(tier)
                     : address < MEMORY_DEVICE_ZONE.begin ? MEMORY_DEVICE_ZONE.begin
                                                          : UINT64_C(1) << 48;
    return address && address < limit && size_bytes <= limit - address;
}

// The first stray that ends after the address.
static uint32_t stray_from(const Addresses *addresses, uint64_t address) {
    uint32_t low = 0;
    for (uint32_t high = addresses->strays.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (addresses->strays.items[middle]->reach.end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const MemoryRecord *add_stray(Addresses *addresses, MemoryRecord *record) {
    MemoryRecords *strays = &addresses->strays;
    uint64_t address = record->allocation.address, end = address + MAX(record->allocation.size_bytes, 1);
    uint32_t at = stray_from(addresses, address);
    for (uint32_t i = at; i < strays->count && strays->items[i]->reach.begin < end; i++) {
        if (!strays->items[i]->allocation.is_freed)
            return strays->items[i];
    }
    records_reserve(strays);
    while (at < strays->count && strays->items[at]->reach.begin < end)
        addresses_remove(addresses, strays->items[at]);
    records_insert(strays, at, record);
    record->reach = (MemorySpan){address, end};
    return NULL;
}

static const MemoryRecord *add_to_tier(Addresses *addresses, AddressTier *tier, MemoryRecord *record) {
    uint64_t first = slot_at(tier, record->allocation.address);
    uint64_t end =
        MIN(end_slot(tier, record->allocation.address, record->allocation.size_bytes), tier->slot_count);
    for (uint64_t slot = first; slot < end; slot++) {
        if (in_slot(tier, slot) && !in_slot(tier, slot)->allocation.is_freed)
            return in_slot(tier, slot);
    }
    while (tier->slots.count < end)
        LIST_PUSH(NULL, tier->slots, NULL);
    for (uint64_t slot = first; slot < end; slot++) {
        if (in_slot(tier, slot))
            addresses_remove(addresses, in_slot(tier, slot));
        tier->slots.items[slot] = record;
    }
    record->reach =
        (MemorySpan){tier->start + first * tier->slot_bytes, tier->start + end * tier->slot_bytes};
    record->allocation.has_gaps = true;
    return NULL;
}

const MemoryRecord *addresses_add(Addresses *addresses, MemoryRecord *record) {
    AddressTier *tier = tier_at(addresses, record->allocation.address);
    const MemoryRecord *obstacle = tier ? add_to_tier(addresses, tier, record) : add_stray(addresses, record);
    record->is_listed = !obstacle;
    return obstacle;
}

void addresses_remove(Addresses *addresses, MemoryRecord *record) {
    AddressTier *tier = tier_at(addresses, record->reach.begin);
    record->is_listed = false;
    if (!tier) {
        records_remove(&addresses->strays, stray_from(addresses, record->reach.begin));
        return;
    }
    uint32_t first = slot_at(tier, record->reach.begin);
    for (uint32_t slot = first; slot < slot_at(tier, record->reach.end); slot++)
        tier->slots.items[slot] = NULL;
    tier->first_free = MIN(tier->first_free, first);
}

MemoryRecord *addresses_find(Addresses *addresses, uint64_t address) {
    const AddressTier *tier = tier_at(addresses, address);
    if (tier)
        return in_slot(tier, slot_at(tier, address));
    const MemoryRecords *strays = &addresses->strays;
    uint32_t at = stray_from(addresses, address);
    if (at < strays->count && strays->items[at]->reach.begin <= address)
        return strays->items[at];
    // C allows a pointer just past the end.
    return at && strays->items[at - 1]->reach.end == address ? strays->items[at - 1] : NULL;
}
