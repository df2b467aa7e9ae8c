#pragma once

#include "rank/made_rows.h"

// Trains a GAN on the parents, and has it make the rows. False when cancelled.
bool gan_train(MadeRows *made, struct progress *progress, GError **error);
