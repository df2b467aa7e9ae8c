#include "base/files.h"
#include "base/stream.h"
#include "base/text.h"
#include "repo/line_map.h"
#include "syntax/highlight.h"
#include "syntax/outline.h"
#include "tests/unit/support.h"

static void cleaned_text_is_valid_and_has_no_controls(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int trial = 0; trial < 2000; trial++) {
        char bytes[12] = {0};
        for (size_t i = 0; i + 1 < sizeof bytes; i++)
            bytes[i] = (char)(1 + pick(random, 255));
        g_autofree char *clean = text_clean(bytes);
        assert_true(g_utf8_validate(clean, -1, NULL));
        for (const char *at = clean; *at; at = g_utf8_next_char(at))
            assert_false(g_unichar_iscntrl(g_utf8_get_char(at)));
    }
    // NOLINTNEXTLINE(misc-misleading-bidirectional)
    g_autofree char *reordering = text_clean("é\xe2\x80\xae");
    assert_string_equal(reordering, "é\xef\xbf\xbd");
}

static void parts_of_a_file_hold_each_line_once(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int line = 0; line < 60; line++)
        g_string_append_printf(text, "%*d\n", (int)pick(random, line % 20 ? 9 : 9000), line);
    g_autofree char *path = temporary_file(text->str, text->len);
    g_autoptr(Stream) whole = stream_open(path, NULL, NULL);
    for (size_t parts = 1; parts < 40; parts++) {
        g_autoptr(GString) joined = g_string_new(NULL);
        for (size_t part = 0; part < parts; part++) {
            g_autoptr(Stream) stream = stream_open_part(whole, part, parts, NULL);
            for (const char *line; (line = stream_line(stream, NULL));)
                g_string_append_printf(joined, "%s\n", line);
        }
        assert_string_equal(joined->str, text->str);
    }
    files_remove(path);
}

static Document *document_of(const char *text) {
    return document_new(text, strlen(text));
}

static void a_followed_line_keeps_its_text(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int trial = 0; trial < 100; trial++) {
        g_autoptr(GString) before = g_string_new(NULL);
        g_autoptr(GString) after = g_string_new(NULL);
        bool kept[31] = {0};
        for (int line = 1; line <= 30; line++) {
            g_string_append_printf(before, "old %d\n", line);
            while (pick(random, 5) == 0)
                g_string_append(after, "new\r\n");
            kept[line] = pick(random, 4) > 0;
            if (kept[line])
                g_string_append_printf(after, "old %d\r\n", line);
        }
        g_autoptr(Document) old = document_of(before->str);
        g_autoptr(Document) new = document_of(after->str);
        line_map map = line_map_new(old, new);
        for (uint32_t line = 1; line <= 30; line++) {
            bool changed = false;
            uint32_t moved = line_map_follow(&map, VERSION_OLD, line, &changed);
            assert_int_equal(changed, !kept[line]);
            if (changed)
                continue;
            g_autofree char *was = document_trimmed_line(old, line);
            g_autofree char *is = document_trimmed_line(new, moved);
            assert_string_equal(was, is);
            assert_int_equal(line_map_follow(&map, VERSION_NEW, moved, &changed), line);
        }
        VEC_FREE(&map);
    }
}

static void each_language_is_highlighted_and_outlined(void **state) {
    static const struct {
        const char *path, *code, *function;
    } samples[] = {
        {"a.c", "/* note */ int *go(void) { return call(\"text\", 42); }", "go"},
        {"a.cpp", "/* note */ struct Box { int &go() { return call(\"text\", 42); } };", "Box.go"},
        {"a.py", "# note\nclass Box:\n  def go(self):\n    return self.call(\"text\", 42)",
         "Box.go"},
        {"A.java", "/* note */ class Box { int go() { return x.call(\"text\", 42); } }", "Box.go"},
        {"a.go", "package a // note\nfunc go2() int { return x.call(\"text\", 42) }", "go2"},
        {"a.rs", "// note\nimpl Box { fn go() -> u8 { return x::call(\"text\", 42); } }", "Box.go"},
        {"a.js", "// note\nconst go = () => { return x.call(\"text\", 42); };", "go"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(Document) document = document_of(samples[i].code);
        g_autoptr(Tree) tree = tree_parse(language_of(samples[i].path), document);
        g_autofree uint8_t *tokens = tree_highlight(tree);
        const char *text = document->text;
        assert_int_equal(tokens[strstr(text, "note") - text], TOKEN_COMMENT);
        assert_int_equal(tokens[strstr(text, "return") - text], TOKEN_KEYWORD);
        assert_int_equal(tokens[strstr(text, "call") - text], TOKEN_FUNCTION);
        assert_int_equal(tokens[strstr(text, "text") - text], TOKEN_STRING);
        assert_int_equal(tokens[strstr(text, "42") - text], TOKEN_CONSTANT);
        g_auto(definition_vec) functions = outline_functions(tree);
        assert_int_equal(functions.count, 1);
        assert_string_equal(functions.items[0].name, samples[i].function);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cleaned_text_is_valid_and_has_no_controls),
        cmocka_unit_test(parts_of_a_file_hold_each_line_once),
        cmocka_unit_test(a_followed_line_keeps_its_text),
        cmocka_unit_test(each_language_is_highlighted_and_outlined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
