// The bugs that show as a fault in the host's own code: it uses a device pointer, freed managed or pinned
// memory, or memory for which it has not waited (host/device/guard.h). Such a fault comes from the program's
// code or from a function like memcpy, never from within malloc or a lock of ours, so the handler may report
// it as any call would. Other faults go to the handler that was there before.
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/mman.h>

#include "base/os/faults.h"
#include "host/api/cuda/bugs/bugs.h"
#include "host/device/guard.h"

#define NO_CALL "the host"

static struct sigaction earlier_handlers[2]; // for SIGSEGV and SIGABRT

static const char *verb(bool is_write) {
    return is_write ? "writes" : "reads";
}

bool cuda_check_host_use(const void *pointer, size_t size_bytes, bool is_write) {
    DeviceClash clash;
    if (!device_guard_find_clash(cuda_context.device, (uintptr_t)pointer, size_bytes, is_write, &clash))
        return true;
    CudaBug bug = {FINDING_RACE,
                   .call_name = NO_CALL,
                   .site = cuda_find_site(),
                   .memory = clash.allocation,
                   .advice = "Launches and asynchronous copies return at once: call cudaDeviceSynchronize, "
                             "or wait for the stream or an event, before the host uses the memory.",
                   .note = {clash.site ? clash.site->text : NULL, "the device was given that work here"}};
    cuda_report(&bug, "the host %s byte %" PRIu64 " of %s before it has waited for %s, which %s it",
                verb(is_write), clash.offset_bytes, cuda_describe(clash.allocation).text, clash.command_name,
                verb(clash.is_written));
    memory_drop(clash.allocation);
    return false;
}

void cuda_report_device_pointer(const void *pointer, bool is_write) {
    MemoryAllocation *memory = cuda_memory_near(pointer);
    CudaBug bug = {FINDING_API, .call_name = NO_CALL, .site = cuda_find_site(), .memory = memory,
                   .advice = "The host cannot reach memory from cudaMalloc: copy it with cudaMemcpy, or "
                             "allocate it with cudaMallocManaged."};
    if (memory)
        cuda_report(&bug, "the host dereferences a device pointer: it %s byte %" PRId64 " of %s",
                    verb(is_write), (int64_t)((uintptr_t)pointer - memory->address),
                    cuda_describe(memory).text);
    else
        cuda_report(&bug, "the host dereferences a device pointer");
    memory_drop(memory);
}

// The program goes on, and reads zeros. A GPU's driver often keeps such pages too.
static bool report_freed(const MemoryAllocation *memory, bool is_write) {
    CudaBug bug = {FINDING_API, .call_name = NO_CALL, .site = cuda_find_site(), .memory = memory,
                   .advice = "Free memory only after its last use."};
    cuda_report(&bug, "use after free: the host %s %s, which were freed at %s", verb(is_write),
                cuda_describe(memory).text, memory->freed_at ? memory->freed_at : "a reset");
    return mprotect(memory->bytes, memory->size_bytes, PROT_READ | PROT_WRITE) == 0;
}

// Whether the instruction may be tried again.
static bool handle_fault(const void *pointer, bool is_write) {
    MemoryAllocation *memory = cuda_memory_near(pointer);
    bool is_handled = false;
    if (cuda_is_device_address(pointer))
        cuda_report_device_pointer(pointer, is_write);
    else if (memory && memory->is_freed)
        is_handled = report_freed(memory, is_write);
    else if (memory)
        is_handled = !cuda_check_host_use(pointer, 1, is_write) ||
                     device_guard_open(cuda_context.device, (uintptr_t)pointer);
    memory_drop(memory);
    return is_handled;
}

static void pass_on(int number, siginfo_t *info, void *context) {
    const struct sigaction *earlier = &earlier_handlers[number == SIGABRT];
    if (earlier->sa_handler != SIG_DFL && earlier->sa_handler != SIG_IGN) {
        if (earlier->sa_flags & SA_SIGINFO)
            earlier->sa_sigaction(number, info, context);
        else
            earlier->sa_handler(number);
        return;
    }
    if (cuda_try_lock()) {
        cuda_report_unread_errors();
        cuda_unlock();
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    int programs_errno = errno;
    bool is_fault = number == SIGSEGV && (info->si_code == SEGV_MAPERR || info->si_code == SEGV_ACCERR);
    if (!is_fault || !handle_fault(info->si_addr, os_fault_is_write(context)))
        pass_on(number, info, context);
    errno = programs_errno;
}

static void install(int number) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(number, &action, &earlier_handlers[number == SIGABRT]);
}

// A program that brings a handler of its own later must not get faults that only the guard causes.
static bool is_installed(void) {
    struct sigaction action;
    return sigaction(SIGSEGV, NULL, &action) == 0 && action.sa_sigaction == on_signal;
}

void cuda_watch_host(void) {
    install(SIGSEGV);
    device_guard_start(cuda_context.device, (DeviceGuardOptions){is_installed, cuda_sees_system_calls()});
}

void cuda_watch_for_abort(void) {
    static bool is_watching;
    if (!is_watching)
        install(SIGABRT);
    is_watching = true;
}

void cuda_accept_faults(void) {
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}
