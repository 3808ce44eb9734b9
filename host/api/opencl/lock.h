// The platform's one lock. It guards what changes in objects, and is held only briefly: never while a command
// runs or is waited for, nor during a callback of the program's. Running out of memory gives it up.
#pragma once

void state_lock(void);
void state_unlock(void);

// Makes fork wait for the lock, so that the child finds it free. Call it once the device exists: its holder
// may need the device's mutex, so fork must take this one first, and handlers run newest first.
void lock_across_forks(void);
