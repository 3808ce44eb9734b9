#include <dirent.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/os/os.h"

unsigned os_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 1 : (unsigned)CPU_COUNT(&cores);
}

// Reads the numbers at the start of one of a thread's files. False where there is no such file.
static bool read_thread_numbers(long thread, const char *name, uint64_t *numbers, size_t count) {
    char text[256];
    (void)snprintf(text, sizeof text, "/proc/self/task/%ld/%s", thread, name);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    char *next = text;
    for (size_t i = 0; i < count; i++)
        numbers[i] = strtoull(next, &next, 0);
    return length > 0;
}

static bool thread_sleeps(long thread) {
    enum { NUMBER, ADDRESS, OPERATION, VALUE, TIMEOUT, COUNT };
    uint64_t call[COUNT];
    if (!read_thread_numbers(thread, "syscall", call, COUNT))
        return true;
    int operation = (int)call[OPERATION] & FUTEX_CMD_MASK;
    return call[NUMBER] == SYS_futex && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET) &&
           !call[TIMEOUT];
}

bool os_other_threads_sleep(uint64_t *stamp) {
    DIR *threads = opendir("/proc/self/task");
    bool all_sleep = true;
    *stamp = 0;
    for (const struct dirent *entry; all_sleep && threads && (entry = readdir(threads));) {
        long thread = strtol(entry->d_name, NULL, 10);
        if (!thread || thread == gettid())
            continue;
        uint64_t running_ns = 0;
        read_thread_numbers(thread, "schedstat", &running_ns, 1);
        *stamp += running_ns + (uint64_t)thread;
        all_sleep = thread_sleeps(thread);
    }
    if (threads)
        closedir(threads);
    return all_sleep;
}

void *os_map_pages(size_t size_bytes) {
    void *pages =
        mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

// The address is only a hint to mmap, which so replaces nothing.
void *os_map_pages_at(uintptr_t address, size_t size_bytes) {
    void *wanted = (void *)address; // NOLINT(performance-no-int-to-ptr)
    void *pages =
        mmap(wanted, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == wanted) {
        (void)madvise(pages, size_bytes, MADV_DONTDUMP);
        (void)madvise(pages, size_bytes, MADV_NOHUGEPAGE);
    } else if (pages != MAP_FAILED) {
        munmap(pages, size_bytes);
    }
    return pages == wanted ? pages : NULL;
}

void os_clear_pages(void *pages, size_t size_bytes) {
    (void)madvise(pages, size_bytes, MADV_DONTNEED);
}

void *os_reserve_pages(void *at, size_t size_bytes) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0);
    void *pages = mmap(at, size_bytes, PROT_NONE, flags, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

int os_memory_file(size_t size_bytes) {
    int file = memfd_create("simt", MFD_CLOEXEC);
    if (file >= 0 && ftruncate(file, (off_t)size_bytes) != 0) {
        close(file);
        return -1;
    }
    return file;
}

void os_prefer_huge_pages(void *pages, size_t size_bytes) {
    (void)madvise(pages, size_bytes, MADV_HUGEPAGE);
}

const char *os_program_path(Arena *arena) {
    char *found = realpath("/proc/self/exe", NULL);
    const char *path = found ? arena_string(arena, found) : NULL;
    free(found);
    return path;
}

const char *os_plain_folder_name(Arena *arena, const char *folder) {
    return arena_format(arena, "/proc/self/fd/%d", open(folder, O_PATH | O_DIRECTORY));
}

bool os_pipe(int ends[2]) {
    return pipe2(ends, O_CLOEXEC) == 0;
}

void os_spawn_without_other_files(posix_spawn_file_actions_t *files) {
    posix_spawn_file_actions_addclosefrom_np(files, STDERR_FILENO + 1);
}

void os_end_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}
