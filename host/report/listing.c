#include "host/report/listing.h"

#include "host/device/signature_text.h"
#include "host/launch/data/scalar.h"
#include "host/report/table.h"

static const char *example_value(Report *report, const IsaParam *param) {
    IsaLayout layout = param->layout;
    switch (param->kind) {
    case ISA_PARAM_LOCAL: return param->is_dynamic_shared ? "--shared BYTES" : "--arg local:BYTES";
    case ISA_PARAM_SAMPLER: return "--arg nearest,clamp-to-edge";
    case ISA_PARAM_IMAGE:
        return report_words(report, "--arg @image.npy, %d-dimensional, then the channels",
                            param->image.dimensions + param->image.is_array);
    case ISA_PARAM_VALUE:
        if (isa_param_object(param))
            return "--arg 'float[H,W]' or @image.npy";
        if (!layout.field_count)
            return report_words(report, "--arg 'byte[%u]' or @file.npy", layout.size_bytes);
        return layout.field_count == 1
                   ? "--arg NUMBER"
                   : report_words(report, "--arg with %u numbers, between commas", layout.field_count);
    case ISA_PARAM_BUFFER: break;
    }
    if (param->may_be_number)
        return "--arg NUMBER, 'TYPE[N]' or @file.npy";
    bool is_block = param->binding.kind != ISA_BOUND_BY_POSITION && param->binding.kind != ISA_BOUND_PUSH;
    const char *type = !layout.field_count ? "byte"
                       : is_block          ? scalar_type_name(*layout.fields)
                                           : param->type_name;
    return arena_format(&report->arena, "--arg '%s[N]' or @file.npy", type);
}

static const char *place_of(Report *report, const IsaParam *param) {
    const IsaBinding *binding = &param->binding;
    if (binding->kind == ISA_BOUND_BY_POSITION)
        return NULL;
    return binding->kind == ISA_BOUND_PUSH
               ? report_words(report, "offset %u", binding->offset_bytes)
               : report_words(report, "set %u, binding %u", binding->set, binding->binding);
}

static void add_member(Table *table, const IsaMember *member) {
    Report *report = table->report;
    const char *layout = report_words(report, "offset %u", member->offset_bytes);
    if (member->size_bytes)
        layout = report_words(report, "%s, size %u", layout, member->size_bytes);
    if (member->stride_bytes)
        layout = report_words(report, "%s, stride %u", layout, member->stride_bytes);
    table_begin_row(table);
    table_add(table, TONE_PLAIN, "");
    table_add(table, TONE_PLAIN,
              arena_format(&report->arena, "%*s%s %s", 2 * (int)member->depth + 2, "", member->type_name,
                           member->name));
    table_add_remark(table, TONE_PLAIN, layout);
}

static void add_param(Table *table, const IsaParam *param, uint32_t index) {
    Report *report = table->report;
    Text text = {0};
    signature_format_param(&text, param, report->has_cuda_terms);
    table_begin_row(table);
    table_add(table, TONE_FAINT, param->is_dynamic_shared ? "" : report_words(report, "%u", index));
    table_add(table, TONE_PLAIN, report_keep(report, &text));
    if (place_of(report, param))
        table_add(table, TONE_PLAIN, place_of(report, param));
    table_add_remark(table, TONE_FAINT, example_value(report, param));
    for (uint32_t i = 0; i < param->member_count; i++)
        add_member(table, &param->members[i]);
}

static void add_constant(Table *table, const IsaSpecConstant *constant) {
    Text text = {0};
    text_format(&text, "const %s %s = ", scalar_type_name(constant->type), constant->name);
    scalar_format(&text, constant->type, &constant->bits, 0);
    table_begin_row(table);
    table_add(table, TONE_PLAIN, "");
    table_add(table, TONE_PLAIN, report_keep(table->report, &text));
    table_add(table, TONE_PLAIN, report_words(table->report, "id %u", constant->id));
    table_add_remark(table, TONE_FAINT,
                     arena_format(&table->report->arena, "--constant %s=NUMBER", constant->name));
}

void report_kernel(Report *report, const IsaSignature *signature) {
    const uint32_t *local = signature->required_local_size;
    report_paint(report, TONE_STRONG, "%s", signature->name);
    if (local[0])
        report_format(report, "%s",
                      report_words(report, ", with the local size %u,%u,%u", local[0], local[1], local[2]));
    if (signature->max_group_size)
        report_format(report, ", with at most %u threads in a block", signature->max_group_size);
    report_format(report, "\n");
    Table table = {.report = report, .alignment = "rl"};
    for (uint32_t i = 0; i < signature->param_count; i++)
        add_param(&table, &signature->params[i], i);
    for (uint32_t i = 0; i < signature->spec_constant_count; i++)
        add_constant(&table, &signature->spec_constants[i]);
    table_print(&table);
}

static void add_entry(Table *table, const char *name, const char *value, const char *meaning) {
    table_begin_row(table);
    table_add(table, TONE_STRONG, name);
    if (value)
        table_add(table, TONE_PLAIN, value);
    table_add_remark(table, TONE_PLAIN, arena_string(&table->report->arena, meaning));
}

bool report_gpus(Report *report, Error *error) {
    Table table = {.report = report, .alignment = "l"};
    for (size_t i = 0; gpu_builtin_name(i); i++) {
        Gpu gpu;
        if (!gpu_load(&gpu, gpu_builtin_name(i), error))
            return false;
        add_entry(&table, gpu_builtin_name(i), gpu.calibrated ? "calibrated" : "uncalibrated",
                  gpu.description);
    }
    table_print(&table);
    return true;
}

void report_gpu_settings(Report *report, const Gpu *gpu) {
    Table table = {.report = report, .alignment = "l"};
    for (size_t i = 0; i < gpu_setting_count(); i++) {
        Text setting = {0};
        text_format(&setting, "%s = ", gpu_setting_key(i));
        gpu_format_setting(&setting, gpu, i);
        // One long value would push every meaning off the screen.
        enum { WIDEST_SETTING = 40 };
        if (setting.length <= WIDEST_SETTING) {
            add_entry(&table, report_keep(report, &setting), NULL, gpu_setting_help(i));
            continue;
        }
        table_begin_row(&table);
        table_add_remark(&table, TONE_STRONG, report_keep(report, &setting));
        add_entry(&table, "", NULL, gpu_setting_help(i));
    }
    table_print(&table);
}

void report_counter_names(Report *report) {
    Table table = {.report = report, .alignment = "l"};
    for (size_t i = 0; i < TIMING_COUNTER_COUNT; i++)
        add_entry(&table, timing_counters[i].name, NULL, timing_counters[i].meaning);
    table_print(&table);
}
