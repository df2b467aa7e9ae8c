// Rankers that learn a run's verdict from its coverage, and score a line by the verdict that they
// predict for a run of that line alone.
#pragma once

#include "rank/ranker.h"

scorer mlp_scores, cnn_scores, bilstm_scores;
