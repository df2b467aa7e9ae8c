// Most lines share their score with many others, so the distinct scores are sorted and the lines
// are then dealt out to them in one pass.
#include "rank/ranking.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const double TIE_TOLERANCE = 1e-9;

const char *const LEVEL_NAMES[] = {"line", "function", "file", NULL};

struct distinct {
    double score;
    uint32_t number; // in the order of first sight
    uint32_t count;
};

struct scale {
    VEC(struct distinct) scores;
    uint32_t *slots; // open addressing; a score's number plus one
    size_t slot_count;
};

struct tie {
    uint32_t start, next, end;
};

static uint32_t *find_slot(const struct scale *scale, double score) {
    uint64_t bits = 0;
    memcpy(&bits, &score, sizeof bits);
    for (size_t slot = bits_mix(bits);; slot++) {
        uint32_t *found = &scale->slots[slot & (scale->slot_count - 1)];
        if (*found == 0 || scale->scores.items[*found - 1].score == score)
            return found;
    }
}

static uint32_t scale_add(struct scale *scale, double score) {
    if (scale->scores.count * 2 >= scale->slot_count) {
        g_free(scale->slots);
        scale->slot_count = MAX(256, scale->slot_count * 4);
        scale->slots = g_new0(uint32_t, scale->slot_count);
        VEC_EACH(known, &scale->scores)
            *find_slot(scale, known->score) = known->number + 1;
    }
    uint32_t *slot = find_slot(scale, score);
    if (*slot == 0) {
        VEC_PUSH(&scale->scores,
                 (struct distinct){.score = score, .number = (uint32_t)scale->scores.count});
        *slot = (uint32_t)scale->scores.count;
    }
    assert(scale->scores.items);
    scale->scores.items[*slot - 1].count++;
    return *slot - 1;
}

static int compare_distinct(const void *left, const void *right) {
    return ORDER(((const struct distinct *)right)->score, ((const struct distinct *)left)->score);
}

// Fills `ties`, and `tie_of` for each distinct score's number.
static void find_ties(struct scale *scale, struct tie *ties, uint32_t *tie_of) {
    VEC_SORT(&scale->scores, compare_distinct);
    uint32_t count = 0;
    uint32_t placed = 0;
    double highest = 0;
    VEC_EACH(distinct, &scale->scores) {
        if (count == 0 || highest - distinct->score >
                              TIE_TOLERANCE * fmax(fabs(highest), fabs(distinct->score))) {
            highest = distinct->score;
            ties[count++] = (struct tie){.start = placed, .next = placed};
        }
        placed += distinct->count;
        ties[count - 1].end = placed;
        tie_of[distinct->number] = count - 1;
    }
}

static void place_entries(Ranking *ranking, const double *scores, const index_vec *elements) {
    struct scale scale = {0};
    g_autofree uint32_t *numbers = g_new(uint32_t, elements->count + 1);
    for (size_t i = 0; i < elements->count; i++)
        numbers[i] = scale_add(&scale, scores[elements->items[i]]);
    g_autofree struct tie *ties = g_new0(struct tie, scale.scores.count + 1);
    g_autofree uint32_t *tie_of = g_new0(uint32_t, scale.scores.count + 1);
    find_ties(&scale, ties, tie_of);

    ranking->count = elements->count;
    ranking->entries = g_new(struct entry, elements->count + 1);
    for (size_t i = 0; i < elements->count; i++) {
        uint32_t element = elements->items[i];
        struct tie *tie = &ties[tie_of[numbers[i]]];
        ranking->positions[element] = tie->next;
        ranking->entries[tie->next++] = (struct entry){.score = scores[element],
                                                       .element = element,
                                                       .rank_best = tie->start + 1,
                                                       .rank_worst = tie->end};
    }
    VEC_FREE(&scale.scores);
    g_free(scale.slots);
}

// A file's lines outside any function count as one function.
static size_t group_of(const Spectrum *spectrum, uint32_t element, enum level level) {
    const struct element *line = spectrum_line(spectrum, element);
    return level == LEVEL_FILE || line->function == NONE
               ? line->file
               : spectrum_file_count(spectrum) + line->function;
}

static void place_groups(Ranking *ranking, const Spectrum *spectrum, const double *scores,
                         const index_vec *lines) {
    // Each group's place in `best`, plus one.
    g_autofree uint32_t *places =
        g_new0(uint32_t, spectrum_file_count(spectrum) + spectrum->functions.count + 1);
    g_auto(index_vec) best = {0};
    VEC_EACH(line, lines) {
        uint32_t *place = &places[group_of(spectrum, *line, ranking->level)];
        if (*place == 0) {
            VEC_PUSH(&best, *line);
            *place = (uint32_t)best.count;
        } else if (scores[*line] > scores[best.items[*place - 1]]) {
            best.items[*place - 1] = *line;
        }
    }
    place_entries(ranking, scores, &best);
    VEC_EACH(line, lines)
        ranking->positions[*line] =
            ranking->positions[best.items[places[group_of(spectrum, *line, ranking->level)] - 1]];
}

Ranking *ranking_new(const Spectrum *spectrum, const double *scores, const index_vec *lines,
                     enum level level) {
    Ranking *ranking = g_new0(Ranking, 1);
    ranking->level = level;
    ranking->positions = indices_new(spectrum_line_count(spectrum));
    if (level == LEVEL_LINE)
        place_entries(ranking, scores, lines);
    else
        place_groups(ranking, spectrum, scores, lines);
    return ranking;
}

void ranking_free(Ranking *ranking) {
    if (!ranking)
        return;
    g_free(ranking->entries);
    g_free(ranking->positions);
    g_free(ranking);
}

const struct entry *ranking_entry_of(const Ranking *ranking, uint32_t element) {
    uint32_t position = element == NONE ? NONE : ranking->positions[element];
    return position == NONE ? NULL : &ranking->entries[position];
}

const char *rank_text(const struct entry *entry, char buffer[RANK_TEXT_SIZE]) {
    snprintf(buffer, RANK_TEXT_SIZE, entry->rank_best == entry->rank_worst ? "%u" : "%u-%u",
             entry->rank_best, entry->rank_worst);
    return buffer;
}

// The chance that the entry is among the first `top`, with its tie in random order.
static double share_in_top(const struct entry *entry, uint32_t top) {
    if (!entry || entry->rank_best > top)
        return 0;
    return (MIN(top, entry->rank_worst) - entry->rank_best + 1.0) /
           (entry->rank_worst - entry->rank_best + 1.0);
}

double ranking_agreement(const Ranking *first, const Ranking *second, uint32_t top) {
    double shared = 0;
    for (const struct entry *entry = first->entries;
         entry < first->entries + first->count && entry->rank_best <= top; entry++)
        shared += fmin(share_in_top(entry, top),
                       share_in_top(ranking_entry_of(second, entry->element), top));
    return first->count ? shared / (double)MIN(top, first->count) : 1;
}
