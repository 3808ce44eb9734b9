// Variables and registers across the lanes, before the current instruction.
#include <inttypes.h>

#include "host/debug/values.h"
#include "isa/disassemble.h"
#include "viz/views/code.h"
#include "viz/views/view.h"

enum { LANE_WIDTH = 44, TITLES_HEIGHT = 32, CELL_PADDING = 9, LEAST_ROW_HEIGHT = 14, FLOAT_DIGITS = 6 };
enum { NARROWEST_COLUMN = 56, WIDEST_COLUMN = 220 };
enum { CHOICE_VARIABLES, CHOICE_REGISTERS };

typedef struct {
    uint32_t choice;
    bool is_hexadecimal;
    int32_t first_column;
    Scroll scroll;
} State;

typedef struct {
    const char *title, *subtitle;
    const IsaSourceType *type; // NULL where unknown
    uint32_t shift_bits, size_bits;
    const ExcerptValue *value;
} Column;

typedef LIST(Column) Columns;

// The region that a value points into, or NULL.
static const ExecRegion *pointee(const Excerpt *excerpt, const IsaSourceType *type, uint64_t bits) {
    const Replay *replay = &excerpt->replay;
    for (uint32_t i = 1; type && type->scalar_kind == ISA_POINTER && i < replay->region_count; i++) {
        const ExecRegion *region = &replay->regions[i];
        if (region->allocation ? bits - region->address <= region->whole_bytes
                               : isa_pointer_region(bits) == i)
            return region;
    }
    return NULL;
}

static uint64_t bits_in(const Column *column, uint64_t lane) {
    return column->value->bits[lane] >> column->shift_bits & low_bits(column->size_bits);
}

static const char *format_value(Scene *scene, const State *state, const Column *column, uint32_t lane) {
    const Excerpt *excerpt = session_state(scene->session);
    uint64_t bits = bits_in(column, lane);
    Text text = {0};
    if (!(column->value->set_lanes >> lane & 1))
        return "·";
    if (state->is_hexadecimal)
        return UI_FORMAT(scene->ui, "%0*" PRIx64, (int)divide_up(column->size_bits, 4), bits);
    const ExecRegion *region = pointee(excerpt, column->type, bits);
    if (region) {
        text_format(&text, "&");
        exec_format_element(&text, region, (int64_t)(bits - region->address),
                            column->type->target && column->type->target->size_bytes
                                ? column->type->target->size_bytes
                                : UINT32_MAX);
    } else {
        values_format(&text, column->type, bits, column->size_bits, FLOAT_DIGITS);
    }
    return ui_take_text(scene->ui, &text);
}

static Columns variable_columns(Scene *scene, const Excerpt *excerpt) {
    Columns columns = {0};
    SymbolList symbols = values_in_scope(&scene->ui->frame, excerpt, scene->now.pc);
    LIST_EACH (entry, symbols) {
        const Symbol *symbol = *entry;
        const ExcerptValue *value = &excerpt->variables[symbol->slot];
        const char *subtitle = value->set_lanes
                                   ? scene_line_name(scene, scene->subject->written.row_of_pc[value->pc])
                                   : "not set";
        LIST_PUSH(
            &scene->ui->frame, columns,
            (Column){symbol->name, subtitle, symbol->type, symbol->shift_bits, symbol->size_bits, value});
    }
    return columns;
}

// The high word of a 64-bit value is shown with its low word, for as long as that holds the same value.
static Columns register_columns(Scene *scene, const Excerpt *excerpt) {
    const IsaProgram *program = scene->subject->written.program;
    Columns columns = {0};
    for (IsaRow row = 0; row < program->first_row[ISA_FILE_COUNT]; row++) {
        const ExcerptValue *value = &excerpt->registers[row];
        const IsaInstr *writer = &program->instrs[value->pc];
        IsaOperand operand = writer->dst[value->result];
        if (!value->set_lanes ||
            (operand.low != row && excerpt->registers[operand.low].changed_step == value->changed_step))
            continue;
        bool is_whole = operand.low == row;
        Text title = {0};
        isa_format_operand(&title, program, is_whole ? operand : (IsaOperand){row, ISA_NO_ROW}, ISA_NONE);
        Column column = {ui_take_text(scene->ui, &title), "", .size_bits = 32, .value = value};
        if (is_whole) {
            const Symbol *symbol =
                symbols_of_result(&scene->subject->symbols, program, value->pc, value->result);
            column.subtitle = symbol ? symbol->name : "";
            column.type = symbol ? symbol->type : values_result_type(program, value->pc, value->result);
            column.size_bits = symbol ? symbol->size_bits : operand.high == ISA_NO_ROW ? 32 : 64;
        }
        LIST_PUSH(&scene->ui->frame, columns, column);
    }
    return columns;
}

