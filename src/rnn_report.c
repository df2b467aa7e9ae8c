#include "src/json.h"
#include "src/rnn.h"
#include "src/table.h"

static void add_diagnosis(struct json *json, const struct diagnosis *diagnosis) {
    json_number(json, "network_accuracy", diagnosis->network_accuracy);
    json_number(json, "accuracy", diagnosis->accuracy);
    json_number(json, "fidelity", diagnosis->fidelity);
    json_number(json, "unspecified", diagnosis->unspecified);
    json_number(json, "suspicious_state", diagnosis->state + 1);
    json_number(json, "concentration", diagnosis->concentration);
}

void rnn_write_diagnosis(const struct rnn_work *work, bool as_json) {
    const Extraction *extraction = &work->extraction;
    const Automaton *automaton = &extraction->automaton;
    struct diagnosis found = diagnose(extraction, &extraction->judged);
    if (!as_json) {
        printf(
            "%u clusters, %zu states and %zu transitions, judged on %zu samples.\n"
            "The network is right on %.1f%%, the automaton on %.1f%%, and they agree on %.1f%%.\n"
            "State %u is the most suspicious, with a concentration of %.2f. `hotline` shows it.\n",
            automaton->clusters, automaton->states.count, automaton->transitions.count,
            extraction->judged.count, 100 * found.network_accuracy, 100 * found.accuracy,
            100 * found.fidelity, found.state + 1, found.concentration);
        return;
    }
    struct json json = {.out = stdout};
    json_open(&json, NULL, '{');
    json_number(&json, "clusters", automaton->clusters);
    json_number(&json, "states", (double)automaton->states.count);
    json_number(&json, "samples", (double)extraction->judged.count);
    add_diagnosis(&json, &found);
    json_open(&json, "transitions", '[');
    VEC_EACH(transition, &automaton->transitions) {
        bool is_class = transition->symbol >= automaton->clusters;
        json_open(&json, NULL, '{');
        json_number(&json, "from", transition->from + 1);
        json_number(&json, "to", transition->to + 1);
        json_number(&json, is_class ? "class" : "cluster",
                    transition->symbol - (is_class ? automaton->clusters : 0));
        json_number(&json, "probability", transition->probability);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_close(&json, '}');
}

void rnn_write_selection(const struct rnn_work *work, bool as_json) {
    if (as_json) {
        struct json json = {.out = stdout};
        json_open(&json, NULL, '{');
        json_open(&json, "samples", '[');
        VEC_EACH(number, &work->selected)
            json_number(&json, NULL, *number);
        json_close(&json, ']');
        json_close(&json, '}');
        return;
    }
    struct table table = {.alignment = "rrrrl"};
    table_add_headings(&table, "sample score predicted label text");
    VEC_EACH(number, &work->selected) {
        const struct sample *sample = &work->extraction.samples.all.items[*number];
        g_autofree char *text = sample_text(&work->extraction.samples, sample);
        table_add(&table, "%u", *number);
        table_add(&table, "%.3f", work->scores[*number]);
        table_add(&table, "%u", sample->predicted);
        table_add(&table, sample->label == NONE ? "?" : "%u", sample->label);
        table_add(&table, "%s", text);
    }
    table_write(&table, stdout);
}

// The mean over the metrics of how far the selected samples fall below the random ones.
static double relative_drop(const struct contrast *contrast) {
    double sum = 0;
    for (size_t i = 0; i < METRIC_COUNT; i++)
        sum += contrast->random.values[i] > 0
                   ? 1 - contrast->selected.values[i] / contrast->random.values[i]
                   : 0;
    return sum / METRIC_COUNT;
}

static void add_contrast(struct json *json, const char *key, const struct contrast *contrast) {
    json_open(json, key, '{');
    for (int side = 0; side < 2; side++) {
        json_open(json, side ? "random" : "selected", '{');
        for (size_t i = 0; i < METRIC_COUNT; i++)
            json_number(json, METRIC_NAMES[i],
                        (side ? &contrast->random : &contrast->selected)->values[i]);
        json_close(json, '}');
    }
    json_number(json, "drop", relative_drop(contrast));
    json_close(json, '}');
}

static void write_experiments_json(const struct experiments *results) {
    struct json json = {.out = stdout};
    json_open(&json, NULL, '{');
    json_open(&json, "selection", '{');
    for (int i = 0; i < THETA_COUNT; i++)
        add_contrast(&json, (char[]){(char)('1' + i), '0', '\0'}, &results->selection[i]);
    json_close(&json, '}');
    if (results->has_retrained)
        add_contrast(&json, "retraining", &results->retraining);
    json_open(&json, "clusterings", '[');
    for (int i = 0; i < CLUSTERING_COUNT; i++) {
        json_open(&json, NULL, '{');
        json_number(&json, "clusters", 2.0 * (i + 1));
        add_diagnosis(&json, &results->diagnoses[i]);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_open(&json, "error_shares", '{');
    json_number(&json, "random", results->error_share);
    for (int i = 0; i < SELECTOR_COUNT; i++)
        json_number(&json, SELECTOR_NAMES[i], results->selected_error_shares[i]);
    json_close(&json, '}');
    json_close(&json, '}');
}

void rnn_write_experiments(const struct rnn_work *work, bool as_json) {
    const struct experiments *results = &work->experiments;
    if (as_json) {
        write_experiments_json(results);
        return;
    }
    puts("The network on selected / random samples, on average over the numbers of clusters:\n");
    struct table table = {.alignment = "lrrrrrrr"};
    table_add_headings(&table, "samples accuracy precision recall F1 MCC AUC drop");
    for (int row = 0; row < THETA_COUNT + results->has_retrained; row++) {
        const struct contrast *contrast =
            row < THETA_COUNT ? &results->selection[row] : &results->retraining;
        table_add(&table, row < THETA_COUNT ? "top %d0%% by visits" : "test set, retrained",
                  row + 1);
        for (size_t i = 0; i < METRIC_COUNT; i++)
            table_add(&table, "%.3f / %.3f", contrast->selected.values[i],
                      contrast->random.values[i]);
        table_add(&table, "%.1f%%", 100 * relative_drop(contrast));
    }
    table_write(&table, stdout);
    puts("\nclusters  fidelity  concentration");
    for (int i = 0; i < CLUSTERING_COUNT; i++)
        printf("%8d  %8.3f  %13.3f\n", 2 * (i + 1), results->diagnoses[i].fidelity,
               results->diagnoses[i].concentration);
    printf(
        "\nErrors in a tenth of the test samples, chosen without their labels:\n  %-10s  %.1f%%\n",
        "random", 100 * results->error_share);
    for (int i = 0; i < SELECTOR_COUNT; i++)
        printf("  %-10s  %.1f%%\n", SELECTOR_NAMES[i], 100 * results->selected_error_shares[i]);
}
