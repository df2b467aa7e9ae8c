#include "syntax/language.h"

#include "base/files.h"
#include "base/text.h"

const TSLanguage *tree_sitter_c(void);
const TSLanguage *tree_sitter_cpp(void);
const TSLanguage *tree_sitter_go(void);
const TSLanguage *tree_sitter_java(void);
const TSLanguage *tree_sitter_javascript(void);
const TSLanguage *tree_sitter_python(void);
const TSLanguage *tree_sitter_rust(void);

#define C_TYPES "primitive_type type_identifier sized_type_specifier"
#define C_STRINGS "string_literal char_literal system_lib_string"
#define C_CONSTANTS "number_literal true false null"
#define C_TESTS                                                                                    \
    "^[ \\t]*(?:TEST|TEST_[FP]|TYPED_TEST|TEST_CASE\\w*|SCENARIO|START_TEST|BOOST_AUTO_TEST_CASE)" \
    "[ \\t]*\\(.*\\)\\s*\\{|^(?:static +)?(?:void|int|TEST) +(test\\w*) *\\([^;{]*\\{"
#define C_HARNESS \
    "^(?:int\\s+)?main *\\(|\\bRUN_TEST\\b|\\bcmocka_unit_test|_CONFIG_(?:MAIN|IMPLEMENT)"

// C's grammar lacks some of these, which does no harm.
#define C_FLOW                                                                                   \
    {                                                                                            \
        .choices = "if_statement switch_statement",                                              \
        .loops = "while_statement do_statement for_statement for_range_loop",                    \
        .arms = "case_statement catch_clause", .exits = "goto_statement throw_statement",        \
        .assignments = "assignment_expression update_expression", .declarations = "declaration", \
        .fields = "field_expression", .parts = "subscript_expression pointer_expression",        \
        .calls = "call_expression new_expression",                                               \
    }

