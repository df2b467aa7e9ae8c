#include "rnn/listing.h"

#include "base/text.h"
#include "rnn/selection.h"
#include "spectrum/builder.h"

enum {
    WORDS_NAMED = 6
};

static const char *const FILE_NAMES[LISTED_KIND_COUNT] = {"state", "transition", "walk"};

// Of the ways out of a state. Rarer ones would bury the drawing.
static const double LEAST_DRAWN = 0.1;

Listing *listing_open(const char *path, GError **error) {
    Listing *listing = g_new0(Listing, 1);
    listing->views = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)explanation_free);
    if (!extraction_read(&listing->extraction, path, error))
        g_clear_pointer(&listing, listing_free);
    return listing;
}

void listing_free(Listing *listing) {
    if (!listing)
        return;
    for (int kind = 0; kind < LISTED_KIND_COUNT; kind++)
        document_unref(listing->documents[kind]);
    extraction_clear(&listing->extraction);
    VEC_FREE(&listing->homes);
    g_strfreev(listing->words);
    g_free(listing->shares);
    graph_free(listing->graph);
    g_free(listing->masks.edges);
    g_hash_table_unref(listing->views);
    g_free(listing);
}

// Those that lead into a state furthest beyond chance, in standard deviations.
static char *name_typical(const Names *words, const index_vec *arrivals, const double *shares) {
    g_autofree double *excess = g_new0(double, words->strings.count + 1);
    VEC_EACH(word, arrivals)
        excess[*word]++;
    for (size_t word = 0; word < words->strings.count; word++) {
        double expected = shares[word] * (double)arrivals->count;
        excess[word] = (excess[word] - expected) / sqrt(expected + 1);
    }
    GString *text = g_string_new(NULL);
    for (int named = 0; named < WORDS_NAMED; named++) {
        size_t best = 0;
        for (size_t word = 1; word < words->strings.count; word++)
            best = excess[word] > excess[best] ? word : best;
        if (excess[best] > 0)
            g_string_append_printf(text, "%s%s", named ? "  " : "", words->strings.items[best]);
        excess[best] = 0;
    }
    return g_string_free(text, false);
}

static double *share_words(const Samples *samples) {
    double *shares = g_new0(double, samples->words.strings.count + 1);
    double total = 0;
    VEC_EACH(sample, &samples->all)
        total += (double)sample->tokens.count;
    VEC_EACH(sample, &samples->all)
        VEC_EACH(token, &sample->tokens)
            shares[*token] += 1 / total;
    return shares;
}

static void survey_states(Listing *listing) {
    const Extraction *extraction = &listing->extraction;
    size_t states = extraction->automaton.states.count;
    g_autofree index_vec *arrivals = g_new0(index_vec, states);
    g_autofree double *word_shares = share_words(&extraction->samples);
    listing->shares = g_new0(float, states);
    listing->words = g_new0(char *, states + 1);
    for (uint32_t number = 0; number < extraction->samples.all.count; number++) {
        const index_vec *tokens = &extraction->samples.all.items[number].tokens;
        for (size_t steps = 0; steps <= extraction->courses[number].transitions.count; steps++) {
            uint32_t state = course_state(extraction, number, steps);
            listing->shares[state] += 1.F / (float)extraction->samples.all.count;
            if (steps > 0 && steps <= tokens->count)
                VEC_PUSH(&arrivals[state], tokens->items[steps - 1]);
        }
    }
    for (size_t state = 0; state < states; state++) {
        listing->words[state] =
            name_typical(&extraction->samples.words, &arrivals[state], word_shares);
        VEC_FREE(&arrivals[state]);
    }
}

struct writing {
    Listing *listing;
    Builder *builder;
    GString *texts[LISTED_KIND_COUNT];
    uint32_t counts[LISTED_KIND_COUNT];
    Names walks;
};

static void add_element(struct writing *writing, enum listed_kind kind, uint32_t home,
                        const char *text) {
    g_autofree char *name = g_strdup_printf("state %u", home + 1);
    uint32_t element =
        builder_element(writing->builder, LAYER_LINE, kind, ++writing->counts[kind], 0);
    builder_set_function(writing->builder, element,
                         builder_function(writing->builder, kind, name, 0, 0));
    g_string_append_printf(writing->texts[kind], "%s\n", text);
    VEC_PUSH(&writing->listing->homes, home);
}

static double chance_of_staying(const Automaton *automaton, uint32_t state) {
    for (uint32_t i = automaton->states.items[state].first; i < automaton->states.items[state].end;
         i++)
        if (automaton->transitions.items[i].to == state)
            return automaton->transitions.items[i].probability;
    return 0;
}

static void add_automaton(struct writing *writing, const Automaton *automaton) {
    VEC_EACH(state, &automaton->states) {
        uint32_t number = (uint32_t)(state - automaton->states.items);
        g_autofree char *text =
            state->symbol == NONE ? g_strdup("start")
            : state->symbol >= automaton->clusters
                ? g_strdup_printf("answers class %u", state->symbol - automaton->clusters)
                : g_strdup_printf("class %u at %.2f, stays %.2f", state->prediction,
                                  state->certainty, chance_of_staying(automaton, number));
        add_element(writing, LISTED_STATE, number, text);
    }
    VEC_EACH(transition, &automaton->transitions) {
        g_autofree char *text = g_strdup_printf("%u -> %u, at %.2g", transition->from + 1,
                                                transition->to + 1, transition->probability);
        add_element(writing, LISTED_TRANSITION, transition->to, text);
    }
}