// Returns false, and draws nothing, if the column does not fit.
static bool draw_column(Scene *scene, const State *state, const Column *column, const Rows *rows,
                        Box *titles) {
    Ui *ui = scene->ui;
    const char *texts[ISA_MAX_LANES];
    float width = fmaxf(
        fmaxf(ui_text_width(ui, FONT_STRONG, column->title), ui_text_width(ui, FONT_SMALL, column->subtitle)),
        NARROWEST_COLUMN);
    for (uint64_t lane = rows->first; lane < rows->end; lane++) {
        texts[lane] = format_value(scene, state, column, (uint32_t)lane);
        width = fmaxf(width, ui_text_width(ui, FONT_CODE, texts[lane]));
    }
    width = fminf(width + 2 * CELL_PADDING + 1, WIDEST_COLUMN);
    if (width > titles->w)
        return false;
    Box head = box_cut_left(titles, width), inside = box_inset(head, CELL_PADDING, 0);
    ui_text(ui, box_cut_top(&inside, 16), pen_right(FONT_STRONG, scene->theme->text), column->title);
    ui_text(ui, box_cut_top(&inside, 14), pen_right(FONT_SMALL, scene->theme->muted), column->subtitle);
    uint64_t changed = column->value->changed_step == scene->session->step ? column->value->changed_lanes : 0;
    for (uint64_t lane = rows->first; lane < rows->end; lane++) {
        Box cell = {head.x, rows_box(rows, lane).y, head.w, rows->row_height};
        Color color = changed >> lane & 1 ? THEME_INK
                      : scene->now.mask >> lane & 1
                          ? scene->theme->text
                          : color_mix(scene->theme->faint, scene->theme->muted, 0.6);
        if (changed >> lane & 1)
            canvas_fill(&ui->canvas, box_inset(cell, 3, 0), theme_category(HUE_YELLOW));
        ui_text(ui, box_inset(cell, CELL_PADDING, 0), pen_right(FONT_CODE, color), texts[lane]);
        if (ui_hovers(ui, cell))
            ui_tip(ui, cell,
                   UI_FORMAT(ui, "%s = %s\nLane %u, %s\nBits 0x%" PRIx64, column->title, texts[lane],
                             (unsigned)lane, scene_item_name(scene, scene->session->warp, (uint32_t)lane),
                             bits_in(column, lane)));
    }
    return true;
}

static void draw_lanes(Scene *scene, const Rows *rows) {
    Ui *ui = scene->ui;
    Session *session = scene->session;
    for (uint32_t lane = (uint32_t)rows->first; lane < rows->end; lane++) {
        Box row = rows_box(rows, lane);
        bool is_active = scene->now.mask >> lane & 1;
        if (ui_clicked(ui, row))
            session->lane = session->lane == lane ? SESSION_NO_LANE : lane;
        if (lane == session->lane || lane % 2 == 0)
            canvas_fill(&ui->canvas, row,
                        lane == session->lane ? scene->theme->selection
                                              : color_faded(scene->theme->raised, 0.45));
        Box label = box_inset(box_cut_left(&row, LANE_WIDTH - 14), 0, 0.5F);
        canvas_fill(&ui->canvas, label,
                    is_active ? scene_row_color(scene, scene->now.row) : scene->theme->masked);
        ui_text(ui, box_inset(label, 6, 0),
                pen_right(FONT_CODE_SMALL, is_active ? THEME_INK : ui->theme->chart_muted),
                ui_count(ui, lane));
    }
}

