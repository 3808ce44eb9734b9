// The source with heat for each line over the whole launch, and the machine instructions of either build.
#include <string.h>

#include "host/report/findings.h"
#include "viz/views/code.h"
#include "viz/views/view.h"

enum { HEAT_WIDTH = 94, HEAT_GAP = 6, HEAT_COLUMNS = 3, FIGURE_WIDTH = 38 };
enum { CHOICE_AS_WRITTEN, CHOICE_OPTIMIZED };

typedef struct {
    uint32_t build;
    Scroll source_scroll, machine_scrolls[2];
} State;

// What the bars are measured against.
typedef struct {
    const SurveyCount *lanes; // by row; NULL until the survey has come
    double most_cycles, most_traffic;
} Heat;

static void find_maxima(Heat *heat, const TimingStats *stats, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        heat->most_cycles = fmax(heat->most_cycles, (double)timing_stats_cycles(&stats[i]));
        heat->most_traffic = fmax(heat->most_traffic, (double)profile_traffic(&stats[i]));
    }
}

static Heat measure_rows(Scene *scene) {
    const Session *session = scene->session;
    const Subject *subject = scene->subject;
    Heat heat = {0};
    if (session->survey) {
        SurveyCount *lanes = ARENA_NEW(&scene->ui->frame, SurveyCount, subject->listing.rows.count);
        for (uint32_t pc = 0; pc < subject->written.program->instr_count; pc++) {
            if (subject->written.program->instrs[pc].op != OP_JOIN)
                survey_count_add(&lanes[subject->written.row_of_pc[pc]], session->survey->instrs[pc]);
        }
        heat.lanes = lanes;
    }
    if (session->profile)
        find_maxima(&heat, session->profile->rows_with_calls, subject->listing.rows.count);
    return heat;
}

// Writes the figure, and returns the room for its bar.
static Box draw_figure(Scene *scene, Box cell, const char *figure) {
    ui_text(scene->ui, box_cut_left(&cell, FIGURE_WIDTH - 6), pen_right(FONT_CODE_SMALL, scene->theme->text),
            figure);
    box_cut_left(&cell, 6);
    return box_around(box_centre(cell), cell.w, 10);
}

static void draw_lane_use(Scene *scene, Box cell, SurveyCount count) {
    Ui *ui = scene->ui;
    if (!count.steps)
        return;
    double use = survey_lane_use(count);
    ui_bar(ui, draw_figure(scene, cell, ui_percent(ui, use)), use,
           use < 0.75 ? scene->theme->bad : scene->theme->good);
    ui_tip(ui, cell,
           UI_FORMAT(ui, "%s of the lanes are active here\n%.1f on average, over %s of the build as written.",
                     ui_percent(ui, use), (double)count.active_lanes / (double)count.steps,
                     ui_counted(ui, count.steps, "warp instruction")));
}

// Lines for the tip on a row's cycles: what each of its calls costs.
static const char *describe_calls(Scene *scene, uint32_t row) {
    const Profile *profile = scene->session->profile;
    const ListingRow *line = &scene->subject->listing.rows.items[row];
    Text text = {0};
    LIST_EACH (cost, profile->calls) {
        if (cost->line && cost->line == line->number && strcmp(cost->file, line->file) == 0)
            text_format(&text, "\nCalls %s, which takes %s of all cycles", report_function_name(cost->call),
                        ui_percent(scene->ui, share_of(timing_stats_cycles(&cost->stats),
                                                       timing_stats_cycles(&profile->timing.total))));
    }
    return ui_take_text(scene->ui, &text);
}

static void draw_stalls(Scene *scene, Box cell, const TimingStats *stats, double most_cycles,
                        const char *calls) {
    Ui *ui = scene->ui;
    double cycles = (double)timing_stats_cycles(stats),
           all = (double)timing_stats_cycles(&scene->session->profile->timing.total);
    if (cycles == 0)
        return;
    Box bar = draw_figure(scene, cell, ui_percent(ui, cycles / all));
    canvas_round(&ui->canvas, bar, 2, scene->theme->raised);
    float width = bar.w;
    Text tip = {0};
    text_format(&tip, "%s of all warps' cycles, in the optimised build%s", ui_percent(ui, cycles / all),
                calls);
    for (TimingStall reason = 0; reason < TIMING_STALL_COUNT; reason++) {
        double part = (double)stats->cycles[reason];
        canvas_fill(&ui->canvas, box_cut_left(&bar, width * (float)(part / most_cycles)),
                    scene_stall_color(reason));
        if (part > 0)
            text_format(&tip, "\n%s %s", ui_percent(ui, part / cycles),
                        UI_WORDS(ui, "%s", timing_stalls[reason].label));
    }
    ui_tip(ui, cell, ui_take_text(ui, &tip));
}

