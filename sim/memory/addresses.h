// Hands out addresses, and finds the record that one belongs to. The space's lock guards it.
#pragma once

#include "sim/memory/record.h"

// The range suits Linux on x86-64 and arm64, which put nothing there unasked, and so does AddressSanitizer.
#define MEMORY_DEVICE_ZONE ((MemorySpan){UINT64_C(0x200000000000), UINT64_C(0x400000000000)})
#define MEMORY_HOST_ZONE ((MemorySpan){UINT64_C(0x400000000000), UINT64_C(0x500000000000)})

enum { ADDRESS_TIERS_PER_ZONE = 4 };

typedef struct {
    uint64_t start, slot_bytes;
    uint32_t slot_count;
    uint32_t first_free; // no slot before it is
    MemoryRecords slots; // only as far as any was used; NULL in a free one
} AddressTier;

typedef struct {
    AddressTier tiers[2 * ADDRESS_TIERS_PER_ZONE]; // the device zone's, then the host zone's
    MemoryRecords strays;                          // those outside both zones, by address
} Addresses;

Addresses addresses_create(void);
void addresses_release(Addresses *addresses);
// A free address for that many bytes, or 0 if the zone is full.
uint64_t addresses_choose(Addresses *addresses, bool in_host_zone, uint64_t size_bytes);
// Makes the record's address lead to it, in place of any freed records. If a live one is in the way, returns
// that and changes nothing.
const MemoryRecord *addresses_add(Addresses *addresses, MemoryRecord *record);
void addresses_remove(Addresses *addresses, MemoryRecord *record);
MemoryRecord *addresses_find(Addresses *addresses, uint64_t address);
// Whether the bytes could be an allocation's: they must not straddle the edge of a tier.
bool addresses_can_hold(Addresses *addresses, uint64_t address, uint64_t size_bytes);
