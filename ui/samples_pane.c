#include "ui/samples_pane.h"

#include "base/text.h"
#include "ui/entries.h"
#include "ui/source_pane.h"

// The runs that cover the suspect, failing ones first.
static index_vec list_runs(const struct app *app) {
    const Evidence *evidence = analysis_evidence(app->analysis);
    index_vec runs = {0};
    for (int failing = 1; failing >= 0; failing--)
        for (uint32_t run = 0; run < evidence->spectrum->runs.count; run++)
            if (evidence->verdicts[run] == (failing ? VERDICT_FAILED : VERDICT_PASSED) &&
                row_has(&evidence->spectrum->runs.items[run].rows[LAYER_LINE], app->suspect))
                VEC_PUSH(&runs, run);
    return runs;
}

static void draw_sample(const struct app *app, struct rect *area, uint32_t number) {
    const Listing *listing = analysis_network(app->analysis);
    const Extraction *extraction = &listing->extraction;
    const struct sample *sample = &extraction->samples.all.items[number];
    const Ranking *ranking = analysis_ranking(app->analysis, &app->method, LEVEL_LINE);
    struct pen pen = pen_at(cut_top(area, 1), 0, ROLE_TEXT);
    pen_printf(&pen, extraction_fails(extraction, number) ? ROLE_FAILED : ROLE_PASSED, "sample %u",
               number);
    pen_printf(&pen, ROLE_DIM, "  label %u, network %u, automaton %u", sample->label,
               sample->predicted, extraction->courses[number].prediction);
    pen = pen_at(cut_top(area, 1), 0, ROLE_TEXT);
    for (size_t i = 0; i < sample->clusters.count; i++) {
        bool is_followed = i < extraction->courses[number].transitions.count;
        uint32_t state = is_followed ? course_state(extraction, number, i + 1) : NONE;
        g_autofree char *text =
            i < sample->tokens.count
                ? g_strdup(extraction->samples.words.strings.items[sample->tokens.items[i]])
            : is_followed ? g_strdup_printf("%u", state + 1)
                          : g_strdup("?");
        if (text_width(text) > pen_room(&pen))
            pen = pen_at(cut_top(area, 1), 0, ROLE_TEXT);
        int heat = entry_heat(app, ranking, ranking_entry_of(ranking, state));
        pen_write(&pen,
                  state == listing->homes.items[app->suspect] ? ROLE_MATCH
                  : heat == COLD                              ? ROLE_TEXT
                                                              : ROLE_HEAT + heat,
                  text);
        pen_skip(&pen, !extraction->samples.by_character);
    }
}

void samples_pane_draw(struct app *app, struct samples_pane *pane, struct rect area,
                       bool has_keys) {
    if (app->suspect == NONE)
        return;
    const Listing *listing = analysis_network(app->analysis);
    g_auto(index_vec) runs = list_runs(app);
    *pane = (struct samples_pane){app->suspect, pane->suspect == app->suspect ? pane->top : 0,
                                  runs.count, MAX(area.height / 3, 1)};
    app_add_zone(app, area, ACTION_NONE, PANE_SOURCE, 0);
    cut_left(&area, 1);
    struct place place = analysis_place(app->analysis, app->suspect);
    g_autofree char *text = analysis_code(app->analysis, app->suspect);
    struct pen pen = pen_at(cut_top(&area, 1), 0, ROLE_TEXT);
    pen_printf(&pen, has_keys ? ROLE_ACCENT : ROLE_STRONG, "%s:%u  %s", place.path, place.line,
               text);
    pen_printf(&pen, ROLE_DIM, "  %zu sample%s", runs.count, plural(runs.count));
    uint32_t home = listing->homes.items[app->suspect];
    if (*listing->words[home]) {
        pen = pen_at(cut_top(&area, 1), 0, ROLE_TEXT);
        pen_write(&pen, ROLE_DIM, "Into ");
        pen_printf(&pen, ROLE_MATCH, "state %u", home + 1);
        pen_printf(&pen, ROLE_TEXT, ":  %s", listing->words[home]);
    }
    cut_top(&area, 1);
    for (size_t i = pane->top; i < runs.count && area.height > 1; i++)
        draw_sample(app, &area, listing->extraction.judged.items[runs.items[i]]);
}

bool samples_pane_handle(struct samples_pane *pane, const struct event *event) {
    return event_moves(event, &pane->top, pane->count, pane->page);
}
