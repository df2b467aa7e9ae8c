#include "collect/stack.h"

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "base/words.h"

#include <inttypes.h>

static void read_place(struct frame *frame, const char *function, char *place) {
    char *remark = strstr(place, " (discriminator");
    if (remark)
        *remark = '\0';
    char *colon = strrchr(place, ':');
    const char *digits = colon ? colon + 1 : "";
    if (*function != '?')
        frame->function = g_strdup(function);
    if (colon && place[0] == '/' && text_read_uint(&digits, &frame->line)) {
        *colon = '\0';
        frame->path = g_canonicalize_filename(place, "/");
    }
}

static void resolve_module(frame_vec *stack, const char *module) {
    g_auto(GStrv) arguments =
        g_strdupv((char **)WORDS("addr2line", "--functions", "--exe", module));
    VEC_EACH(frame, stack)
        if (strcmp(frame->module, module) == 0)
            words_add(&arguments, "%" PRIx64, frame->address);
    g_autofree char *output =
        process_output(&(struct process){.arguments = arguments, .hides_errors = true}, NULL);
    g_auto(GStrv) lines = g_strsplit(output ? output : "", "\n", -1);
    char **line = lines;
    VEC_EACH(frame, stack)
        if (strcmp(frame->module, module) == 0 && line[0] && line[1]) {
            read_place(frame, line[0], line[1]);
            line += 2;
        }
}

void stack_resolve(frame_vec *stack) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    VEC_EACH(frame, stack) {
        // The system's libraries are not measured, and loading their symbols is slow.
        bool is_system =
            g_str_has_prefix(frame->module, "/lib") || g_str_has_prefix(frame->module, "/usr/lib");
        if (!is_system && g_hash_table_add(seen, frame->module))
            resolve_module(stack, frame->module);
    }
}

void stack_describe(const frame_vec *stack, GString *text) {
    VEC_EACH(frame, stack) {
        g_autofree char *function = text_demangle(frame->function ? frame->function : "?");
        if (frame->path)
            g_string_append_printf(text, "  in %s at %s:%u", function, frame->path, frame->line);
        else
            g_string_append_printf(text, "  in %s of %s", function, path_base(frame->module));
        if (frame->count > 1)
            g_string_append_printf(text, " (%" PRId64 " times)", frame->count);
        g_string_append_c(text, '\n');
    }
}

void stack_clear(frame_vec *stack) {
    VEC_EACH(frame, stack) {
        g_free(frame->module);
        g_free(frame->function);
        g_free(frame->path);
    }
    VEC_FREE(stack);
}
