// A command has usually run by the time that its call returns, so a host that forgets to wait gets the right
// values here, and the wrong ones on a GPU. To catch it, the bytes that commands have used stay guarded
// until the host's clock knows those commands: pages that they wrote are closed, and pages that they read
// become read-only. Commands use the very same pages, so all are open while one runs.
//
// A fault is a clash only at a byte that the command certainly used. A page where the host used another byte
// is opened, and the rest of that page goes unwatched until the next command. So the guard can miss a bug,
// but never invents one, and a correct program pays one fault for each such page.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/device/state.h"
#include "sim/memory/bitmap.h"

void device_guard_start(Device *device, DeviceGuardOptions options) {
    device->guard.options = options;
}

static uint64_t page_bytes(void) {
    return (uint64_t)sysconf(_SC_PAGESIZE);
}

// The page that holds an allocation's first byte may begin before it.
static void protect(const MemoryAllocation *allocation, MemorySpan pages, int protection) {
    if (!memory_span_is_empty(pages))
        mprotect(allocation->bytes + (int64_t)(pages.begin - allocation->address), pages.end - pages.begin,
                 protection);
}

// Only an allocation with gaps has its first and last pages to itself.
static MemorySpan pages_of(const Guard *guard, const HazardAccess *access, MemorySpan span) {
    const MemoryAllocation *allocation = access->allocation;
    uint64_t begin = allocation->address + span.begin, end = allocation->address + span.end,
             page = page_bytes();
    bool takes_any = allocation->has_gaps && guard->options.sees_system_calls;
    if (!takes_any && !access->is_dense)
        return (MemorySpan){0};
    bool takes_first = takes_any || (allocation->has_gaps && !span.begin);
    bool takes_last = takes_any || (allocation->has_gaps && span.end == allocation->size_bytes);
    return (MemorySpan){takes_first ? begin / page * page : round_up(begin, page),
                        takes_last ? round_up(end, page) : end / page * page};
}

// Where it is not dense and has no bits, only the first and the last byte are known.
static void protect_use(const Guard *guard, const HazardAccess *access, int protection) {
    MemorySpan span = access->span;
    if (access->is_dense || access->bits) {
        protect(access->allocation, pages_of(guard, access, span), protection);
        return;
    }
    protect(access->allocation, pages_of(guard, access, (MemorySpan){span.begin, span.begin + 1}),
            protection);
    protect(access->allocation, pages_of(guard, access, (MemorySpan){span.end - 1, span.end}), protection);
}

static void open_all(Guard *guard) {
    for (unsigned i = 0; guard->is_closed && i < guard->use_count; i++)
        protect_use(guard, &guard->uses[i].access, PROT_READ | PROT_WRITE);
    guard->is_closed = false;
}

// Writes come second, since they close a page further.
static void close_all(Guard *guard) {
    if (guard->is_closed || guard->lift_count || !guard->use_count || !guard->options.is_handled())
        return;
    for (int is_write = 0; is_write < 2; is_write++) {
        for (unsigned i = 0; i < guard->use_count; i++) {
            if (guard->uses[i].access.is_write == is_write)
                protect_use(guard, &guard->uses[i].access, is_write ? PROT_NONE : PROT_READ);
        }
    }
    guard->is_closed = true;
}

static void remove_use(Guard *guard, unsigned index) {
    open_all(guard);
    free((void *)guard->uses[index].access.bits);
    memmove(guard->uses + index, guard->uses + index + 1, (--guard->use_count - index) * sizeof *guard->uses);
}

static bool are_alike(const HazardAccess *a, const HazardAccess *b) {
    return a->allocation == b->allocation && a->is_write == b->is_write && a->span.begin == b->span.begin &&
           a->span.end == b->span.end;
}

