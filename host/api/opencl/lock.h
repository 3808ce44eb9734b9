// The platform's two locks. Take the device's first. The program's callbacks run under neither.
#pragma once

// Guards what changes in objects, and is held only briefly.
void state_lock(void);
void state_unlock(void);
// Gives up the state lock until some event has ended.
void state_wait(void);
void state_announce(void);

// Held while a command runs. Guards the contents of memory, simulated time and the thread pool.
void device_lock(void);
void device_unlock(void);

// Makes fork wait for both locks, so that the child finds them free.
void lock_across_forks(void);
