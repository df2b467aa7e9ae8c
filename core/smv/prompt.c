#include "smv/prompt.h"

#include "base/files.h"
#include "base/stream.h"
#include "base/text.h"

#include <math.h>

enum {
    LONGEST_SEQUENCE = 512,
    NAME_COUNT = 128,
    MOST_TOKENS = 2048,
    MOST_PIECES = 4,
    MASKED_STATES = 3,
    JUDGING_TOKENS = 8,
};

static const char FIRST_TOKENS[] = "[PAD] [UNK] [CLS] [SEP] [MASK] [STATE] [LOOP] "
                                   "MODULE VAR IVAR FROZENVAR DEFINE ASSIGN INIT TRANS INVAR "
                                   "FAIRNESS JUSTICE COMPASSION SPEC LTLSPEC INVARSPEC "
                                   "AX AF AG EX EF EG A E X F G U V Y H O";

enum {
    FIRST_NAME = SPECIAL_COUNT + 31
};

static bool is_name(const char *text) {
    return (g_ascii_isalpha(*text) || *text == '_' || *text == '"') &&
           !text_is_one_of(text, "TRUE FALSE");
}

static const char *value_in(const char *word) {
    return strrchr(word, '=') ? strrchr(word, '=') + 1 : "-";
}

void vocabulary_build(Names *vocabulary, const Dataset *dataset) {
    g_auto(GStrv) first = g_strsplit(FIRST_TOKENS, " ", -1);
    for (char **token = first; *token; token++)
        names_add(vocabulary, *token);
    for (int i = 0; i < NAME_COUNT; i++) {
        g_autofree char *name = g_strdup_printf("[NAME%d]", i);
        names_add(vocabulary, name);
    }
    const char *last_design = NULL;
    VEC_EACH(example, &dataset->examples) {
        if (example->is_held_out)
            continue;
        g_auto(Names) spellings = {0};
        lexeme_vec lexemes = {0};
        smv_lex(example->design == last_design ? "" : example->design, false, &spellings, &lexemes);
        smv_lex(example->spec, false, &spellings, &lexemes);
        last_design = example->design;
        VEC_EACH(lexeme, &lexemes)
            if (lexeme->kind >= LEXEME_KEYWORD && lexeme->kind <= LEXEME_WORD &&
                vocabulary->strings.count < MOST_TOKENS)
                names_add(vocabulary, lexeme->text);
        VEC_FREE(&lexemes);
        g_auto(GStrv) words = g_strsplit(example->counterexample, " ", -1);
        for (char **word = words; *word && vocabulary->strings.count < MOST_TOKENS; word++)
            if (!is_name(value_in(*word)) && g_ascii_isgraph(*value_in(*word)))
                names_add(vocabulary, value_in(*word));
    }
}

bool vocabulary_is_ours(const Names *vocabulary) {
    return vocabulary->strings.count >= FIRST_NAME + NAME_COUNT &&
           names_find(vocabulary, "[NAME0]") == FIRST_NAME;
}

bool vocabulary_read(Names *vocabulary, const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, "vocab.txt", NULL);
    g_autoptr(Stream) stream = stream_open(path, NULL, error);
    for (char *line; stream && (line = stream_line(stream, NULL));)
        names_add_unique(vocabulary, line);
    return stream && stream_check(stream, error);
}

static void write_tokens(FILE *file, const void *vocabulary) {
    VEC_EACH(token, &((const Names *)vocabulary)->strings)
        fprintf(file, "%s\n", *token);
}

bool vocabulary_write(const Names *vocabulary, const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, "vocab.txt", NULL);
    return file_write(path, write_tokens, vocabulary, error);
}

// The longest pieces first, as BERT's tokenizer takes them. Empty when some part has none.
static index_vec split_into_pieces(const char *token, const Names *pieces) {
    index_vec found = {0};
    g_autofree char *word =
        names_find(pieces, token) != NONE ? g_strdup(token) : g_ascii_strdown(token, -1);
    for (size_t start = 0, end = strlen(word); start < end;) {
        g_autofree char *piece =
            g_strdup_printf("%s%.*s", start && g_ascii_isalnum(word[start]) ? "##" : "",
                            (int)(end - start), word + start);
        if (names_find(pieces, piece) != NONE) {
            VEC_PUSH(&found, names_find(pieces, piece));
            start = end;
            end = strlen(word);
        } else if (--end == start) {
            found.count = 0;
        }
    }
    return found;
}

