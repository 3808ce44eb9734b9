#include "host/debug/places.h"

#include <inttypes.h>
#include <string.h>

#include "host/launch/data/scalar.h"

const char places_moment_help[] = "the moment: a step's number, end, line:L, split, reconvergence,\n"
                                  "barrier, access, finding, or other-side of a finding. Add :N for\n"
                                  "the Nth, as in line:12:3";

// Reads a number up to a separator, and moves past both.
static bool take_number(const char **text, char separator, uint64_t *number) {
    char digits[24] = {0};
    const char *start = *text + strspn(*text, " "), *end = strchrnul(start, separator);
    size_t length = (size_t)(end - start);
    *text = end + (*end && end[1]);
    return length < sizeof digits && scalar_parse_count(memcpy(digits, start, length), number);
}

static bool parse_point(const char *text, const uint64_t first[3], const uint64_t sizes[3], uint64_t point[3],
                        Error *error) {
    for (int axis = 0; axis < 3; axis++) {
        uint64_t value = first[axis];
        if ((*text || !axis) && !take_number(&text, ',', &value))
            return error_set(error,
                             "expected up to three whole numbers with commas between them, such as 40,2");
        point[axis] = value - first[axis];
        if (point[axis] >= sizes[axis])
            return error_set(error, "%c runs from %" PRIu64 " to %" PRIu64 " in this launch", "xyz"[axis],
                             first[axis], first[axis] + sizes[axis] - 1);
    }
    return !*text || error_set_as(error, ERROR_LIMIT, "a launch has at most three dimensions");
}

bool places_parse_item(const Subject *subject, const char *text, WarpId *warp, uint32_t *lane, Error *error) {
    const ExecGrid *grid = &subject->launch->grid;
    uint64_t id[3] = {0}, group = 0, item = 0;
    if (!parse_point(text, grid->offset, grid->global, id, error))
        return false;
    for (int axis = 2; axis >= 0; axis--) {
        group = group * subject->groups_along[axis] + id[axis] / grid->local[axis];
        item = item * grid->local[axis] + id[axis] % grid->local[axis];
    }
    *warp = (WarpId){group, (uint32_t)(item / subject->warp_size)};
    *lane = (uint32_t)(item % subject->warp_size);
    return true;
}

bool places_parse_group(const Subject *subject, const char *text, uint64_t *group, Error *error) {
    const uint32_t *along = subject->groups_along;
    uint64_t id[3] = {0};
    if (!parse_point(text, (uint64_t[3]){0}, (uint64_t[3]){along[0], along[1], along[2]}, id, error))
        return false;
    *group = (id[2] * along[1] + id[1]) * along[0] + id[0];
    return true;
}

// Moves past the word and a colon after it.
static bool take_word(const char **text, const char *word) {
    size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0 || ((*text)[length] && (*text)[length] != ':'))
        return false;
    *text += length + ((*text)[length] == ':');
    return true;
}

static bool parse_ordinal(const char *text, uint64_t *ordinal, Error *error) {
    *ordinal = 1;
    return !*text || (scalar_parse_count(text, ordinal) && *ordinal) ||
           error_set(error, "'%s' is no count from 1 up", text);
}

static bool go_to_finding(Session *session, const char *text, bool is_other_side, Error *error) {
    const Findings *findings = session_findings(session);
    uint32_t count = findings ? findings->list.count : 0;
    uint64_t ordinal;
    if (!parse_ordinal(text, &ordinal, error))
        return false;
    if (ordinal > count)
        return error_set(error, "the launch has %u finding%s", count, count == 1 ? "" : "s");
    const Finding *finding = &findings->list.items[ordinal - 1];
    if (is_other_side && !finding->other.file)
        return error_set(error, "this finding has only one side");
    session_go_to_finding(session, (uint32_t)ordinal - 1, is_other_side);
    return true;
}

static bool go_to_match(Session *session, Search search, const char *text, Error *error) {
    uint64_t ordinal;
    if (!parse_ordinal(text, &ordinal, error))
        return false;
    uint32_t step = search_track(session->track, search, 0, session->track->step_count), found = 0;
    while (step != SEARCH_NOTHING && ++found < ordinal)
        step = search_next(session->track, search, step, 1);
    if (step == SEARCH_NOTHING)
        return found ? error_set(error, "the warp gets there only %u time%s", found, found == 1 ? "" : "s")
                     : error_set(error, "the warp never gets there");
    session_go_to_step(session, step);
    return true;
}

static bool go_to_line(Session *session, const char *text, Error *error) {
    const Listing *listing = &session->subject->listing;
    uint64_t number;
    if (!take_number(&text, ':', &number))
        return error_set(error, "expected a line's number, as in line:12");
    for (uint32_t row = 0; row < listing->rows.count; row++) {
        if (listing->rows.items[row].number == number && listing->rows.items[row].has_code)
            return go_to_match(session, (Search){.kind = SEARCH_ROW, .place = row}, text, error);
    }
    return error_set(error, "line %" PRIu64 " has no instructions", number);
}

bool places_go_to_moment(Session *session, const char *text, Error *error) {
    static const char *const events[] = {[SEARCH_SPLIT] = "split",
                                         [SEARCH_RECONVERGENCE] = "reconvergence",
                                         [SEARCH_BARRIER] = "barrier",
                                         [SEARCH_ACCESS] = "access"};
    bool is_other_side = take_word(&text, "other-side");
    if (is_other_side || take_word(&text, "finding"))
        return go_to_finding(session, text, is_other_side, error);
    if (!session->track)
        return error_set(error, "the warp executes nothing");
    if (take_word(&text, "line"))
        return go_to_line(session, text, error);
    for (SearchKind kind = SEARCH_SPLIT; kind < COUNT_OF(events); kind++) {
        if (take_word(&text, events[kind]))
            return go_to_match(session, (Search){.kind = kind}, text, error);
    }
    uint64_t step = session->track->step_count - 1;
    if (strcmp(text, "end") != 0 && !scalar_parse_count(text, &step))
        return error_set(error, "expected a step's number, end, line:L, split, reconvergence, barrier, "
                                "access, finding or other-side");
    if (step >= session->track->step_count)
        return error_set(error, "the warp's last step is %u", session->track->step_count - 1);
    session_go_to_step(session, (int64_t)step);
    return true;
}
