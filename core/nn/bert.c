#include "nn/bert.h"

#include <string.h>

static Tensor *embed(Tape *tape, const Bert *bert, const struct sequence *sequences, size_t count,
                     size_t total) {
    const Tensor *tables[] = {bert->words, bert->positions, bert->segments};
    Tensor *sum = NULL;
    for (size_t table = 0; table < G_N_ELEMENTS(tables); table++) {
        uint32_t *rows = tape_alloc(tape, total * sizeof *rows);
        uint32_t *row = rows;
        for (const struct sequence *sequence = sequences; sequence < sequences + count; sequence++)
            for (uint32_t at = 0; at < sequence->tokens.count; at++)
                *row++ = table == 0   ? sequence->tokens.items[at]
                         : table == 1 ? at
                                      : at >= sequence->second_segment;
        Tensor *part = nn_gather(tape, tables[table], rows, total);
        sum = sum ? nn_add(tape, sum, part) : part;
    }
    return layer_norm_apply(tape, &bert->norm, sum);
}

static Tensor *apply_layer(Tape *tape, const Bert *bert, const struct bert_layer *layer,
                           const Tensor *asking, const Tensor *all,
                           const struct sequence_rows *rows, size_t count) {
    Tensor *parts[] = {dense_apply(tape, &layer->query, asking),
                       dense_apply(tape, &layer->key, all), dense_apply(tape, &layer->value, all)};
    Tensor *mixed =
        dense_apply(tape, &layer->mix, nn_attention(tape, parts, bert->shape.heads, rows, count));
    Tensor *x = layer_norm_apply(tape, &layer->after_attention, nn_add(tape, mixed, asking));
    Tensor *wide = nn_activate(tape, dense_apply(tape, &layer->widen, x), GELU);
    return layer_norm_apply(tape, &layer->after_all,
                            nn_add(tape, dense_apply(tape, &layer->narrow, wide), x));
}

// The last layer works only on the positions that are asked for.
Tensor *bert_encode(Tape *tape, const Bert *bert, const struct sequence *sequences, size_t count) {
    struct sequence_rows *whole = tape_alloc(tape, count * sizeof *whole);
    struct sequence_rows *narrow = tape_alloc(tape, count * sizeof *narrow);
    size_t total = 0;
    size_t asked = 0;
    for (size_t i = 0; i < count;
         total += sequences[i].tokens.count, asked += sequences[i++].asked.count) {
        whole[i] = (struct sequence_rows){total, sequences[i].tokens.count, total,
                                          sequences[i].tokens.count};
        narrow[i] = (struct sequence_rows){asked, sequences[i].asked.count, total,
                                           sequences[i].tokens.count};
    }
    uint32_t *rows = tape_alloc(tape, asked * sizeof *rows);
    for (size_t i = 0; i < count; i++)
        for (size_t at = 0; at < narrow[i].queries; at++)
            rows[narrow[i].first_query + at] =
                (uint32_t)narrow[i].first_key + sequences[i].asked.items[at];
    Tensor *x = embed(tape, bert, sequences, count, total);
    for (uint32_t i = 0; i + 1 < bert->shape.layers; i++)
        x = apply_layer(tape, bert, &bert->layers[i], x, x, whole, count);
    return apply_layer(tape, bert, &bert->layers[bert->shape.layers - 1],
                       nn_gather(tape, x, rows, asked), x, narrow, count);
}

Tensor *bert_answer(Tape *tape, const Bert *bert, const Tensor *encoded) {
    Tensor *x = nn_activate(tape, dense_apply(tape, &bert->transform, encoded),
                            bert->head == BERT_FILLER ? GELU : TANH);
    return dense_apply(tape, &bert->answer,
                       bert->head == BERT_FILLER ? layer_norm_apply(tape, &bert->head_norm, x) : x);
}
