#include "test.h"

#include "readers/flat_json.h"

/* "key=value;" for each member. */
static char *cut(const char *text) {
    FlatMember members[FLAT_JSON_MOST_MEMBERS];
    size_t count = flat_json_cut((Slice){(char *)text, strlen(text)}, members);
    GString *shown = g_string_new(NULL);
    for (const FlatMember *member = members; member < members + count; member++)
        g_string_append_printf(shown, "%.*s=%.*s;", (int)member->key.length, member->key.start,
                               (int)member->value.length, member->value.start ?: "");
    return g_string_free(shown, FALSE);
}

TEST(usual_lines_are_cut) {
    assert_new_string(cut("{\"a\":\" x, y: }\",\"b\":0.010,\"c\":null,\"d\":\"\"}"),
                      "a= x, y: };b=0.010;c=;d=;");
    assert_new_string(cut("{ \"status\": 200.0, \"ok\": true, \"n\": 10 } "), "status=200;ok=;n=10;");
}

TEST(the_rest_is_left_to_a_parser) {
    static const char *const lines[] = {"",
                                        "{}",
                                        "[1]",
                                        "{\"a\":1,}",
                                        "{\"a\":1} x",
                                        "{\"a\":1",
                                        "{\"a\":\"x}",
                                        "{\"a\":01}",
                                        "{\"a\":1.}",
                                        "{\"a\":-1}",
                                        "{\"a\":1e3}",
                                        "{\"a\":nullx}",
                                        "{\"a\":\"x\\\"\"}",
                                        "{\"a\":\"é\"}",
                                        "{\"a\":{\"b\":1}}",
                                        "{\"a\":1 \"b\":2}"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_new_string(cut(lines[i]), "");
    g_autoptr(GString) wide = g_string_new("{\"a\":1");
    for (size_t i = 0; i < FLAT_JSON_MOST_MEMBERS; i++)
        g_string_append(wide, ",\"a\":1");
    assert_new_string(cut(g_string_append(wide, "}")->str), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(usual_lines_are_cut),
        cmocka_unit_test(the_rest_is_left_to_a_parser),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
