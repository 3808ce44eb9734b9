// Vector clocks: maps from a key to a time, 0 where absent. NULL is the empty clock.
//
// A lock passes a clock with an entry for every earlier holder to each next one, so clocks are tries that
// share their nodes: a copy is free, and a join costs only what differs. Each variable of type Clock * holds
// one reference. A node also remembers one that covers it. When all groups meet, each joins the same old
// clock with the same new one, and only the first pays for that. Clocks that share nodes belong to one
// thread.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Clock Clock;

uint32_t clock_time(const Clock *clock, uint64_t key);
// Raises an entry to at least this time. `last_key` must be the same for all clocks that meet.
void clock_raise(Clock **clock, uint64_t key, uint32_t time, uint64_t last_key);
// Raises each entry to at least that of the other clock.
void clock_join(Clock **clock, Clock *other);
// Whether no entry of `other` is greater.
bool clock_covers(Clock *clock, Clock *other);
void clock_clear(Clock **clock);
