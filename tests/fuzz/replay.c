// Runs a fuzzer on each of the files that are named, without libFuzzer.
#include "tests/fuzz/targets.h"

#include <glib.h>

int main(int count, char **paths) {
    for (int i = 1; i < count; i++) {
        g_autofree char *bytes = NULL;
        size_t length = 0;
        if (!g_file_get_contents(paths[i], &bytes, &length, NULL))
            return EXIT_FAILURE;
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, length);
    }
    return EXIT_SUCCESS;
}
