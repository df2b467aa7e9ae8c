// The commits under suspicion, and the selected one's diff with the heatmap on it.
#include "base/text.h"
#include "ui/entries.h"

enum {
    PANE_COMMITS = 1,
    PANE_DIFF,
    MOST_COMMIT_ROWS = 8
};

struct diff_row {
    const char *text; // with its +, - or space; a path for a file's heading
    size_t length;
    uint32_t number; // in the commit's version; 0 for a row that is not there
    uint32_t line;   // the suspect that it became, or NONE
    bool is_heading;
};

struct state {
    const Commits *commits;
    uint32_t generation;
    size_t position, top;
    int page;

    VEC(struct diff_row) rows;
    size_t cursor, diff_top;
    int diff_page;
    bool in_diff;
};

static uint32_t suspect_at(const struct touched_file *file, uint32_t number) {
    for (size_t i = 0; i < file->lines.count; i++)
        if (file->numbers.items[i] == number)
            return file->lines.items[i];
    return NONE;
}

static void add_rows(struct state *state, const struct touched_file *file) {
    VEC_PUSH(&state->rows, (struct diff_row){file->path, strlen(file->path), 0, NONE, true});
    uint32_t next = 0;
    for (const char *at = file->note.patch; *at; at += *at == '\n') {
        struct diff_row row = {at, strcspn(at, "\n"), 0, NONE, false};
        const char *start = *at == '@' ? strchr(at, '+') + 1 : NULL;
        if (start)
            text_read_uint(&start, &next);
        else if (*at == '+' || *at == ' ')
            row.line = suspect_at(file, row.number = next++);
        VEC_PUSH(&state->rows, row);
        at += row.length;
    }
}

// Opens on the selected line if the commit has it, or else on its most suspicious one.
static void show_commit(const struct app *app, struct state *state, size_t position) {
    const struct suspect_commit *commit = &state->commits->items[state->position = position];
    state->rows.count = state->cursor = 0;
    VEC_EACH(file, &commit->files)
        add_rows(state, file);
    const uint32_t wanted[] = {commit->files.items->lines.items[0], app->suspect};
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
        VEC_EACH(row, &state->rows)
            if (row->line == wanted[i] && row->line != NONE)
                state->cursor = (size_t)(row - state->rows.items);
    state->diff_top =
        state->cursor - MIN(state->cursor, (size_t)MAX(state->diff_page, MOST_COMMIT_ROWS) / 2);
}

// False while there are no commits to show.
static bool refresh(const struct app *app, struct state *state) {
    const Commits *commits = analysis_commits(app->analysis, &app->method, NULL);
    bool is_new =
        commits != state->commits || state->generation != analysis_generation(app->analysis);
    state->commits = commits;
    state->generation = analysis_generation(app->analysis);
    if (commits && commits->count > 0 && is_new)
        show_commit(app, state, MIN(state->position, commits->count - 1));
    return commits && commits->count > 0;
}

static void draw_commits(struct app *app, struct state *state, struct rect area) {
    struct pen pen = pen_at(cut_top(&area, 1), 0, ROLE_TEXT);
    pen_write(&pen, state->in_diff ? ROLE_STRONG : ROLE_ACCENT, " #    share  commit");
    state->page = area.height;
    state->top = scroll_to(state->top, state->position, state->commits->count, area.height);
    for (size_t index = state->top; area.height > 0 && index < state->commits->count; index++) {
        const struct suspect_commit *commit = &state->commits->items[index];
        const struct commit_note *note = &commit->files.items->note;
        struct rect row = cut_top(&area, 1);
        app_add_zone(app, row, ACTION_POINT, PANE_COMMITS, (long)index);
        pen = pen_at(row, 0, row_role(index == state->position, !state->in_diff));
        pen_skip(&pen, 1);
        draw_rank(&pen,
                  &(struct entry){.rank_best = commit->rank_best, .rank_worst = commit->rank_worst},
                  3);
        draw_score(&pen, (int)(sqrt(commit->score) * (HEAT_STEPS - 1) + 0.5), commit->score);
        pen_printf(&pen, ROLE_CHANGED, "  %-*.*s ", REPO_SHORT_ID, REPO_SHORT_ID,
                   commit->id ? commit->id : "");
        pen_write(&pen, ROLE_TEXT, note->summary);
        g_autofree char *date = text_date(note->time);
        if (commit->id)
            pen_printf(&pen, ROLE_DIM, "  %s, %s", note->author, date);
    }
}

