// Every call that is Linux's own, and not POSIX's. A port gives this header another file beside linux.c.
#pragma once

#include <spawn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

// The cores that this process may run on.
unsigned os_core_count(void);

// Whether every other thread of this process sleeps until some thread wakes it, with no time limit. `*stamp`
// gets a number that changes whenever one of them runs. A thread of which the system tells nothing counts as
// asleep.
bool os_other_threads_sleep(uint64_t *stamp);

// Zeroed pages for which no swap is set aside, or NULL. Release them with munmap.
void *os_map_pages(size_t size_bytes);
// The same at exactly this address, or NULL if anything is there. They are left out of core dumps.
void *os_map_pages_at(uintptr_t address, size_t size_bytes);
// Gives the pages back to the system. They stay mapped, and read as zeros.
void os_clear_pages(void *pages, size_t size_bytes);
void os_prefer_huge_pages(void *pages, size_t size_bytes);
// Addresses that cannot be touched, or NULL. Unless `at` is NULL, they take the place of what is mapped
// there.
void *os_reserve_pages(void *at, size_t size_bytes);
// A file of zeros that has no name and lies in memory, or -1. No child inherits it across an exec.
int os_memory_file(size_t size_bytes);

// The running program's own file; NULL if the system will not say.
const char *os_program_path(Arena *arena);
// A name without awkward characters for a folder, by which this process can open it from now on.
const char *os_plain_folder_name(Arena *arena, const char *folder);

// A pipe that no child inherits, even one that another thread starts meanwhile. Sets errno if false.
bool os_pipe(int ends[2]);
// The child gets no descriptors but the three standard ones.
void os_spawn_without_other_files(posix_spawn_file_actions_t *files);
// For a child that has just been forked.
void os_end_with_parent(void);
