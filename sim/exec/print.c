// Text from kernels: failed assertions, and printf with OpenCL C's vector specifier. A conversion that is
// malformed or has no argument prints as it stands.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "isa/semantics.h"
#include "sim/exec/ops.h"

enum { SLOT_BYTES = 8, MAX_FLAGS = 8, MAX_FIELD_WIDTH = 4096 };

typedef struct {
    char flags[MAX_FLAGS + 1];
    int width, precision;  // as in C: a negative width aligns left, and a negative precision is none
    unsigned integer_bits; // from a length modifier; 0 without one
    char letter;
} Conversion;

typedef struct {
    const ExecWarp *warp;
    uint64_t lane;
    Text *output;
    const IsaPrintArgument *argument, *arguments_end;
    const uint8_t *slot;
    // For IsaPrint.is_packed, each argument in turn is copied to a slot here.
    bool is_packed;
    uint64_t packed_address;
    IsaPrintArgument packed_type;
    uint8_t packed_slot[SLOT_BYTES];
} Printer;

static const ExecRegion *region_at(const Printer *printer, uint64_t pointer) {
    return exec_find_region(printer->warp->group->machine, printer->warp->group->worker, pointer);
}

// The region's first byte, and the pointer's offset from that. NULL if it points at none of its bytes.
static const uint8_t *bytes_around(const Printer *printer, const ExecRegion *region, uint64_t pointer,
                                   uint64_t *start) {
    int64_t offset_bytes = (int64_t)(pointer - region->address);
    uint32_t depth = region->is_in_frame ? exec_take_depth(printer->warp, &offset_bytes) : 1;
    *start = (uint64_t)offset_bytes;
    if (region->is_freed || !depth || *start >= region->whole_bytes)
        return NULL;
    return exec_memory(printer->warp, region, printer->lane) +
           exec_stack_offset(printer->warp->machine, depth);
}

// The caller frees it. It ends with its region at the latest.
static char *string_at(const Printer *printer, uint64_t pointer) {
    const ExecRegion *region = region_at(printer, pointer);
    uint64_t start;
    const uint8_t *bytes = bytes_around(printer, region, pointer, &start);
    if (!bytes)
        return alloc_string("(null)");
    uint64_t end = start;
    for (; end < region->whole_bytes; end++) {
        exec_prepare_read(region, (MemorySpan){end, end + 1});
        if (!bytes[end])
            break;
    }
    return memcpy(alloc_zeroed(end - start + 1, 1), bytes + start, end - start);
}

// Whether there is one more. The size is what the format implies, and matters only where they are packed.
static bool find_argument(Printer *printer, uint8_t size_bytes) {
    if (!printer->is_packed)
        return printer->argument < printer->arguments_end;
    uint64_t address = round_up(printer->packed_address, size_bytes);
    const ExecRegion *region = region_at(printer, address);
    uint64_t start;
    const uint8_t *bytes = bytes_around(printer, region, address, &start);
    if (!bytes || start + size_bytes > region->whole_bytes)
        return false;
    exec_prepare_read(region, (MemorySpan){start, start + size_bytes});
    memcpy(printer->packed_slot, bytes + start, size_bytes);
    printer->packed_address = address + size_bytes;
    printer->packed_type = (IsaPrintArgument){ISA_INTEGER, size_bytes, 1};
    printer->argument = &printer->packed_type;
    printer->slot = printer->packed_slot;
    return true;
}

static int read_number(const char **at) {
    int number = 0;
    for (; **at >= '0' && **at <= '9'; ++*at)
        number = MIN(number * 10 + (**at - '0'), MAX_FIELD_WIDTH);
    return number;
}

// A width or a precision. A star takes it from the next argument, which may be negative. With no argument
// left, the star stays unread and makes the conversion malformed.
static int read_amount(Printer *printer, const char **at) {
    if (**at != '*' || !find_argument(printer, sizeof(int32_t)))
        return read_number(at);
    uint64_t bits;
    assert(printer->slot);
    memcpy(&bits, printer->slot, sizeof bits);
    int amount = (int)sign_extend(bits, MIN(32U, 8U * printer->argument->size_bytes));
    printer->slot += (size_t)SLOT_BYTES * printer->argument->component_count;
    printer->argument++;
    ++*at;
    return MAX(-MAX_FIELD_WIDTH, MIN(amount, MAX_FIELD_WIDTH));
}

