#include "tests/viz/settled.h"

#include "host/debug/places.h"
#include "host/debug/values.h"

static void close_session(void *session) {
    session_close(session);
}

Session *settled_session(const char *source, const char *options) {
    LIST(char *) words = {0};
    for (char *rest = test_format("%s", options); rest;) {
        char *word = strsep(&rest, " ");
        LIST_PUSH(test_arena(), words, word);
    }
    LIST_PUSH(test_arena(), words, NULL);
    LaunchOptions *launch = ARENA_NEW(test_arena(), LaunchOptions, 1);
    OptionTable table = launch_option_table(launch);
    Error error;
    ck_assert_msg(option_parse(&table, 1, words.items, test_arena(), &(OptionRest){0}, &error), "%s",
                  error.message);
    Session *session = ARENA_NEW(test_arena(), Session, 1);
    session_open(session, (SubjectRequest){test_write(strstr(source, "__global__") ? "k.cu" : "k.cl", source),
                                           launch, 0, NULL});
    test_defer(close_session, session);
    session_settle(session);
    ck_assert_msg(session->subject, "%s", session->failures[JOB_SUBJECT]);
    return session;
}

const Excerpt *settled_at(Session *session, const char *moment) {
    Error error;
    session_settle(session);
    ck_assert_msg(places_go_to_moment(session, moment, &error), "%s: %s", moment, error.message);
    session_settle(session);
    ck_assert_ptr_nonnull(session_state(session));
    return session_state(session);
}

const Symbol *settled_symbol(const Session *session, const char *name) {
    SymbolList symbols =
        values_in_scope(test_arena(), session_state(session), track_step(session->track, session->step).pc);
    LIST_EACH (symbol, symbols) {
        if (strcmp((*symbol)->name, name) == 0)
            return *symbol;
    }
    return NULL;
}

uint64_t settled_variable(const Session *session, const char *name, uint32_t lane) {
    ck_assert_msg(settled_symbol(session, name), "no variable in scope is called %s", name);
    return values_bits(session_state(session), settled_symbol(session, name), lane);
}

const ExecRegion *settled_region(const Session *session, const char *name) {
    const Replay *replay = &session_state(session)->replay;
    uint32_t index = 0;
    while (index < replay->region_count && strcmp(replay->regions[index].name, name) != 0)
        index++;
    ck_assert_msg(index < replay->region_count, "no region is called %s", name);
    return &replay->regions[index];
}
