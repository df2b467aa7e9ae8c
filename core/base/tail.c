#include "base/tail.h"

char *tail_line(Tail *tail) {
    if (!tail->file && !(tail->file = fopen(tail->path, "re")))
        return NULL;
    clearerr(tail->file);
    ssize_t length = getline(&tail->line, &tail->room, tail->file);
    if (length <= 0)
        return NULL;
    if (tail->line[length - 1] != '\n') {
        fseeko(tail->file, -length, SEEK_CUR);
        return NULL;
    }
    tail->line[length - 1] = '\0';
    return tail->line;
}

void tail_clear(Tail *tail) {
    if (tail->file)
        fclose(tail->file);
    free(tail->line);
    g_free(tail->path);
    *tail = (Tail){0};
}