// What is added to a row keeps some of its random start, which tells "->" from ">-".
void vocabulary_embed(const Names *vocabulary, Tensor *words, const Names *pieces,
                      const Tensor *pretrained) {
    double squares = 0;
    for (size_t i = 0; i < tensor_size(pretrained); i++)
        squares += pretrained->values[i] * pretrained->values[i];
    float usual = (float)sqrt(squares / (double)tensor_size(pretrained));
    for (uint32_t token = 0; token < vocabulary->strings.count; token++) {
        bool is_alias = token >= FIRST_NAME && token < FIRST_NAME + NAME_COUNT;
        g_auto(index_vec) parts =
            is_alias ? (index_vec){0} : split_into_pieces(vocabulary->strings.items[token], pieces);
        float noise = parts.count == 0 ? 1 : parts.count > 1 ? 0.5F : 0;
        struct random random = {token};
        for (size_t i = 0; i < words->columns; i++) {
            float *cell = &tensor_row(words, token)[i];
            *cell = noise * usual * sqrtf(3) * (2 * random_share(&random) - 1);
            VEC_EACH(part, &parts)
                *cell += *part < pretrained->rows
                             ? tensor_row(pretrained, *part)[i] / (float)parts.count
                             : 0;
        }
    }
}

static uint32_t token_of(Prompt *prompt, const char *text, bool as_name) {
    if (as_name)
        return FIRST_NAME + names_add(&prompt->aliases, text) % NAME_COUNT;
    uint32_t token = names_find(prompt->vocabulary, strcmp(text, "CTLSPEC") == 0 ? "SPEC" : text);
    return token == NONE ? SPECIAL_UNKNOWN : token;
}

uint32_t prompt_value(Prompt *prompt, const char *text) {
    return token_of(prompt, is_name(text) && strrchr(text, '.') ? strrchr(text, '.') + 1 : text,
                    is_name(text));
}

static void add_tokens(Prompt *prompt, const char *text, bool with_signs, index_vec *tokens) {
    g_auto(Names) spellings = {0};
    lexeme_vec lexemes = {0};
    smv_lex(text, false, &spellings, &lexemes);
    VEC_EACH(lexeme, &lexemes) {
        if (tokens == &prompt->design && form_is_section(lexeme->form))
            VEC_PUSH(&prompt->sections, (uint32_t)tokens->count);
        if (lexeme->kind != LEXEME_END && (with_signs || lexeme->kind != LEXEME_SIGN))
            VEC_PUSH(tokens, token_of(prompt, lexeme->text, lexeme->kind == LEXEME_NAME));
        if (tokens == &prompt->design && lexeme_is(lexeme, ";"))
            VEC_PUSH(&prompt->statements, (uint32_t)tokens->count);
    }
    VEC_FREE(&lexemes);
}

Prompt prompt_new(const Names *vocabulary, const Bert *bert, const char *design, const char *spec) {
    Prompt prompt = {vocabulary, .longest = MIN(bert->shape.positions, LONGEST_SEQUENCE)};
    add_tokens(&prompt, spec, true, &prompt.spec);
    add_tokens(&prompt, design, true, &prompt.design);
    prompt.spec.count = MIN(prompt.spec.count, prompt.longest / 4);
    return prompt;
}

void prompt_clear(Prompt *prompt) {
    names_clear(&prompt->aliases);
    VEC_FREE(&prompt->spec);
    VEC_FREE(&prompt->design);
    VEC_FREE(&prompt->sections);
    VEC_FREE(&prompt->statements);
}

void sequences_clear(sequence_vec *sequences) {
    VEC_EACH(sequence, sequences) {
        VEC_FREE(&sequence->tokens);
        VEC_FREE(&sequence->asked);
    }
    VEC_FREE(sequences);
}

struct piece {
    size_t first, end, uses;
};

typedef VEC(struct piece) piece_vec;

static int compare_pieces(const void *first, const void *second) {
    const struct piece *one = first;
    const struct piece *other = second;
    return one->uses != other->uses ? ORDER(other->uses, one->uses)
                                    : ORDER(one->first, other->first);
}

// Pieces end with a section, or else with a statement, if that leaves them half full.
static piece_vec cut_design(const Prompt *prompt, size_t reserved) {
    size_t room = prompt->longest - prompt->spec.count - reserved - 3;
    piece_vec pieces = {0};
    for (size_t first = 0; first < prompt->design.count || pieces.count == 0;
         first = VEC_LAST(&pieces)->end) {
        struct piece piece = {first, MIN(first + room, prompt->design.count), 0};
        const index_vec *cuts[] = {&prompt->statements, &prompt->sections};
        for (size_t i = 0; i < G_N_ELEMENTS(cuts) && first + room < prompt->design.count; i++) {
            size_t below =
                indices_search(cuts[i]->items, cuts[i]->count, (uint32_t)(first + room + 1));
            piece.end = below > 0 && cuts[i]->items[below - 1] > first + room / 2
                            ? cuts[i]->items[below - 1]
                            : piece.end;
        }
        for (size_t at = first; at < piece.end; at++) {
            uint32_t token = prompt->design.items[at];
            piece.uses += token >= FIRST_NAME && token < FIRST_NAME + NAME_COUNT &&
                          indices_have(&prompt->spec, token);
        }
        VEC_PUSH(&pieces, piece);
    }
    VEC_SORT(&pieces, compare_pieces);
    pieces.count = MIN(pieces.count, MOST_PIECES);
    return pieces;
}

