#include "ui/entries.h"

#include "base/files.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>

// No screen reaches further into a line, however far it is scrolled.
enum {
    MOST_CODE_BYTES = 32 << 10
};

int entry_heat(const struct app *app, const Ranking *ranking, const struct entry *entry) {
    // The worst rank of each step, from hot to cold.
    static const uint32_t limits[HEAT_STEPS - 1] = {1, 3, 8, 20, 50, 150};
    if (!entry || analysis_evidence(app->analysis)->ef[entry->element] == 0)
        return COLD;
    // A wide tie is cooler than a lone line of the same rank, but a tie at the top is hot.
    uint32_t rank =
        entry->rank_best == 1 ? 1 : (uint32_t)sqrt((double)entry->rank_best * entry->rank_worst);
    int heat = HEAT_STEPS - 1;
    while (heat > 0 && rank > limits[HEAT_STEPS - 1 - heat])
        heat--;
    return heat;
}

void draw_score(struct pen *pen, int heat, double score) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    int decimals = 2;
    while (snprintf(text, sizeof text, "%.*f", decimals, score) > SCORE_DIGITS && decimals > 0)
        decimals--;
    if (strlen(text) > SCORE_DIGITS) {
        int exponent = (int)log10(fabs(score));
        snprintf(text, sizeof text, "%de%d", (int)(score / pow(10, exponent)), MIN(exponent, 99));
    }
    // Where the theme has no colour for heat, a bar shows it.
    bool needs_bar = heat != COLD && !role_has_background(ROLE_HEAT + HEAT_STEPS - 1);
    pen_printf(pen, heat == COLD ? ROLE_DIM : ROLE_HEAT + heat, "%s%*s ",
               needs_bar ? glyph(GLYPH_BAR + heat) : " ", SCORE_DIGITS, text);
}

char *entry_label(const struct app *app, const Ranking *ranking, const struct entry *entry) {
    struct place place = analysis_place(app->analysis, entry->element);
    if (ranking->level == LEVEL_FILE)
        return g_strdup(place.path);
    if (ranking->level == LEVEL_LINE)
        return g_strdup_printf("%s:%u", path_base(place.path), place.line);
    const char *function = analysis_function(app->analysis, entry->element);
    const char *parameters = function ? strchr(function, '(') : NULL;
    if (parameters && parameters > function)
        return g_strndup(function, (size_t)(parameters - function));
    return function ? g_strdup(function) : g_strdup_printf("(%s)", path_base(place.path));
}

int rank_width(const Ranking *ranking, size_t first, int rows) {
    char text[RANK_TEXT_SIZE];
    size_t width = 1;
    for (size_t i = first; i < MIN(ranking->count, first + (size_t)rows); i++)
        width = MAX(width, strlen(rank_text(&ranking->entries[i], text)));
    return (int)width;
}

void draw_rank(struct pen *pen, const struct entry *entry, int width) {
    char text[RANK_TEXT_SIZE];
    if ((int)strlen(rank_text(entry, text)) > width && entry->rank_worst > entry->rank_best)
        snprintf(text, sizeof text, "%u=", entry->rank_best);
    pen_printf(pen, ROLE_DIM, "%-*s ", width, text);
}

void draw_change(struct pen *pen, const struct entry *entry, const struct entry *before) {
    if (!entry || !before || entry->rank_best == before->rank_best)
        return;
    bool rose = entry->rank_best < before->rank_best;
    g_autofree char *change = g_strdup_printf("%s%u", glyph(rose ? GLYPH_RISE : GLYPH_FALL),
                                              rose ? before->rank_best - entry->rank_best
                                                   : entry->rank_best - before->rank_best);
    if (pen_room(pen) == 1)
        *g_utf8_next_char(change) = '\0';
    pen_write_right(pen, rose ? ROLE_WARNING : ROLE_CHANGED, change);
}

static bool has_match(const struct app *app, const char *text) {
    return text && app_find_match(app, text, strlen(text));
}

static bool entry_matches(const struct app *app, const struct entry *entry) {
    struct place place = analysis_place(app->analysis, entry->element);
    const Document *source =
        analysis_source(app->analysis, spectrum_line(app_spectrum(app), entry->element)->file);
    size_t length = 0;
    const char *code = place.state == PLACE_EXACT ? document_line(source, place.line, &length) : "";
    if (strchr(app->query, ':')) {
        g_autofree char *label = g_strdup_printf("%s:%u", place.path, place.line);
        if (has_match(app, label))
            return true;
    }
    return has_match(app, place.path) ||
           has_match(app, analysis_function(app->analysis, entry->element)) ||
           app_find_match(app, code, length);
}

bool search_entries(struct app *app, const Ranking *ranking, int direction) {
    size_t position = app_position(app, ranking);
    for (size_t tried = 0; tried < ranking->count; tried++) {
        position = step_around(position, direction, ranking->count);
        if (entry_matches(app, &ranking->entries[position])) {
            app_select_position(app, ranking, position);
            return true;
        }
    }
    return false;
}

void draw_code_line(struct app *app, struct pen *pen, uint32_t file, uint32_t line_number,
                    int hidden) {
    Document *document = analysis_source(app->analysis, file);
    size_t length = 0;
    const char *text = document ? document_line(document, line_number, &length) : "";
    size_t indent = hidden < 0 ? (size_t)(text_skip_space(text) - text) : 0;
    text += indent;
    length = MIN(length - indent, MOST_CODE_BYTES);
    if (length == 0)
        return;
    const uint8_t *tokens =
        details_tokens(app->details, spectrum_path(app_spectrum(app), file), document);
    g_autofree uint8_t *roles =
        tokens ? g_memdup2(tokens + (text - document->text), length) : g_malloc0(length);
    for (const char *at = text; (at = app_find_match(app, at, length - (size_t)(at - text)));
         at += strlen(app->query))
        memset(roles + (at - text), ROLE_MATCH, strlen(app->query));
    pen_write_code(pen, text, length, roles, MAX(hidden, 0));
}