static void add_run(struct writing *writing, uint32_t sample) {
    const Extraction *extraction = &writing->listing->extraction;
    const index_vec *taken = &extraction->courses[sample].transitions;
    g_autofree char *name = g_strdup_printf("sample %u", sample);
    builder_select_run(writing->builder, name);
    builder_cover(writing->builder, LAYER_LINE, 0);
    for (size_t steps = 1; steps <= taken->count; steps++) {
        uint32_t state = course_state(extraction, sample, steps);
        builder_cover(writing->builder, LAYER_LINE, state);
        builder_cover(writing->builder, LAYER_LINE,
                      writing->counts[LISTED_STATE] + taken->items[steps - 1]);
        if (steps < 2)
            continue;
        char walk[64];
        g_snprintf(walk, sizeof walk, "%u -> %u -> %u",
                   course_state(extraction, sample, steps - 2) + 1,
                   course_state(extraction, sample, steps - 1) + 1, state + 1);
        uint32_t number = names_add(&writing->walks, walk);
        if (number == writing->counts[LISTED_WALK])
            add_element(writing, LISTED_WALK, state, walk);
        builder_cover(writing->builder, LAYER_LINE,
                      writing->counts[LISTED_STATE] + writing->counts[LISTED_TRANSITION] + number);
    }
    const struct sample *own = &extraction->samples.all.items[sample];
    struct run *run = builder_selected_run(writing->builder);
    run->verdict = extraction_fails(extraction, sample) ? VERDICT_FAILED : VERDICT_PASSED;
    if (run->verdict == VERDICT_FAILED)
        run->output = sample_text(&extraction->samples, own);
}

static void draw_up_graph(Listing *listing, const Spectrum *spectrum) {
    const Automaton *automaton = &listing->extraction.automaton;
    Graph *graph = listing->graph = graph_new(spectrum);
    for (uint32_t state = 0; state < automaton->states.count; state++)
        graph_add_node(graph, (struct node){state, .has_syntax = true});
    VEC_EACH(transition, &automaton->transitions) {
        char label[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(label, sizeof label, "%.2f", transition->probability);
        if (transition->probability >=
            LEAST_DRAWN * (1 - chance_of_staying(automaton, transition->from)))
            graph_add_edge(graph, (struct edge){transition->from, transition->to, EDGE_DATA, NONE,
                                                g_intern_string(label)});
    }
    graph_finish(graph);
    memcpy(graph->node_of, listing->homes.items, listing->homes.count * sizeof *graph->node_of);
    float *weights = g_new(float, graph->edges.count + 1);
    for (size_t i = 0; i < graph->edges.count; i++)
        weights[i] = (float)g_ascii_strtod(graph->edges.items[i].label, NULL);
    listing->masks = (Masks){weights, weights, .nodes = listing->shares};
}

Spectrum *listing_spectrum(Listing *listing) {
    g_autoptr(Builder) builder = builder_new();
    struct writing writing = {.listing = listing, .builder = builder};
    for (int kind = 0; kind < LISTED_KIND_COUNT; kind++) {
        builder_file(builder, FILE_NAMES[kind]);
        writing.texts[kind] = g_string_new(NULL);
    }
    add_automaton(&writing, &listing->extraction.automaton);
    VEC_EACH(sample, &listing->extraction.judged)
        add_run(&writing, *sample);
    for (int kind = 0; kind < LISTED_KIND_COUNT; kind++) {
        listing->documents[kind] = document_new(writing.texts[kind]->str, writing.texts[kind]->len);
        g_string_free(writing.texts[kind], true);
    }
    names_clear(&writing.walks);
    Spectrum *spectrum = builder_finish(builder);
    survey_states(listing);
    draw_up_graph(listing, spectrum);
    return spectrum;
}

// The most visited state next to those on show, or NONE.
static uint32_t next_state(const Listing *listing, const Explanation *view) {
    uint32_t best = NONE;
    VEC_EACH(state, &view->nodes) {
        uint32_t other = explanation_best_neighbour(view, *state, &view->nodes);
        if (other != NONE && (best == NONE || listing->shares[other] > listing->shares[best]))
            best = other;
    }
    return best;
}

const Explanation *listing_surroundings(Listing *listing, uint32_t element) {
    void *key = GUINT_TO_POINTER(element == NONE ? NONE : listing->homes.items[element]);
    Explanation *view = g_hash_table_lookup(listing->views, key);
    if (view)
        return view;
    view =
        g_memdup2(&(Explanation){listing->graph, &listing->masks, .line = element}, sizeof *view);
    for (uint32_t state = element == NONE
                              ? diagnose(&listing->extraction, &listing->extraction.judged).state
                              : listing->homes.items[element];
         state != NONE && view->nodes.count < LARGEST_SUBGRAPH; state = next_state(listing, view))
        VEC_PUSH(&view->nodes, state);
    g_hash_table_insert(listing->views, key, view);
    return view;
}
