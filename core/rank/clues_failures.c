// Clues from the failing tests' names and stack traces.
#include "base/files.h"
#include "rank/clues.h"
#include "rank/slice.h"

enum {
    MOST_RUNS = 16,
    SHORTEST_WORD = 3,
    FUNCTION_REACH = 30, // lines, where the coverage names no functions
};

// "Parser.parseHTTP_date(int)" has parser, parse, http and date.
static void add_words(Names *words, const char *name, size_t length) {
    g_autoptr(GString) word = g_string_new(NULL);
    for (size_t i = 0; i <= length; i++) {
        bool is_letter = i < length && g_ascii_isalpha(name[i]);
        bool starts_word = is_letter && i > 0 && g_ascii_isupper(name[i]) &&
                           (g_ascii_islower(name[i - 1]) || g_ascii_islower(name[i + 1]));
        if (!is_letter || starts_word) {
            if (word->len > SHORTEST_WORD && word->str[word->len - 1] == 's')
                g_string_truncate(word, word->len - 1);
            if (word->len >= SHORTEST_WORD && strcmp(word->str, "test") != 0)
                names_add(words, word->str);
            g_string_truncate(word, 0);
        }
        if (is_letter)
            g_string_append_c(word, g_ascii_tolower(name[i]));
    }
}

// From 0 to 1: the square of the share of the name's words that a test's name has, at best.
static float likeness(const char *name, size_t length, const Names *tests, size_t count) {
    g_auto(Names) words = {0};
    add_words(&words, name, length);
    float best = 0;
    for (const Names *test = tests; test < tests + count; test++) {
        float shared = 0;
        VEC_EACH(word, &words.strings)
            shared += (float)(names_find(test, *word) != NONE) / (float)words.strings.count;
        best = MAX(best, shared * shared);
    }
    return best;
}

// The part after the last "::", "#" or ".", before any parameters.
static const char *own_part(const char *name, size_t *length) {
    const char *end = name + strcspn(name, "([");
    const char *start = end;
    while (start > name && !strchr(":#.", start[-1]))
        start--;
    *length = (size_t)(end - start);
    return start;
}

static void add_names(Clues *clues, const index_vec *failing) {
    const Spectrum *spectrum = clues->evidence->spectrum;
    Names whole[MOST_RUNS] = {0};
    Names own[MOST_RUNS] = {0};
    size_t length = 0;
    for (size_t i = 0; i < failing->count; i++) {
        const char *name = spectrum->runs.items[failing->items[i]].name;
        const char *part = own_part(name, &length);
        add_words(&whole[i], name, strlen(name));
        add_words(&own[i], part, length);
    }
    for (size_t first = 0, end = 0; first < clues->lines.count; first = end) {
        end = clues_function_end(clues, first);
        const struct element *place = spectrum_line(spectrum, clues->lines.items[first]);
        const char *file = path_base(spectrum_path(spectrum, place->file));
        const char *function =
            own_part(place->function == NONE ? "" : spectrum->functions.items[place->function].name,
                     &length);
        float function_likeness = likeness(function, length, own, failing->count);
        float file_likeness = likeness(file, strcspn(file, "."), whole, failing->count);
        for (size_t row = first; row < end; row++) {
            clues->values[row][CLUE_NAMED_FUNCTION] = function_likeness;
            clues->values[row][CLUE_NAMED_FILE] = file_likeness;
        }
    }
    for (size_t i = 0; i < failing->count; i++) {
        names_clear(&whole[i]);
        names_clear(&own[i]);
    }
}

static void add_frame(Clues *clues, uint32_t row, float nearness) {
    const Spectrum *spectrum = clues->evidence->spectrum;
    uint32_t line = clues->lines.items[row];
    const struct element *frame = spectrum_line(spectrum, line);
    clues->values[row][CLUE_ON_STACK] = MAX(clues->values[row][CLUE_ON_STACK], nearness);
    for (int direction = -1; direction <= 1; direction += 2)
        for (size_t other = row; other < clues->lines.count &&
                                 lines_share_function(spectrum, line, clues->lines.items[other]);
             other += (size_t)direction) {
            if (frame->function == NONE &&
                ABS((int)spectrum_line(spectrum, clues->lines.items[other])->line -
                    (int)frame->line) > FUNCTION_REACH)
                break;
            clues->values[other][CLUE_STACK_FUNCTION] =
                MAX(clues->values[other][CLUE_STACK_FUNCTION], nearness);
        }
}

// A failure that no row matches, as with a matrix that names no tests, still has a name and a
// trace.
static index_vec list_failures(const Evidence *evidence) {
    index_vec failures = {0};
    for (uint32_t run = 0; run < evidence->spectrum->runs.count && failures.count < MOST_RUNS;
         run++) {
        const struct run *failure = &evidence->spectrum->runs.items[run];
        if (failure->verdict == VERDICT_FAILED && !failure->unnamed &&
            (!failure->has_coverage || evidence->verdicts[run] == VERDICT_FAILED))
            VEC_PUSH(&failures, run);
    }
    return failures;
}

void clues_from_failures(Clues *clues) {
    const Evidence *evidence = clues->evidence;
    g_auto(FileFinder) finder = file_finder_new(&evidence->spectrum->files);
    g_auto(index_vec) failing = list_failures(evidence);
    add_names(clues, &failing);
    VEC_EACH(run, &failing) {
        g_auto(index_vec) frames = failure_frames(evidence, &finder, *run);
        float depth = 0;
        VEC_EACH(line, &frames)
            if (clues->rows[*line] != NONE)
                add_frame(clues, clues->rows[*line], 1 / sqrtf(++depth));
    }
}