// `at` follows the percent sign. Returns the place of the conversion's letter.
static const char *read_conversion(Printer *printer, const char *at, Conversion *conversion) {
    static const struct {
        const char *text;
        unsigned bits;
    } lengths[] = {{"hh", 8}, {"hl", 32}, {"h", 16}, {"ll", 64}, {"l", 64}, {"z", 64}, {"j", 64}, {"t", 64}};
    size_t flag_count = strspn(at, "-+ #0");
    *conversion = (Conversion){.precision = -1};
    memcpy(conversion->flags, at, MIN(flag_count, MAX_FLAGS));
    at += flag_count;
    conversion->width = read_amount(printer, &at);
    if (*at == '.') {
        at++;
        conversion->precision = read_amount(printer, &at);
    }
    if (*at == 'v') {
        at++;
        read_number(&at); // the argument's own type gives the count
    }
    for (size_t i = 0; i < COUNT_OF(lengths) && !conversion->integer_bits; i++) {
        if (strncmp(at, lengths[i].text, strlen(lengths[i].text)) == 0) {
            conversion->integer_bits = lengths[i].bits;
            at += strlen(lengths[i].text);
        }
    }
    conversion->letter = *at;
    return at;
}

static void print_scalar(const Printer *printer, const Conversion *conversion, uint64_t bits) {
    char format[MAX_FLAGS + sizeof "%*.*llx"], letter = conversion->letter;
    int width = conversion->width, precision = conversion->precision;
    unsigned size_bits =
        MIN(conversion->integer_bits ? conversion->integer_bits : 32U, 8U * printer->argument->size_bytes);
    bool is_integer = strchr("diouxX", letter), is_text = strchr("csp", letter);
    (void)snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags, is_integer ? "ll" : "",
                   is_text ? 's' : letter);
    if (is_integer) {
        bool is_signed = letter == 'd' || letter == 'i';
        text_format(printer->output, format, width, precision,
                    is_signed ? (long long)sign_extend(bits, size_bits)
                              : (long long)(bits & low_bits(size_bits)));
    } else if (letter == 's') {
        char *string = string_at(printer, bits);
        text_format(printer->output, format, width, precision, string);
        free(string);
    } else if (is_text) {
        char text[sizeof "0x1234567812345678"] = {(char)bits};
        if (letter == 'p')
            (void)snprintf(text, sizeof text, "0x%llx", (unsigned long long)bits);
        text_format(printer->output, format, width, -1, text);
    } else {
        text_format(printer->output, format, width, precision,
                    isa_unpack_F64((uint32_t)bits, (uint32_t)(bits >> 32)));
    }
}

static void print_argument(Printer *printer, const Conversion *conversion) {
    for (unsigned i = 0; i < printer->argument->component_count; i++, printer->slot += SLOT_BYTES) {
        uint64_t bits;
        memcpy(&bits, printer->slot, sizeof bits);
        if (i)
            text_append(printer->output, ",", 1);
        print_scalar(printer, conversion, bits);
    }
    printer->argument++;
}

static void print_format(Printer *printer, const char *at) {
    for (const char *percent; (percent = strchr(at, '%'));) {
        Conversion conversion;
        const char *letter = read_conversion(printer, percent + 1, &conversion);
        text_append(printer->output, at, (size_t)(percent - at));
        at = letter + (*letter != '\0');
        if (*letter == '%')
            text_append(printer->output, "%", 1);
        else if (*letter && strchr("diouxXfFeEgGaAcsp", *letter) &&
                 find_argument(printer, strchr("diouxXc", *letter) && conversion.integer_bits < 64 ? 4 : 8))
            print_argument(printer, &conversion);
        else
            text_append(printer->output, percent, (size_t)(at - percent));
    }
    text_append(printer->output, at, strlen(at));
}

void exec_print(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    ExecMachine *machine = warp->group->machine;
    const IsaPrint *print = &machine->launch.program->prints[op->instr->print];
    EACH_LANE (lane, mask) {
        if (machine->printed_bytes > EXEC_MAX_PRINT_BYTES)
            return;
        Printer printer = {.warp = warp,
                           .lane = lane,
                           .output = &warp->group->printed,
                           .argument = print->arguments,
                           .arguments_end = print->arguments + print->argument_count,
                           .is_packed = print->is_packed};
        size_t length_before = printer.output->length;
        uint64_t slots = exec_read(warp, op->instr->src[1], lane); // in a private variable
        printer.packed_address = slots;
        if (print->argument_count)
            printer.slot = exec_memory(warp, region_at(&printer, slots), lane) + isa_pointer_offset(slots);
        char *format = string_at(&printer, exec_read(warp, op->instr->src[0], lane));
        print_format(&printer, format);
        free(format);
        machine->printed_bytes += printer.output->length - length_before;
    }
}

void exec_trap(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    Findings *findings = &warp->group->worker->findings;
    unsigned lane = lowest_bit(mask);
    Finding *finding = findings_note(findings, (Finding){.kind = FINDING_ASSERTION,
                                                         .site = exec_site(warp, op->pc, lane),
                                                         .count = count_bits(mask)});
    if (!finding)
        return;
    char *text = string_at(&(Printer){.warp = warp, .lane = lane}, exec_read(warp, op->instr->src[0], lane));
    finding->message = arena_string(&findings->arena, text);
    finding->advice = "Find out why the condition is false for this work-item, which stopped here.";
    free(text);
}
