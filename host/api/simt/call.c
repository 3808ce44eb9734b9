// The way in from a caller: error codes and messages, and lists of settings.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/bits.h"
#include "base/version.h"
#include "host/api/simt/handles.h"
#include "host/device/numeric.h"

static _Thread_local Error last_error;

const char *simt_error_message(void) {
    return last_error.message;
}

const char *simt_status_name(simt_status status) {
#define NAME(status) [status] = #status
    static const char *const names[] = {NAME(SIMT_OK),
                                        NAME(SIMT_ERROR_INVALID),
                                        NAME(SIMT_ERROR_SYSTEM),
                                        NAME(SIMT_ERROR_COMPILE),
                                        NAME(SIMT_ERROR_LIMIT),
                                        NAME(SIMT_ERROR_OUT_OF_MEMORY),
                                        NAME(SIMT_ERROR_TIMEOUT),
                                        NAME(SIMT_ERROR_CANCELLED)};
#undef NAME
    return (size_t)status < COUNT_OF(names) ? names[status] : "an unknown status";
}

const char *simt_version(void) {
    return SIMT_VERSION;
}

simt_status api_fail(const Error *error) {
    last_error = *error;
    switch (error->code) {
    case ERROR_SYSTEM: return SIMT_ERROR_SYSTEM;
    case ERROR_COMPILE: return SIMT_ERROR_COMPILE;
    case ERROR_LIMIT: return SIMT_ERROR_LIMIT;
    case ERROR_OUT_OF_MEMORY: return SIMT_ERROR_OUT_OF_MEMORY;
    default: return SIMT_ERROR_INVALID;
    }
}

simt_status api_refuse(simt_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(last_error.message, sizeof last_error.message, format, arguments);
    va_end(arguments);
    return status;
}

typedef struct {
    ApiWork *work;
    void *arguments;
    Error error;
    bool is_done;
} Call;

static void run_call(void *context) {
    Call *call = context;
    call->is_done = call->work(call->arguments, &call->error);
}

simt_status api_run(ApiWork *work, void *arguments) {
    Call call = {.work = work, .arguments = arguments};
    bool is_done = numeric_catch(run_call, &call, &call.error) && call.is_done;
    return is_done ? SIMT_OK : api_fail(&call.error);
}

bool api_read_settings(const char *const *settings, const char *keys, LaunchOptions *options, Arena *arena,
                       Error *error) {
    OptionTable table = launch_option_table(options);
    for (; settings && *settings; settings++) {
        OptionValue value = {.text = "yes", .option_name = arena_string(arena, *settings)};
        bool has_value = option_split_assignment(*settings, &value.option_name, &value.text, arena);
        if (!strstr(arena_format(arena, " %s ", keys), arena_format(arena, " %s ", value.option_name)))
            return error_set(error, "'%s' is not a setting of this call; it takes: %s", value.option_name,
                             keys);
        for (size_t i = 0; i < table.count && !has_value; i++) {
            if (table.options[i].kind != OPTION_FLAG && strcmp(table.options[i].name, value.option_name) == 0)
                return error_set(error, "the setting '%s' needs '=' and a value", value.option_name);
        }
        if (!option_set(&table, 1, value, arena, error))
            return false;
    }
    return true;
}
