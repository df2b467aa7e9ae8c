#include "tally.h"

#include <string.h>

static const struct unit UNITS[] = {
    {"mm", LENGTH, 1},       {"cm", LENGTH, 10},      {"m", LENGTH, 1000}, {"km", LENGTH, 1000000},
    {"mi", LENGTH, 1609344}, {"mg", MASS, 1},         {"g", MASS, 1000},   {"kg", MASS, 1000000},
    {"lb", MASS, 453592},    {"ms", TIME, 1},         {"s", TIME, 1000},   {"min", TIME, 60000},
    {"h", TIME, 3600000},    {"day", TIME, 86400000},
};

static const struct unit *find_exactly(const char *name, size_t length) {
    for (size_t i = 0; i < sizeof UNITS / sizeof *UNITS; i++)
        if (strlen(UNITS[i].name) == length && memcmp(UNITS[i].name, name, length) == 0)
            return &UNITS[i];
    return NULL;
}

const struct unit *unit_find(const char *name, size_t length) {
    const struct unit *unit = find_exactly(name, length);
    if (!unit && length > 2 && name[length - 1] == 's')
        unit = find_exactly(name, length - 1);
    return unit;
}

bool amount_convert(struct amount *amount, const struct unit *unit) {
    if (amount->unit == unit)
        return true;
    if (!amount->unit || !unit || amount->unit->dimension != unit->dimension)
        return false;
    amount->value = divide_rounded(amount->value * amount->unit->size, unit->size);
    amount->unit = unit;
    return true;
}