static const struct language LANGUAGES[] = {
    {
        .name = "C",
        .extensions = "c",
        .grammar = tree_sitter_c,
        .types = C_TYPES,
        .strings = C_STRINGS,
        .constants = C_CONSTANTS,
        .directives = "preproc_directive",
        .calls = "call_expression",
        .functions = "function_definition",
        .bodies = "compound_statement",
        .flow = C_FLOW,
        .line_comment = "//",
        .test_pattern = C_TESTS,
        .harness_pattern = C_HARNESS,
    },
    {
        .name = "C++",
        .extensions = "cc cpp cxx c++ C h hh hpp hxx inl ipp tcc",
        .grammar = tree_sitter_cpp,
        .types = C_TYPES " auto namespace_identifier",
        .strings = C_STRINGS " raw_string_literal",
        .constants = C_CONSTANTS " this",
        .directives = "preproc_directive",
        .calls = "call_expression",
        .functions = "function_definition",
        .scopes = "class_specifier struct_specifier",
        .bodies = "compound_statement",
        .flow = C_FLOW,
        .line_comment = "//",
        .test_pattern = C_TESTS,
        .harness_pattern = C_HARNESS,
    },
    {
        .name = "Python",
        .extensions = "py pyi pyw",
        .grammar = tree_sitter_python,
        .types = "type",
        .strings = "string",
        .constants = "integer float true false none",
        .directives = "decorator",
        .calls = "call",
        .functions = "function_definition",
        .scopes = "class_definition",
        .bodies = "block",
        .flow =
            {
                .choices = "if_statement elif_clause match_statement",
                .loops = "while_statement for_statement",
                .arms = "else_clause except_clause case_clause",
                .exits = "raise_statement",
                .assignments = "assignment augmented_assignment",
                .declarations = "named_expression as_pattern",
                .fields = "attribute",
                .parts = "subscript",
                .calls = "call",
                .assignment_declares = true,
            },
        .line_comment = "#",
        .test_pattern = "^[ \\t]*(?:async +)?def +(test\\w*)",
        .harness_pattern = "^(?:import|from) +(?:pytest|unittest)\\b|^def pytest_",
    },
    {
        .name = "Java",
        .extensions = "java",
        .grammar = tree_sitter_java,
        .types = "type_identifier integral_type floating_point_type boolean_type void_type",
        .strings = "string_literal character_literal",
        .constants = "decimal_integer_literal hex_integer_literal octal_integer_literal "
                     "binary_integer_literal "
                     "decimal_floating_point_literal hex_floating_point_literal true false "
                     "null_literal this super",
        .directives = "marker_annotation annotation",
        .calls = "method_invocation",
        .functions = "method_declaration constructor_declaration compact_constructor_declaration",
        .scopes = "class_declaration interface_declaration enum_declaration record_declaration",
        .flow =
            {
                .choices = "if_statement switch_expression",
                .loops = "while_statement do_statement for_statement enhanced_for_statement",
                .arms = "switch_block_statement_group switch_rule catch_clause",
                .exits = "throw_statement",
                .assignments = "assignment_expression update_expression",
                .declarations =
                    "local_variable_declaration field_declaration resource catch_formal_parameter",
                .fields = "field_access",
                .parts = "array_access",
                .calls = "method_invocation object_creation_expression",
            },
        .bodies = "block",
        .line_comment = "//",
        .test_pattern = "^[ \\t]*@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\\b|^[ "
                        "\\t]*public +void +(test\\w*) *\\(\\)",
        .harness_pattern = "^import +(?:static +)?(?:org\\.junit|junit|org\\.testng)\\.",
    },
    {
        .name = "Go",
        .extensions = "go",
        .grammar = tree_sitter_go,
        .types = "type_identifier",
        .strings = "interpreted_string_literal raw_string_literal rune_literal",
        .constants = "int_literal float_literal imaginary_literal true false nil iota",
        .calls = "call_expression",
        .functions = "function_declaration method_declaration",
        .flow =
            {
                .choices = "if_statement expression_switch_statement type_switch_statement "
                           "select_statement",
                .loops = "for_statement",
                .arms = "expression_case type_case communication_case default_case",
                .exits = "goto_statement",
                .assignments = "assignment_statement inc_statement dec_statement",
                .declarations =
                    "short_var_declaration var_spec const_spec range_clause parameter_declaration",
                .fields = "selector_expression",
                .parts = "index_expression unary_expression",
                .calls = "call_expression",
            },
        .bodies = "block",
        .test_pattern = "^func +Test\\w*\\(\\w+ +\\*testing\\.T\\)",
    },
    {
        .name = "Rust",
        .extensions = "rs",
        .grammar = tree_sitter_rust,
        .types = "primitive_type type_identifier",
        .strings = "string_literal raw_string_literal char_literal",
        .constants = "integer_literal float_literal boolean_literal self",
        .directives = "attribute_item inner_attribute_item lifetime",
        .calls = "call_expression",
        .functions = "function_item",
        .scopes = "impl_item trait_item",
        .bodies = "block declaration_list",
        .test_pattern = "^[ \\t]*#\\[(?:\\w+::)?test\\]|^[ \\t]*#\\[cfg\\(test\\)\\]\\s*(?:pub "
                        "+)?mod +\\w+ *\\{",
    },
    {
        .name = "JavaScript",
        .extensions = "js mjs cjs jsx",
        .grammar = tree_sitter_javascript,
        .strings = "string template_string regex",
        .constants = "number true false null undefined this super",
        .directives = "decorator",
        .calls = "call_expression",
        .functions = "function_declaration generator_function_declaration method_definition "
                     "function_expression arrow_function",
        .scopes = "class_declaration",
        .bodies = "statement_block",
        .test_pattern = "^[ \\t]*(?:describe|it|test)\\(['\"`].*\\{$",
    },
};

const struct language *language_of(const char *path) {
    const char *dot = strrchr(path_base(path), '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(LANGUAGES); i++)
        if (text_is_one_of(dot + 1, LANGUAGES[i].extensions))
            return &LANGUAGES[i];
    return NULL;
}
