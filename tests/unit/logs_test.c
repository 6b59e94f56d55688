/* JSON lines and access logs. tests/cases/data-logs has their options, and the text formats. */
#include "test.h"

#include "reading.h"

#include "readers/json_line.h"
#include "readers/reader.h"

/* "path=text;" for each member, or "refused". */
static char *cut(const char *text) {
    g_auto(JsonLine) line = json_line_new();
    if (!json_line_cut(&line, (Slice){(char *)text, strlen(text)}))
        return g_strdup("refused");
    GString *shown = g_string_new(NULL);
    for (size_t i = 0; i < line.members->len; i++) {
        const JsonMember *member = &g_array_index(line.members, JsonMember, i);
        Slice says = json_line_text(&line, member);
        g_string_append_printf(shown, "%s=%.*s;", member->key->path, (int)says.length, says.start);
    }
    return g_strdelimit(g_string_free(shown, FALSE), "\n", '.');
}

static const char *text_at(const Value *table, const char *column, size_t row) {
    assert_non_null(table_find(table->table, column, NULL));
    return column_text(table_find(table->table, column, NULL), row);
}

TEST(lines_are_cut_into_members) {
    assert_new_string(cut("{\"a\":\" x, y: }\",\"b\":-0.5E+2,\"c\":null,\"d\":\"\"}"),
                      "a= x, y: };b=-0.5E+2;c=null;d=;");
    assert_new_string(cut(" { \"a\" : { \"b\": true, \"c\": {} }, \"b\": [ {\"x\": \"]\"}, [] ] } "),
                      "a.b=true;b=[ {\"x\": \"]\"}, [] ];");
    assert_new_string(cut("{\"\\u00e9\":\"\\\"\\ud83d\\ude00\\\\\",\"ü\":\"\\x22\"}"), "é=\"😀\\;ü=\\x22;");
    assert_new_string(cut("{\"a\":NaN,\"b\":-Infinity}"), "a=NaN;b=-Infinity;");
    assert_new_string(cut("{}"), "");
}