static void draw_table(Scene *scene, State *state, Box box, Box footer) {
    Ui *ui = scene->ui;
    const Session *session = scene->session;
    const Excerpt *excerpt = session_state(session);
    Columns columns = state->choice == CHOICE_VARIABLES ? variable_columns(scene, excerpt)
                                                        : register_columns(scene, excerpt);
    bool has_values = false;
    LIST_EACH (column, columns)
        has_values |= column->value->set_lanes != 0;
    if (!has_values) {
        ui_placeholder(ui, box,
                       state->choice == CHOICE_VARIABLES && !columns.count
                           ? "No variable in scope here has a register. See the registers."
                           : "Nothing is set yet. Press Down for the next line, or End.");
        return;
    }
    Box titles = box_cut_top(&box, TITLES_HEIGHT);
    uint32_t lane_count = count_bits(session->track->lanes);
    float row_height = fminf(fmaxf(box.h / (float)lane_count, LEAST_ROW_HEIGHT), 24);
    Rows rows = scene_scroll(scene, box, &state->scroll, lane_count, row_height,
                             session->lane == SESSION_NO_LANE ? UI_NO_ROW : session->lane);
    titles.w = rows.box.w;
    ui_text(ui, box_cut_left(&titles, LANE_WIDTH), pen_left(FONT_SMALL, scene->theme->muted), "lane");
    draw_lanes(scene, &rows);
    int32_t shift =
        (int32_t)lround(scene->wishes.pan_screens * 4 + (ui_hovers(ui, box) ? ui->pointer.wheel.x : 0));
    uint32_t first = (uint32_t)MAX(MIN(state->first_column + shift, (int32_t)columns.count - 1), 0),
             end = first;
    while (end < columns.count && draw_column(scene, state, &columns.items[end], &rows, &titles))
        end++;
    state->first_column = (int32_t)first;
    if (!first && end == columns.count)
        return;
    state->first_column += ui_icon_button(ui, box_cut_right(&footer, UI_CONTROL), ICON_FORWARD,
                                          "Later columns\nKey: Shift+Right");
    state->first_column -=
        ui_icon_button(ui, box_cut_right(&footer, UI_CONTROL), ICON_BACK, "Earlier columns\nKey: Shift+Left");
    ui_text(ui, box_inset(footer, 6, 0), pen_right(FONT_SMALL, scene->theme->text),
            UI_FORMAT(ui, "columns %u–%u of %u", first + 1, end, columns.count));
}

// Takes a row only within a call.
static void draw_call_stack(Scene *scene, Box *box) {
    const IsaProgram *program = scene->subject->written.program;
    const char *stack =
        scene_call_stack(scene, isa_call_at(&program->source, program->instrs[scene->now.pc].location));
    if (*stack)
        ui_text(scene->ui, box_cut_top(box, 20), pen_left(FONT_BODY, scene->theme->muted),
                scene_capitalized(scene, stack));
}

static void draw(Scene *scene, void *own_state, Box box) {
    static const char *const choices[] = {"Variables", "Registers"};
    Ui *ui = scene->ui;
    State *state = own_state;
    Box side = code_cut_side(scene, &box);
    box = ui_panel(ui, box);
    Box heading = ui_heading(ui, &box, "Before the current instruction"), footer = box_cut_bottom(&box, 22);
    scene_build_badge(scene, &heading, &scene->subject->written);
    scene_choose(scene, &heading, choices, COUNT_OF(choices), &state->choice);
    box_cut_left(&heading, 16);
    state->is_hexadecimal ^= ui_button(ui, &heading, "Hexadecimal", state->is_hexadecimal, NULL);
    if (scene_has(scene, box, JOB_EXCERPT)) {
        ui_legend(ui, &footer, ICON_SQUARE, theme_category(HUE_YELLOW), "written by the last instruction");
        ui_legend(ui, &footer, ICON_SQUARE, scene->theme->masked, "lane masked off");
        ui_legend(ui, &footer, ICON_DOT, scene->theme->faint, "not set in this lane");
        draw_call_stack(scene, &box);
        draw_table(scene, state, box, footer);
    }
    code_draw_panel(scene, side);
}

const View values_view = {"Values", "Variables and registers across the lanes.", sizeof(State), draw};
