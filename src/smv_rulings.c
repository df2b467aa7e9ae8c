// `smv replay` and `smv predict`: a ruling for each specification of a model.
#include "base/text.h"
#include "smv/output.h"
#include "src/console.h"
#include "src/json.h"
#include "src/smv.h"

#include <math.h>

enum {
    LONGEST_FORMULA = 200
};

struct checking {
    const struct smv_work *work;
    Design *design;
    ruling_vec rulings;
    struct predicting predicting;
};

static void write_trace(struct json *json, const Design *design, const Trace *trace) {
    g_autoptr(GString) value = g_string_new(NULL);
    json_open(json, "counterexample", '{');
    if (trace->loops.count > 0)
        json_number(json, "loop", trace->loops.items[0] + 1);
    json_open(json, "states", '[');
    for (size_t step = 0; step < trace->length; step++) {
        json_open(json, NULL, '{');
        for (size_t i = 0; i < trace->width; i++) {
            design_append_value(design, &design->variables.items[i], trace_row(trace, step)[i],
                                g_string_truncate(value, 0));
            if (trace_row(trace, step)[i] != UNDEFINED)
                json_string(json, design->variables.items[i].name, value->str);
        }
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

// Leaves the object open.
static void write_ruling(struct json *json, const Design *design, size_t number,
                         const struct ruling *ruling, enum truth verdict) {
    const struct spec *spec = &design->specs.items[number];
    json_open(json, NULL, '{');
    json_number(json, "line", spec->line);
    json_string(json, "verdict", truth_name(verdict));
    json_string(json, "replay", outcome_name(ruling->outcome));
    json_string(json, "formula", spec->formula);
    if (spec->instance)
        json_string(json, "instance", design_instance_name(design, spec->instance));
    if (ruling->step)
        json_number(json, "step", ruling->step);
    if (ruling->line)
        json_number(json, "model_line", ruling->line);
    if (ruling->reason)
        json_string(json, "reason", ruling->reason);
}

static void print_line(const char *indent, const char *text) {
    g_autofree char *clean = text_clean(text);
    printf("%s%s\n", indent, clean);
}

static void print_spec(const Design *design, size_t number, const char *verdict) {
    g_autofree char *text = spec_text(design, &design->specs.items[number], false);
    g_autofree char *line = g_strdup_printf(
        "%s:%u: %s: %.*s%s", design_path(design), design->specs.items[number].line, verdict,
        LONGEST_FORMULA, text, strlen(text) > LONGEST_FORMULA ? "..." : "");
    print_line("", line);
}

static void print_outcome(const Design *design, const struct ruling *ruling) {
    g_autofree char *line = ruling->line
                                ? g_strdup_printf(", by %s:%u", design_path(design), ruling->line)
                                : g_strdup("");
    g_autofree char *text =
        ruling->outcome == OUTCOME_REJECTED
            ? g_strdup_printf("Its trace is rejected at step %u%s. %s", ruling->step, line,
                              ruling->reason)
        : ruling->outcome == OUTCOME_UNDECIDED
            ? g_strdup_printf("Its trace is undecided. %s", ruling->reason)
            : g_strdup_printf("Its counterexample of %zu state%s is confirmed.",
                              ruling->trace.length, plural(ruling->trace.length));
    if (ruling->outcome)
        print_line("  ", text);
}

static void end_json(struct json *json, const GPtrArray *warnings) {
    json_close(json, ']');
    json_strings(json, "warnings", warnings);
    json_close(json, '}');
}

static struct json begin_json(void) {
    struct json json = {.out = stdout};
    json_open(&json, NULL, '{');
    json_open(&json, "specs", '[');
    return json;
}

static void *read_outputs(void *context, struct progress *progress, GError **error) {
    struct checking *checking = context;
    progress_begin(progress, "Replaying", 0);
    for (char *const *path = checking->work->paths + 1; *path; path++)
        if (!output_read(*path, checking->design, &checking->rulings, checking->work->warnings,
                         progress, error))
            return NULL;
    return checking;
}

static Design *open_model(const struct smv_work *work, GError **error) {
    Design *design = design_read(work->paths[0], error);
    if (design)
        design_warn(design, work->warnings);
    return design;
}

bool smv_replay(struct smv_work *work, GError **error) {
    g_autoptr(Design) design = open_model(work, error);
    if (!design)
        return false;
    struct checking checking = {work, design, .rulings = rulings_new(design)};
    g_auto(ruling_vec) rulings = checking.rulings;
    if (!console_follow(read_outputs, &checking, error))
        return false;
    struct json json = work->as_json ? begin_json() : (struct json){0};
    for (size_t i = 0; i < rulings.count; i++) {
        if (work->as_json) {
            write_ruling(&json, design, i, &rulings.items[i], rulings.items[i].verdict);
            json_close(&json, '}');
        } else {
            print_spec(design, i,
                       rulings.items[i].verdict ? truth_name(rulings.items[i].verdict)
                                                : "no verdict");
            print_outcome(design, &rulings.items[i]);
        }
    }
    if (work->as_json)
        end_json(&json, work->warnings);
    return true;
}

static void *predict(void *context, struct progress *progress, GError **error) {
    struct checking *checking = context;
    checking->predicting.progress = progress;
    return design_predict(checking->design, &checking->predicting, error);
}

static double confidence_of(const struct forecast *prediction) {
    return prediction->ruling.verdict ? 1 : MAX(prediction->chance, 1 - prediction->chance);
}

static void write_prediction(struct json *json, const Design *design, size_t number,
                             const struct forecast *prediction) {
    const struct ruling *ruling = &prediction->ruling;
    write_ruling(json, design, number, ruling, prediction_verdict(prediction));
    json_number(json, "confidence", prediction_verdict(prediction) ? confidence_of(prediction) : 0);
    json_string(json, "basis",
                ruling->outcome == OUTCOME_CONFIRMED ? "counterexample"
                : ruling->verdict                    ? "all states"
                : prediction_verdict(prediction)     ? "network"
                                                     : NULL);
    if (ruling->outcome == OUTCOME_CONFIRMED)
        write_trace(json, design, &ruling->trace);
    json_close(json, '}');
}

static void print_prediction(const Design *design, size_t number,
                             const struct forecast *prediction) {
    const struct ruling *ruling = &prediction->ruling;
    enum truth verdict = prediction_verdict(prediction);
    g_autofree char *guess = g_strdup_printf("predicted %s, at %.0f%%", truth_name(verdict),
                                             100 * confidence_of(prediction));
    print_spec(design, number, verdict == ruling->verdict ? truth_name(verdict) : guess);
    if (ruling->outcome == OUTCOME_CONFIRMED) {
        print_outcome(design, ruling);
        g_autoptr(GString) text = g_string_new(NULL);
        trace_append_text(&ruling->trace, design, (unsigned)number + 1, text);
        for (char *rest = text->str, *line; (line = strsep(&rest, "\n")) && *line;)
            print_line("", line);
    } else if (ruling->verdict) {
        printf("  Checked on every reachable state, of which there %s %zu.%s\n",
               prediction->states == 1 ? "is" : "are", prediction->states,
               verdict == TRUTH_FALSE ? " No one path shows the violation." : "");
    } else {
        print_outcome(design, ruling);
        puts(verdict ? "  The network's guess, and no proof: no counterexample was confirmed."
                     : "  No counterexample was found in time. Raise --budget, or `hotline smv "
                       "train` a network to guess.");
    }
}

bool smv_predict(struct smv_work *work, GError **error) {
    g_auto(Predictor) predictor = {0};
    struct checking checking = {work, .predicting.predictor = &predictor};
    g_autoptr(Design) design = checking.design =
        smv_read_predicting(work, &checking.predicting, error) ? open_model(work, error) : NULL;
    struct forecast *predictions = design ? console_follow(predict, &checking, error) : NULL;
    if (!predictions)
        return false;
    struct json json = work->as_json ? begin_json() : (struct json){0};
    for (size_t i = 0; i < design->specs.count; i++)
        if (work->as_json)
            write_prediction(&json, design, i, &predictions[i]);
        else
            print_prediction(design, i, &predictions[i]);
    if (work->as_json)
        end_json(&json, work->warnings);
    predictions_free(predictions, design->specs.count);
    return true;
}