static void draw_traffic(Scene *scene, Box cell, const TimingStats *stats, double most_traffic) {
    Ui *ui = scene->ui;
    double traffic = (double)profile_traffic(stats), waste = (double)profile_waste(stats);
    if (traffic == 0)
        return;
    Box bar = draw_figure(scene, cell, ui_brief(ui, traffic));
    ui_bar(ui, bar, traffic / most_traffic, scene->theme->bad);
    canvas_round(&ui->canvas, box_share(bar, (traffic - waste) / most_traffic), 2, scene->theme->accent);
    Text tip = {0};
    text_format(&tip, "Memory traffic, in the optimised build");
    if (stats->sectors)
        text_format(&tip, "\n%s for %s; %s would do.", ui_counted(ui, stats->sectors, "sector"),
                    ui_counted(ui, stats->requests, "request"), ui_count(ui, stats->ideal_sectors));
    if (stats->passes)
        text_format(&tip, "\n%s through the banks for %s; %s would do.",
                    ui_counted(ui, stats->passes, "pass"), ui_counted(ui, stats->local_requests, "request"),
                    ui_count(ui, stats->ideal_passes));
    ui_tip(ui, cell, ui_take_text(ui, &tip));
}

static Box cut_heat_cell(Box *row) {
    Box cell = box_cut_right(row, HEAT_WIDTH);
    box_cut_right(row, HEAT_GAP);
    return cell;
}

static void draw_column_title(Scene *scene, Box *row, const char *title, bool is_timed) {
    Box cell = cut_heat_cell(row);
    box_cut_left(&cell, 6);
    ui_text(scene->ui, box_cut_top(&cell, 17), pen_left(FONT_STRONG, scene->theme->text), title);
    ui_text(scene->ui, box_cut_top(&cell, 15),
            pen_left(FONT_SMALL, is_timed ? scene->theme->warning : scene->theme->accent),
            is_timed ? "optimised build" : "build as written");
}

static void draw_legend(Scene *scene, Box *box) {
    Ui *ui = scene->ui;
    Box traffic = box_cut_bottom(box, 18), more_stalls = box_cut_bottom(box, 18),
        stalls = box_cut_bottom(box, 18);
    box_cut_bottom(box, 4);
    if (!scene_has(scene, stalls, JOB_PROFILE))
        return;
    Pen pen = pen_left(FONT_SMALL, scene->theme->text);
    ui_text(ui, box_cut_left(&stalls, 48), pen, "Cycles");
    box_cut_left(&more_stalls, 48);
    for (TimingStall reason = 0; reason < TIMING_STALL_COUNT; reason++)
        ui_legend(ui, reason < TIMING_GLOBAL_MEMORY ? &stalls : &more_stalls, ICON_SQUARE,
                  scene_stall_color(reason), UI_WORDS(ui, "%s", timing_stalls[reason].label));
    ui_text(ui, box_cut_left(&traffic, 48), pen, "Traffic");
    ui_legend(ui, &traffic, ICON_SQUARE, scene->theme->accent, "sectors and bank passes needed");
    ui_legend(ui, &traffic, ICON_SQUARE, scene->theme->bad,
              "wasted by scattered accesses and bank conflicts");
}

static void draw_lines(Scene *scene, State *state, Box box) {
    Ui *ui = scene->ui;
    const Profile *profile = scene->session->profile;
    Heat heat = measure_rows(scene);
    Box titles = box_cut_top(&box, 40);
    draw_legend(scene, &box);
    box_cut_left(&box, -8);
    Rows rows = scene_scroll(scene, box, &state->source_scroll, scene->subject->listing.rows.count, UI_ROW,
                             scene->now.instr ? scene->now.row : UI_NO_ROW);
    titles.w = box_right(rows.box) - titles.x;
    draw_column_title(scene, &titles, "Traffic", true);
    draw_column_title(scene, &titles, "Cycles", true);
    draw_column_title(scene, &titles, "Lane use", false);
    ui_text(ui, box_cut_top(&titles, 17), pen_left(FONT_STRONG, scene->theme->text),
            profile && profile->calls.count ? "Source; a line's cycles and traffic include its calls"
                                            : "Source, with heat over the whole launch");
    if (profile)
        ui_text(ui, box_cut_top(&titles, 15), pen_left(FONT_SMALL, scene->theme->muted),
                UI_FORMAT(ui, "Optimised, it takes %s on %s%s",
                          report_time(&ui->words, profile->timing.counters.time_us),
                          scene->subject->launch->gpu->name,
                          scene->subject->launch->gpu->calibrated ? "" : " (uncalibrated)"));
    Font font = code_font(scene, rows.box.w + UI_PADDING - HEAT_COLUMNS * (HEAT_WIDTH + HEAT_GAP));
    for (uint32_t row = (uint32_t)rows.first; row < rows.end; row++) {
        Box line = rows_box(&rows, row), traffic = cut_heat_cell(&line), cycles = cut_heat_cell(&line),
            lanes = cut_heat_cell(&line);
        bool has_heat = scene->subject->listing.rows.items[row].has_code ||
                        (profile && timing_stats_cycles(&profile->rows_with_calls[row]));
        code_draw_row(scene, has_heat ? line : rows_box(&rows, row), font, row);
        if (heat.lanes)
            draw_lane_use(scene, lanes, heat.lanes[row]);
        if (profile) {
            draw_stalls(scene, cycles, &profile->rows_with_calls[row], heat.most_cycles,
                        describe_calls(scene, row));
            draw_traffic(scene, traffic, &profile->rows_with_calls[row], heat.most_traffic);
        }
    }
}

