#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_format(Error *error, ErrorCode code, const char *format, ...) {
    Error fresh;
    fresh.code = code;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}
