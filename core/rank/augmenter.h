// The table of ways to balance failing runs against passing ones.
#pragma once

#include "rank/evidence.h"

struct augmenter {
    const char *name;
    const char *summary;
    // Needs more passing runs than failing ones. NULL when cancelled.
    Evidence *(*balance)(const Evidence *real, struct progress *progress, GError **error);
};

// Ends with a row that has no name. The first does nothing, and the second is the GAN.
extern const struct augmenter AUGMENTERS[];
#define NO_AUGMENTER (&AUGMENTERS[0])
#define GAN_AUGMENTER (&AUGMENTERS[1])

const struct augmenter *augmenter_named(const char *name, GError **error);

// A sentence that says why there is nothing to balance, or NULL if there is something.
const char *augmenter_obstacle(const Evidence *real);

// A new reference. NULL when cancelled.
Evidence *augment(const struct augmenter *augmenter, Evidence *real, struct progress *progress,
                  GError **error);

// "Added 112 failing rows."
char *augmentation_describe(const Evidence *real, const Evidence *augmented);