static void draw_diff_row(struct app *app, struct pen *pen, const struct diff_row *row) {
    if (row->is_heading) {
        pen_printf(pen, ROLE_STRONG, " %s", row->text);
        return;
    }
    struct pen number = pen_take(pen, 7);
    if (row->number)
        pen_printf(&number, ROLE_DIM, "%6u", row->number);
    const Ranking *ranking = analysis_ranking(app->analysis, &app->method, LEVEL_LINE);
    const struct entry *entry = ranking_entry_of(ranking, row->line);
    struct pen score = pen_take(pen, SCORE_WIDTH + 1);
    if (entry)
        draw_score(&score, entry_heat(app, ranking, entry), entry->score);
    size_t length = MIN(row->length, 4 * (size_t)pen_room(pen));
    enum role role = *row->text == '+'   ? ROLE_PASSED
                     : *row->text == '-' ? ROLE_FAILED
                     : *row->text == ' ' ? ROLE_TEXT
                                         : ROLE_DIM;
    g_autofree uint8_t *roles = memset(g_malloc(length + 1), role, length + 1);
    pen_write_code(pen, row->text, length, roles, 0);
}

static void draw(struct app *app, void *data, struct rect area) {
    struct state *state = data;
    if (!refresh(app, state)) {
        draw_notice(area, state->commits ? NO_COMMITS
                          : analysis_progress(app->analysis, NULL)
                              ? "Reading the history."
                              : "Stopped; Enter starts again.");
        return;
    }
    draw_commits(app, state,
                 cut_top(&area, 1 + MIN((int)MIN(state->commits->count, MOST_COMMIT_ROWS),
                                        area.height / 3)));
    struct pen rule = pen_at(cut_top(&area, 1), 0, ROLE_TEXT);
    pen_repeat(&rule, ROLE_BORDER, GLYPH_ACROSS);
    state->diff_page = area.height;
    state->diff_top = scroll_to(state->diff_top, state->cursor, state->rows.count, area.height);
    for (size_t index = state->diff_top; area.height > 0 && index < state->rows.count; index++) {
        struct rect row = cut_top(&area, 1);
        struct pen pen = pen_at(row, 0, row_role(index == state->cursor, state->in_diff));
        draw_diff_row(app, &pen, &state->rows.items[index]);
        app_add_zone(app, row, ACTION_POINT, PANE_DIFF, (long)index);
    }
}

static bool handle(struct app *app, void *data, const struct event *event) {
    struct state *state = data;
    if (!refresh(app, state)) {
        if (event->action == ACTION_OPEN)
            analysis_retry(app->analysis);
        return false;
    }
    size_t position = state->position;
    bool for_diff = event->pane ? event->pane == PANE_DIFF : state->in_diff;
    if (event->action == ACTION_PANE) {
        state->in_diff ^= true;
        return true;
    }
    if (event->action == ACTION_OPEN)
        app->view = 0;
    else if (!for_diff && event_moves(event, &position, state->commits->count, state->page))
        show_commit(app, state, position);
    else if (!event_moves(event, &state->cursor, state->rows.count, state->diff_page))
        return false;
    state->in_diff = event->action == ACTION_POINT ? for_diff : state->in_diff;
    if (state->rows.items[state->cursor].line != NONE)
        app_select(app, state->rows.items[state->cursor].line);
    return true;
}

static bool search(struct app *app, void *data, int direction) {
    struct state *state = data;
    for (size_t tried = 0, cursor = state->cursor; refresh(app, state) && tried < state->rows.count;
         tried++) {
        cursor = step_around(cursor, direction, state->rows.count);
        if (app_find_match(app, state->rows.items[cursor].text, state->rows.items[cursor].length)) {
            state->cursor = cursor;
            return state->in_diff = true;
        }
    }
    return false;
}

static void clear(void *data) {
    VEC_FREE(&((struct state *)data)->rows);
}

const struct view commits_view = {.name = "commits",
                                  .key = '5',
                                  .subjects = SUBJECT_PROGRAM,
                                  .state_size = sizeof(struct state),
                                  .draw = draw,
                                  .handle = handle,
                                  .search = search,
                                  .clear = clear};
