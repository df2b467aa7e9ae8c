// Has the network write a counterexample: each round, it fixes the earliest of the masked states.
#include "smv/predictor.h"

#include "smv/simulation.h"

#include <math.h>

enum {
    LONGEST_TRACE = 24,
    MOST_CHOICES = 64, // values of a variable, or legal steps, that are weighed
};

struct decoder {
    Predictor *predictor;
    Search *search;
    Prompt prompt;
    float temperature;
    const Tensor *logits; // a row for the marker, and one for each variable that fits
    size_t variables;
};

static void ask_for_next(struct decoder *decoder, Trace *trace) {
    const Bert *bert = decoder->predictor->networks[BERT_FILLER];
    Tape *tape = decoder->predictor->tape;
    trace_append(trace, NULL);
    g_autofree char *text = trace_text(trace, decoder->search->design);
    g_auto(sequence_vec) sequences = {0};
    g_auto(index_vec) targets = {0};
    prompt_for_trace(&decoder->prompt, text, --trace->length, &sequences, &targets);
    for (decoder->variables = 0; decoder->variables + 1 < targets.count &&
                                 targets.items[decoder->variables + 1] != SPECIAL_END;)
        decoder->variables++;
    tape_reset(tape, TAPE_PREDICT);
    decoder->logits = bert_answer(tape, bert, bert_encode(tape, bert, sequences.items, 1));
}

// Taking the highest after Gumbel noise is drawing from the softmax.
static float noise(const struct decoder *decoder) {
    return -decoder->temperature * logf(-logf(random_share(&decoder->search->random)));
}

static float score_value(struct decoder *decoder, size_t variable, scalar value) {
    if (variable >= decoder->variables)
        return 0;
    g_autoptr(GString) text = g_string_new(NULL);
    design_append_value(decoder->search->design,
                        &decoder->search->design->variables.items[variable], value, text);
    return tensor_row(decoder->logits, variable + 1)[prompt_value(&decoder->prompt, text->str)];
}

// False once the network ends the trace.
static bool write_freely(struct decoder *decoder, Trace *trace) {
    const float *markers = decoder->logits->values;
    float loop = markers[SPECIAL_LOOP] + noise(decoder);
    float state = markers[SPECIAL_STATE] + noise(decoder);
    if (trace->length > 0 && markers[SPECIAL_END] + noise(decoder) > MAX(loop, state))
        return false;
    if (loop > state)
        VEC_PUSH(&trace->loops, (uint32_t)trace->length);
    scalar *row = trace_append(trace, NULL);
    for (size_t i = 0; i < decoder->variables; i++) {
        const struct variable *variable = &decoder->search->design->variables.items[i];
        float highest = -INFINITY;
        for (scalar at = 0; at < MIN(spans_size(&variable->domain), MOST_CHOICES) &&
                            (trace->length > 1 || !variable->is_input);
             at++) {
            float score =
                score_value(decoder, i, spans_member(&variable->domain, at)) + noise(decoder);
            row[i] = score > highest ? spans_member(&variable->domain, at) : row[i];
            highest = MAX(highest, score);
        }
    }
    return true;
}

// False at a dead end.
static bool write_legally(struct decoder *decoder, Trace *trace, Budget *budget) {
    Search *search = decoder->search;
    g_autofree scalar *best = NULL;
    float highest = -INFINITY;
    for (int tried = 0; tried < MOST_CHOICES; tried++) {
        stepper_begin(search->stepper, trace_last(trace), NULL, &search->random);
        const scalar *row = stepper_next(search->stepper, budget);
        float score = noise(decoder);
        for (size_t i = 0; row && i < trace->width; i++)
            score += score_value(decoder, i, row[i]);
        if (row && score > highest) {
            g_free(best);
            best = g_memdup2(row, (trace->width + 1) * sizeof *row);
            highest = score;
        }
    }
    if (best) {
        trace_append(trace, best);
        trace_observe(trace, search->stepper, trace->length - MIN(trace->length, 2));
    }
    return best != NULL;
}

struct ruling predictor_refute(Predictor *predictor, Search *search, const struct spec *spec,
                               bool is_held, Budget *budget) {
    g_autofree char *design = design_text(search->design);
    g_autofree char *formula = spec_text(search->design, spec, false);
    struct decoder decoder = {
        predictor, search,
        .prompt =
            prompt_new(&predictor->vocabulary, predictor->networks[BERT_FILLER], design, formula)};
    struct ruling ruling = {.trace = trace_new(search->design)};
    // The first try takes the likeliest at each turn, and later ones draw.
    for (; ruling.outcome != OUTCOME_CONFIRMED && !goal_needs_all(&spec->violation) &&
           budget_spend(budget, WORK_IN_A_SECOND / 1000);
         decoder.temperature = 1) {
        ruling_clear(&ruling);
        for (bool goes_on = true; goes_on && ruling.trace.length < LONGEST_TRACE &&
                                  budget_spend(budget, WORK_IN_A_SECOND / 1000);) {
            ask_for_next(&decoder, &ruling.trace);
            goes_on = is_held ? write_legally(&decoder, &ruling.trace, budget) &&
                                    !trace_violates(&ruling.trace, search->design, &spec->violation,
                                                    budget)
                              : write_freely(&decoder, &ruling.trace);
        }
        replay(&ruling, spec, search->stepper, budget->progress);
    }
    ruling.verdict = ruling.outcome == OUTCOME_CONFIRMED ? TRUTH_FALSE : TRUTH_UNKNOWN;
    prompt_clear(&decoder.prompt);
    return ruling;
}