static void draw_instr_text(Scene *scene, Box box, const SubjectBuild *build, uint32_t pc) {
    Ui *ui = scene->ui;
    const char *text = scene_instr_text(scene, build, pc), *name = build->program->instrs[pc].names[0];
    int length = (int)strcspn(text, " ");
    box_cut_right(&box, 6);
    ui_tip(ui, box, UI_FORMAT(ui, "%s\n%s", text, scene_line_text(scene, build->row_of_pc[pc])));
    Font font = ui_text_width(ui, FONT_CODE, text) + 20 > box.w ? FONT_CODE_SMALL : FONT_CODE;
    ui_text_run(ui, &box, pen_left(font, scene->theme->keyword), UI_FORMAT(ui, "%-9.*s", length, text), 0);
    ui_text_run(ui, &box, pen_left(font, scene->theme->text), text + length, 12);
    if (name && box.w >= ui_text_width(ui, FONT_CODE, name))
        ui_text(ui, box, pen_right(FONT_CODE, scene->theme->comment), name);
}

static void draw_instruction(Scene *scene, Box box, const SubjectBuild *build, uint32_t pc) {
    Ui *ui = scene->ui;
    Session *session = scene->session;
    uint32_t row = build->row_of_pc[pc];
    bool is_stepped = build == &scene->subject->written;
    if (scene->now.instr && row == scene->now.row)
        canvas_fill(&ui->canvas, box,
                    is_stepped && pc == scene->now.pc ? scene->theme->selection
                                                      : color_faded(scene->theme->selection, 0.4));
    if (ui_clicked(ui, box) && is_stepped)
        session_go(session, session->warp,
                   (Destination){AT_MATCH, session->step, {.kind = SEARCH_PC, .place = pc}, 0});
    else if (ui_clicked(ui, box))
        scene_go_to_row(scene, session->warp, row);
    Point arrow = box_centre(box_cut_left(&box, 12));
    if (scene->now.instr && is_stepped && pc == scene->now.pc)
        ui_icon(ui, arrow, 8, ICON_PLAY, scene->theme->accent);
    Box number = box_cut_left(
        &box, ui_text_width(ui, FONT_CODE_SMALL, UI_FORMAT(ui, "%02u", build->program->instr_count)));
    ui_text(ui, number, pen_right(FONT_CODE_SMALL, scene->theme->faint), UI_FORMAT(ui, "%u", pc));
    canvas_fill(&ui->canvas, box_inset(box_cut_left(&box, 16), 6, 0), scene_row_color(scene, row));
    draw_instr_text(scene, box, build, pc);
}

static uint64_t followed_pc(const Scene *scene, const SubjectBuild *build) {
    if (scene->now.instr && build == &scene->subject->written)
        return scene->now.pc;
    for (uint32_t pc = 0; scene->now.instr && pc < build->program->instr_count; pc++) {
        if (build->row_of_pc[pc] == scene->now.row)
            return pc;
    }
    return UI_NO_ROW;
}

static void draw_instructions(Scene *scene, State *state, Box box) {
    static const char *const builds[] = {"Written", "Optimised"};
    const Subject *subject = scene->subject;
    const Profile *profile = scene->session->profile;
    Box heading = ui_heading(scene->ui, &box, "Instructions");
    uint32_t choice =
        scene_choose(scene, &heading, builds, subject->launch->settings.no_timing ? 1 : 2, &state->build);
    const SubjectBuild *build = choice == CHOICE_OPTIMIZED ? &subject->timed : &subject->written;
    bool shows_stalls = choice == CHOICE_OPTIMIZED && profile;
    Heat heat = {0};
    if (shows_stalls) {
        find_maxima(&heat, profile->timing.instrs, profile->timing.instr_count);
        ui_text(scene->ui, heading, pen_right(FONT_SMALL, scene->theme->muted), "share of cycles");
    }
    Rows rows = ui_scroll(scene->ui, box_inset(box, -8, 0), &state->machine_scrolls[choice],
                          build->program->instr_count, UI_ROW, followed_pc(scene, build));
    for (uint32_t pc = (uint32_t)rows.first; pc < rows.end; pc++) {
        Box line = rows_box(&rows, pc);
        if (shows_stalls)
            draw_stalls(scene, box_cut_right(&line, 80), &profile->timing.instrs[pc], heat.most_cycles, "");
        draw_instruction(scene, line, build, pc);
    }
}

static void draw(Scene *scene, void *own_state, Box box) {
    State *state = own_state;
    Box side = scene_cut_side(scene, &box, state->build == CHOICE_OPTIMIZED ? box.w : 0);
    draw_lines(scene, state, ui_panel(scene->ui, box));
    draw_instructions(scene, state, ui_panel(scene->ui, side));
}

const View source_view = {
    "Source", "Lane use, stalls and memory traffic for each line, beside the machine instructions.",
    sizeof(State), draw};
