// Values as NuSMV writes them.
#include "smv/design.h"

#include "base/text.h"

scalar word_read(const char *text, struct type *type) {
    static const char bases[] = "b\2o\10d\12h\20";
    if (*text++ != '0')
        return UNDEFINED;
    *type = (struct type){*text == 's' ? SORT_SIGNED : SORT_UNSIGNED, 0};
    text += *text == 's' || *text == 'u';
    const char *letter = g_ascii_isalpha(*text) ? strchr(bases, g_ascii_tolower(*text++)) : NULL;
    uint32_t width = 0;
    bool has_width = text_read_uint(&text, &width);
    if (!letter || *text++ != '_' || !*text)
        return UNDEFINED;
    int base = (unsigned char)letter[1];
    scalar value = 0;
    for (; *text; text++) {
        if (*text == '_')
            continue;
        int digit = g_ascii_xdigit_value(*text);
        if (digit < 0 || digit >= base || value >> SMV_MAX_WIDTH)
            return UNDEFINED;
        value = value * base + digit;
        width += has_width || base == 10 ? 0 : g_bit_storage((unsigned)base - 1);
    }
    if (width < 1 || width > SMV_MAX_WIDTH || value >> width)
        return UNDEFINED;
    type->width = (uint8_t)width;
    return scalar_wrap(value, *type);
}

void design_append_value(const Design *design, const struct variable *variable, scalar value,
                         GString *text) {
    if (value == UNDEFINED || variable->type.sort == SORT_BOOLEAN) {
        g_string_append(text, value == UNDEFINED ? "-" : value ? "TRUE" : "FALSE");
    } else if (value >= FIRST_SYMBOL) {
        g_string_append(text, design->symbols.strings.items[value - FIRST_SYMBOL]);
    } else {
        g_string_append(text, value < 0 ? "-" : "");
        if (variable->type.width > 0)
            g_string_append_printf(text, "0%cd%u_", variable->type.sort == SORT_SIGNED ? 's' : 'u',
                                   variable->type.width);
        g_string_append_printf(text, "%" G_GUINT64_FORMAT, (uint64_t)(value < 0 ? -value : value));
    }
}

scalar design_read_value(const Design *design, const struct variable *variable, const char *text) {
    if (variable->type.sort == SORT_BOOLEAN)
        return g_ascii_strcasecmp(text, "TRUE") == 0    ? true
               : g_ascii_strcasecmp(text, "FALSE") == 0 ? false
                                                        : UNDEFINED;
    if (variable->type.width > 0) {
        struct type type = {0};
        scalar value = word_read(text + (*text == '-'), &type);
        return value == UNDEFINED || type.width != variable->type.width
                   ? UNDEFINED
                   : scalar_wrap(*text == '-' ? -value : value, type);
    }
    int64_t number = 0;
    uint32_t symbol = names_find(&design->symbols, text);
    return symbol != NONE ? FIRST_SYMBOL + symbol
           : g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &number, NULL) ? number
                                                                                     : UNDEFINED;
}
