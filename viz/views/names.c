// What the views call lines, lanes, warps and instructions.
#include <ctype.h>
#include <string.h>

#include "base/bits.h"
#include "base/path.h"
#include "host/report/findings.h"
#include "isa/disassemble.h"
#include "viz/views/scene.h"

const char *scene_line_name(Scene *scene, uint32_t row) {
    const ListingRow *rows = scene->subject->listing.rows.items;
    if (scene->subject->listing.is_machine_code)
        return UI_FORMAT(scene->ui, "instruction %u", rows[row].number);
    if (rows[row].is_heading)
        return path_base_name(rows[row].file);
    if (rows[row].file == rows[0].file)
        return UI_FORMAT(scene->ui, "line %u", rows[row].number);
    return UI_FORMAT(scene->ui, "%s:%u", path_base_name(rows[row].file), rows[row].number);
}

const char *scene_line_text(Scene *scene, uint32_t row) {
    const char *text = scene->subject->listing.rows.items[row].text;
    return UI_FORMAT(scene->ui, "%s%s%.200s", scene_line_name(scene, row), *text ? ": " : "",
                     text + strspn(text, " "));
}

const char *scene_call_stack(Scene *scene, const IsaCall *call) {
    Text text = {0};
    for (; call && call->caller; call = call->caller) {
        uint32_t row = listing_row_of_call(&scene->subject->listing, call);
        text_format(&text, "%sin %s", text.length ? ", " : "", report_function_name(call));
        if (row != LISTING_NO_ROW)
            text_format(&text, " from %s", scene_line_name(scene, row));
    }
    return ui_take_text(scene->ui, &text);
}

const char *scene_group_name(Scene *scene, uint64_t group) {
    Text text = {0};
    text_format(&text, "%s ", UI_WORDS(scene->ui, "work-group"));
    subject_format_group(&text, scene->subject, group);
    return ui_take_text(scene->ui, &text);
}

const char *scene_warp_name(Scene *scene, WarpId warp) {
    return UI_FORMAT(scene->ui, "%s, warp %u", scene_group_name(scene, warp.group), warp.index);
}

const char *scene_item_name(Scene *scene, WarpId warp, uint32_t lane) {
    Text text = {0};
    text_format(&text, "%s ", UI_WORDS(scene->ui, "work-item"));
    subject_format_item(&text, scene->subject, warp, lane);
    return ui_take_text(scene->ui, &text);
}

const char *scene_lane_list(Scene *scene, uint64_t mask) {
    Text text = {0};
    EACH_LANE (first, mask & ~(mask << 1)) {
        unsigned last = (unsigned)first + lowest_bit((mask & ~(mask >> 1)) >> first);
        text_format(&text, last > first ? "%s%u–%u" : "%s%u", text.length ? ", " : "", (unsigned)first, last);
    }
    return mask ? ui_take_text(scene->ui, &text) : "none";
}

const char *scene_instr_text(Scene *scene, const SubjectBuild *build, uint32_t pc) {
    Text text = {0};
    isa_format_instr(&text, build->program, &build->program->instrs[pc]);
    const char *padded = ui_take_text(scene->ui, &text); // to a terminal's columns
    const char *gap = strchrnul(padded, ' ');
    return UI_FORMAT(scene->ui, "%.*s%s", (int)(gap - padded), padded,
                     *gap ? gap + strspn(gap, " ") - 1 : "");
}

const char *scene_capitalized(Scene *scene, const char *text) {
    char *copy = arena_string(&scene->ui->frame, text);
    copy[0] = (char)toupper((unsigned char)copy[0]);
    return copy;
}