TEST(damaged_lines_are_refused) {
    static const char *const lines[] = {"",
                                        "[1]",
                                        "{\"a\":1,}",
                                        "{\"a\":1} x",
                                        "{\"a\":1",
                                        "{\"a\":\"x\\\"}",
                                        "{\"a\":1.}",
                                        "{\"a\":-}",
                                        "{\"a\":nullx}",
                                        "{\"a\":[1,]}",
                                        "{\"a\":1 \"b\":2}",
                                        "{\"a\":\"x{\"a\":1}",
                                        "{\"a\":[",
                                        "{\"a\":}",
                                        "{\"a\":1e}",
                                        "{\"a\":{\"b\"}}"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_new_string(cut(lines[i]), "refused");
    g_autofree char *brackets = g_strnfill(1000000, '[');
    g_autofree char *deep = g_strconcat("{\"a\":", brackets, NULL);
    assert_new_string(cut(deep), "refused");
}

TEST(a_servers_own_messages_are_no_requests) {
    g_autoptr(Value) caddy =
        read_text("{\"ts\":1772366400.1,\"msg\":\"serving\"}\n"
                  "{\"ts\":1772366401.5,\"request\":{\"remote_ip\":\"::1\",\"uri\":\"/caf\\u00e9?a=1\","
                  "\"headers\":{\"Accept\":[\"*/*\"]}},\"duration\":2.5e-5,\"status\":200.0}\n",
                  "columns.duration=s");
    assert_int_equal(table_rows(caddy->table), 1);
    assert_string_equal(text_at(caddy, "path", 0), "/café");
    assert_near(number_at(caddy, "duration", 0), 25e-6, 1e-15);
    assert_null(table_find(caddy->table, "client", NULL));
}

TEST(traefiks_keys_are_known) {
    g_autoptr(Value) log = read_text(
        "{\"ClientHost\":\"::1\",\"DownstreamStatus\":502,\"Duration\":3000000,\"RequestPath\":"
        "\"/a?b\\u0026c\",\"StartUTC\":\"2026-03-01T12:00:00.25Z\",\"time\":\"2026-03-01T12:00:01Z\"}\n",
        "columns.duration=ns");
    assert_near(number_at(log, "time", 0), 1772366400.25, 0);
    assert_near(number_at(log, "status", 0), 502, 0);
    assert_near(number_at(log, "duration", 0), 0.003, 1e-15);
    assert_string_equal(text_at(log, "path", 0), "/a");
}

TEST(a_log_that_counts_its_time_is_private_too) {
    g_autoptr(Value) log = read_text("> app@1 start\n"
                                     "{\"time\":1772366400000,\"sourceIPAddress\":\"::1\",\"userEmail\":\"a@"
                                     "b\",\"msg\":\"why? GET /a?b=c ok\"}\n"
                                     "{\"time\":1772366400001,\"msg\":\"first\",\"msg\":\"second\"}\n[1]\n",
                                     NULL);
    assert_int_equal(table_width(log->table), 2);
    assert_string_equal(text_at(log, "msg", 0), "why? GET /a ok");
    assert_string_equal(text_at(log, "msg", 1), "first");
    g_autoptr(Value) results =
        read_text("{\"time\":2,\"query\":\"q1\"}\n{\"time\":3,\"query\":\"q2\"}\n", NULL);
    assert_string_equal(text_at(results, "query", 1), "q2");
}

TEST(an_access_log_has_a_limit_on_its_columns) {
    static const char log[] = "::1 - - [01/Mar/2026:12:00:00 +0000] \"GET / HTTP/1.1\" 200 1\n";
    g_autoptr(Value) options = value_record();
    Value *columns = value_record();
    value_set(options, "columns", columns);
    for (int count = 1; count <= 47; count++) {
        g_autofree char *name = g_strdup_printf("c%d", count);
        value_set(columns, name, value_text("number"));
        g_autoptr(Input) input = input_from_bytes(log, strlen(log), "f");
        g_autoptr(Value) value = reader_read(NULL, input, options, NULL, NULL);
        assert_int_equal(value != NULL, count <= 46);
    }
}

TEST(no_character_ends_a_line) {
    g_autoptr(Value) lines = read_text("{\"name\":\"Åse ✅\"}\n{\"name\":\"b\"}\n", NULL);
    assert_int_equal(table_rows(lines->table), 2);
}

TEST(a_packed_file_is_called_so) {
    g_autoptr(Input) input = input_from_bytes("\xFD"
                                              "7zXZ\0\0",
                                              7, "f");
    g_autoptr(GError) error = NULL;
    assert_null(reader_recognise(input, &error));
    assert_contains(error->message, "unpack it");
}

TEST(credentials_within_text_are_masked) {
    static const char *const texts[][2] = {
        {"no postgres://app:pw@db.example/shop", "no postgres://…@db.example/shop"},
        {"/login;jsessionid=A1.b/next", "/login;jsessionid=…/next"},
        {"/leave/jo.b+x%40mail.corp.example/now", "/leave/…/now"},
        {"to <Jo@Corp.example>.", "to <…>."},
        {"/logo@2x.png;v=1 getty@tty1.service vue@3.4.0", "/logo@2x.png;v=1 getty@tty1.service vue@3.4.0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *lines =
            g_strdup_printf("{\"ts\":1,\"msg\":\"%s\"}\n{\"ts\":2,\"phone\":\"+1 x\"}\n", texts[i][0]);
        g_autoptr(Value) log = read_text(lines, NULL);
        assert_string_equal(text_at(log, "msg", 0), texts[i][1]);
        assert_int_equal(table_width(log->table), 2);
    }
    g_autoptr(Value) access =
        read_text("::1 - - [01/Mar/2026:12:00:00 +0000] \"GET /u/jo@corp.example HTTP/1.1\" 200 1\n", NULL);
    assert_string_equal(text_at(access, "path", 0), "/u/…");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_cut_into_members),
        cmocka_unit_test(damaged_lines_are_refused),
        cmocka_unit_test(a_servers_own_messages_are_no_requests),
        cmocka_unit_test(traefiks_keys_are_known),
        cmocka_unit_test(a_log_that_counts_its_time_is_private_too),
        cmocka_unit_test(an_access_log_has_a_limit_on_its_columns),
        cmocka_unit_test(no_character_ends_a_line),
        cmocka_unit_test(a_packed_file_is_called_so),
        cmocka_unit_test(credentials_within_text_are_masked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
