#include "host/report/dump.h"

#include <inttypes.h>
#include <string.h>

#include "host/launch/data/scalar.h"

enum { DUMP_DIGITS = 6 };

static void dump_value(Report *report, const PlanBuffer *buffer, uint64_t index) {
    IsaField type;
    const uint8_t *bytes = array_scalar(&buffer->array, index, &type);
    uint64_t bits = 0;
    memcpy(&bits, bytes, type.size_bytes);
    report_format(report, "  %s[%" PRIu64 "] = ", buffer->name, index);
    if (buffer->is_hex && !scalar_is_float(type))
        report_format(report, "0x%0*" PRIx64, 2 * type.size_bytes, bits);
    else
        scalar_format(&report->text, type, bytes, DUMP_DIGITS);
    report_format(report, "\n");
}

void report_dumps(Report *report, const Plan *plan) {
    LIST_EACH (buffer, plan->buffers) {
        const Array *array = &(*buffer)->array;
        if (!(*buffer)->is_dumped)
            continue;
        report_format(report, "\nArgument '%s': %" PRIu64 " bytes\n", (*buffer)->name, array->size_bytes);
        for (uint64_t index = 0; index < array_scalar_count(array); index++)
            dump_value(report, *buffer, index);
        report_format(report, "\n");
    }
}
