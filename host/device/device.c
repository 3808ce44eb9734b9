#include <stdlib.h>

#include "base/alloc.h"
#include "base/os/os.h"
#include "base/unwind.h"
#include "host/device/repeats.h"
#include "host/device/state.h"

// Fork handlers take no argument, so they need a list of the process's devices.
static pthread_mutex_t devices_mutex = PTHREAD_MUTEX_INITIALIZER;
static Device *devices;

static void before_fork(void) {
    pthread_mutex_lock(&devices_mutex);
    for (Device *device = devices; device; device = device->next)
        queue_before_fork(&device->queue);
}

static void after_fork(void) {
    for (Device *device = devices; device; device = device->next)
        queue_after_fork(&device->queue);
    pthread_mutex_unlock(&devices_mutex);
}

// The parent's workers do not exist in the child, so their pool cannot even be destroyed.
static void in_child(void) {
    for (Device *device = devices; device; device = device->next) {
        device->pool = NULL;
        queue_in_child(&device->queue);
    }
    pthread_mutex_unlock(&devices_mutex);
}

static void watch_for_forks(void) {
    pthread_atfork(before_fork, after_fork, in_child);
}

static void make_device(void *context) {
    Device **device = context;
    *device = alloc_zeroed(1, sizeof **device);
    (*device)->space = memory_space_create();
}

Device *device_create(const DeviceOptions *options, Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    Device *device = NULL;
    if (!unwind_catch(make_device, &device, error)) {
        free(device);
        return NULL;
    }
    device->options = *options;
    queue_open(&device->queue);
    pthread_once(&once, watch_for_forks);
    pthread_mutex_lock(&devices_mutex);
    device->next = devices;
    devices = device;
    pthread_mutex_unlock(&devices_mutex);
    return device;
}

void device_destroy(Device *device) {
    if (!device)
        return;
    pthread_mutex_lock(&devices_mutex);
    Device **link = &devices;
    while (*link != device)
        link = &(*link)->next;
    *link = device->next;
    pthread_mutex_unlock(&devices_mutex);
    queue_close(device);
    allocations_release_records(device);
    memory_space_destroy(device->space);
    repeats_destroy(device->repeats);
    timing_l2_destroy(device->l2);
    pool_destroy(device->pool);
    arena_release(&device->arena);
    free(device);
}

const Gpu *device_gpu(const Device *device) {
    return &device->options.gpu;
}

Pool *device_pool(Device *device) {
    unsigned thread_count = device->options.thread_count;
    if (!device->pool)
        device->pool = pool_create(thread_count ? thread_count : os_core_count());
    return device->pool;
}

TimingL2 *device_l2(Device *device) {
    if (!device->l2)
        device->l2 = timing_l2_create(&device->options.gpu);
    return device->l2;
}

void device_synchronize(Device *device) {
    queue_drain(device);
}

// Without the device's thread, each command is in the hands of some thread of the program's. And a signal
// handler may be exiting in the middle of a command, which will never go on.
void device_finish(Device *device) {
    CommandQueue *queue = &device->queue;
    pthread_mutex_lock(&queue->mutex);
    queue->is_exiting = true;
    bool is_due = queue->has_thread && !(queue->running && pthread_equal(queue->runner, pthread_self()));
    pthread_mutex_unlock(&queue->mutex);
    if (is_due)
        queue_drain(device);
}