void guard_add(const Command *command, const char *command_name, HazardAccess access) {
    Guard *guard = &command->device->guard;
    if (!guard->options.is_handled || access.allocation->traits.is_read_only)
        return;
    GuardedUse use = {.access = access, .place = command->place, .site = command->submission.site};
    memcpy(use.command_name, command_name, strnlen(command_name, sizeof use.command_name - 1));
    if (access.bits) {
        size_t size_bytes = bitmap_bytes(access.span.end - access.span.begin);
        void *bits = malloc(size_bytes);
        use.access.bits = bits ? memcpy(bits, (const void *)access.bits, size_bytes) : NULL;
    }
    pthread_mutex_lock(&command->device->queue.mutex);
    for (unsigned i = guard->use_count; i--;) {
        if (are_alike(&guard->uses[i].access, &access) && order_knows(&command->clock, guard->uses[i].place))
            remove_use(guard, i);
    }
    if (guard->use_count == GUARD_MAX_USES)
        remove_use(guard, 0);
    guard->uses[guard->use_count++] = use;
    pthread_mutex_unlock(&command->device->queue.mutex);
}

void guard_lift(Device *device) {
    device->guard.lift_count++;
    open_all(&device->guard);
}

void guard_resume(Device *device) {
    device->guard.lift_count--;
    guard_settle(device);
}

void guard_settle(Device *device) {
    Guard *guard = &device->guard;
    for (unsigned i = guard->use_count; i--;) {
        if (order_knows(&device->queue.host_clock, guard->uses[i].place))
            remove_use(guard, i);
    }
    close_all(guard);
}

void guard_forget(Device *device, const MemoryAllocation *allocation) {
    Guard *guard = &device->guard;
    for (unsigned i = guard->use_count; i--;) {
        if (guard->uses[i].access.allocation == allocation)
            remove_use(guard, i);
    }
    close_all(guard);
}

// The first byte of the span that the command certainly used, or else the span's end.
static uint64_t first_used(const HazardAccess *access, MemorySpan span) {
    MemorySpan used = access->span, both = {MAX(span.begin, used.begin), MIN(span.end, used.end)};
    if (memory_span_is_empty(both))
        return span.end;
    if (access->bits) {
        uint64_t first =
            used.begin + bitmap_find(access->bits, both.begin - used.begin, both.end - used.begin, true);
        return first < both.end ? first : span.end;
    }
    return access->is_dense || both.begin == used.begin ? both.begin
           : both.end == used.end                       ? used.end - 1
                                                        : span.end;
}

bool device_guard_find_clash(Device *device, uint64_t address, uint64_t size_bytes, bool is_write,
                             DeviceClash *clash) {
    Guard *guard = &device->guard;
    bool is_found = false;
    pthread_mutex_lock(&device->queue.mutex);
    for (unsigned i = guard->use_count; !is_found && !device->queue.running && i--;) {
        const GuardedUse *use = &guard->uses[i];
        MemoryAllocation *allocation = use->access.allocation->root;
        if (!memory_contains(allocation, address, 1) || (!is_write && !use->access.is_write))
            continue;
        MemorySpan span = {address - allocation->address,
                           address - allocation->address + MIN(size_bytes, allocation->size_bytes)};
        uint64_t first = first_used(&use->access, span);
        if ((is_found = first < span.end)) {
            *clash = (DeviceClash){memory_hold(allocation), first, use->access.is_write, .site = use->site};
            memcpy(clash->command_name, use->command_name, sizeof clash->command_name);
        }
    }
    if (is_found)
        guard_forget(device, clash->allocation);
    pthread_mutex_unlock(&device->queue.mutex);
    return is_found;
}

// The use may have been forgotten since the fault, so any page that could be closed counts.
bool device_guard_open(Device *device, uint64_t address) {
    MemoryAllocation *allocation = memory_find(device->space, address);
    if (!allocation)
        return false;
    uint64_t page = address / page_bytes() * page_bytes();
    bool is_ours = allocation->traits.is_host_visible && !allocation->is_freed &&
                   (allocation->has_gaps ||
                    (!allocation->traits.is_read_only && memory_contains(allocation, page, page_bytes())));
    if (is_ours)
        protect(allocation, (MemorySpan){page, page + page_bytes()}, PROT_READ | PROT_WRITE);
    memory_drop(allocation);
    return is_ours;
}

void device_guard_lift(Device *device) {
    pthread_mutex_lock(&device->queue.mutex);
    guard_lift(device);
    pthread_mutex_unlock(&device->queue.mutex);
}

void device_guard_resume(Device *device) {
    pthread_mutex_lock(&device->queue.mutex);
    guard_resume(device);
    pthread_mutex_unlock(&device->queue.mutex);
}

bool device_guard_is_idle(const Device *device) {
    return !device->guard.use_count;
}