static struct sequence *begin_sequence(const Prompt *prompt, struct piece piece,
                                       sequence_vec *sequences) {
    struct sequence sequence = {.second_segment = piece.end - piece.first + 2};
    VEC_PUSH(&sequence.tokens, SPECIAL_START);
    for (size_t at = piece.first; at < piece.end; at++)
        VEC_PUSH(&sequence.tokens, prompt->design.items[at]);
    VEC_PUSH(&sequence.tokens, SPECIAL_END);
    VEC_EACH(token, &prompt->spec)
        VEC_PUSH(&sequence.tokens, *token);
    VEC_PUSH(&sequence.tokens, SPECIAL_END);
    VEC_PUSH(sequences, sequence);
    return VEC_LAST(sequences);
}

void prompt_for_verdict(const Prompt *prompt, struct random *random, sequence_vec *sequences) {
    piece_vec pieces = cut_design(prompt, 0);
    size_t first = random ? random_below(random, pieces.count) : 0;
    for (size_t i = first; i < (random ? first + 1 : pieces.count); i++) {
        struct sequence *sequence = begin_sequence(prompt, pieces.items[i], sequences);
        for (size_t at = 0; at <= MIN(prompt->spec.count, JUDGING_TOKENS); at++)
            VEC_PUSH(&sequence->asked, (uint32_t)(sequence->second_segment - 1 + at));
    }
    VEC_FREE(&pieces);
}

size_t count_states(const char *trace) {
    size_t count = *trace != '\0';
    for (; (trace = strstr(trace, " ; ")); trace++)
        count++;
    return count;
}

// A marker, and each variable's name and value. `slots` gets the places of the marker and values.
static index_vec encode_state(Prompt *prompt, const char *state, size_t room, index_vec *slots) {
    g_auto(GStrv) words = g_strsplit(state, " ", -1);
    index_vec tokens = {0};
    VEC_PUSH(slots, 0);
    VEC_PUSH(&tokens, g_str_has_prefix(state, "loop") ? SPECIAL_LOOP : SPECIAL_STATE);
    for (char **word = words + (*words != NULL); *word; word++) {
        size_t before = tokens.count;
        g_autofree char *name = g_strndup(*word, strcspn(*word, "="));
        add_tokens(prompt, name, false, &tokens);
        VEC_PUSH(&tokens, prompt_value(prompt, value_in(*word)));
        if (tokens.count > room) {
            tokens.count = before;
            break;
        }
        VEC_PUSH(slots, (uint32_t)tokens.count - 1);
    }
    return tokens;
}

// A masked state beyond the trace's end looks like any other, so that the length is not given away.
void prompt_for_trace(Prompt *prompt, const char *trace, size_t known, sequence_vec *sequences,
                      index_vec *targets) {
    g_auto(GStrv) states = g_strsplit(trace, " ; ", -1);
    size_t count = g_strv_length(states);
    size_t window = prompt->longest * 3 / 8;
    g_auto(index_vec) slots = {0};
    g_auto(index_vec) pattern =
        encode_state(prompt, count > 0 ? states[0] : "", window / 2, &slots);
    size_t masked = CLAMP(window / pattern.count / 2, 1, MASKED_STATES);
    size_t first = known - MIN(known, window / pattern.count - masked);
    piece_vec pieces = cut_design(prompt, window);
    struct sequence *sequence = begin_sequence(prompt, pieces.items[0], sequences);
    VEC_FREE(&pieces);
    for (size_t state = first; state < known + masked; state++) {
        g_auto(index_vec) places = {0};
        g_auto(index_vec) tokens = encode_state(
            prompt, count > 0 ? states[MIN(state, count - 1)] : "", pattern.count, &places);
        for (size_t i = 0; state >= known && i < places.count; i++) {
            if (state < count || i == 0) {
                VEC_PUSH(&sequence->asked, (uint32_t)sequence->tokens.count + places.items[i]);
                VEC_PUSH(targets, state < count ? tokens.items[places.items[i]] : SPECIAL_END);
            }
            tokens.items[places.items[i]] = SPECIAL_MASK;
        }
        VEC_EACH(token, &tokens)
            VEC_PUSH(&sequence->tokens, *token);
    }
}
