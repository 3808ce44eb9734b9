#include "host/compare/device.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

const char *const device_api_names[DEVICE_API_COUNT] = {"OpenCL", "Vulkan"};
const char *const device_kind_names[DEVICE_KIND_COUNT] = {"GPU", "accelerator", "CPU", "simulator"};

// A CPU's name may hold "gpu", so the names of the kinds match only kinds.
static bool matches(const RealDevice *device, const char *wanted) {
    for (DeviceKind kind = 0; kind < DEVICE_KIND_COUNT; kind++) {
        if (strcasecmp(wanted, device_kind_names[kind]) == 0)
            return device->kind == kind;
    }
    bool is_pocl = strcmp(device->platform, "Portable Computing Language") == 0;
    return strcasestr(device->name, wanted) || strcasestr(device->platform, wanted) ||
           (is_pocl && strcasecmp(wanted, "pocl") == 0);
}

static bool report_no_match(const DeviceList *list, const char *wanted, Error *error) {
    Text devices = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        text_format(&devices, "\n  ");
        device_format(&devices, &list->devices[i]);
    }
    error_set(error, "no device matches '%s'; %s%s", wanted,
              list->count ? "these could run the kernel:" : "no driver offers any", text_string(&devices));
    text_release(&devices);
    return false;
}

bool device_choose(const DeviceList *list, const char *wanted, uint32_t *index, Error *error) {
    for (DeviceKind kind = 0; *wanted && kind < DEVICE_KIND_COUNT; kind++) {
        for (*index = 0; *index < list->count; ++*index) {
            if (list->devices[*index].kind == kind && matches(&list->devices[*index], wanted))
                return true;
        }
    }
    return report_no_match(list, wanted, error);
}

void device_format(Text *text, const RealDevice *device) {
    text_format(text, "%s (%s; %s on %s, driver %s)", device->name, device_kind_names[device->kind],
                device_api_names[device->api], device->platform, device->driver);
}

void device_set_name(char name[DEVICE_NAME_BYTES], const char *text) {
    text += strspn(text, " ");
    size_t length = strnlen(text, DEVICE_NAME_BYTES - 1);
    while (length && text[length - 1] == ' ')
        length--;
    memset(name, 0, DEVICE_NAME_BYTES);
    for (size_t i = 0; i < length; i++)
        name[i] = isascii(text[i]) && isprint((unsigned char)text[i]) ? text[i] : '?';
}
