/* A folder of engine/ may include only itself and folders on lower lines. Run from the project's root. */
#include "test.h"

#include "os/file.h"

static const char *const layers[][4] = {
    {"cli"},
    {"course", "preview"},
    {"run", "report"},
    {"blocks"},
    {"measure", "profile", "net"},
    {"readers", "calc", "draw"},
    {"notebook", "model"},
    {"os"},
    {"base"},
};

/* -1 for a folder that is on no line. */
static int line_of(const char *folder) {
    for (size_t line = 0; line < G_N_ELEMENTS(layers); line++)
        if (g_strv_contains(layers[line], folder))
            return (int)line;
    return -1;
}

/* helpers/ stands apart: it includes no other folder, and each of its protocols is included by one. */
static bool may_include(const char *folder, const char *header) {
    g_autofree char *target = g_path_get_dirname(header);
    if (g_str_equal(target, folder) || g_str_equal(target, "."))
        return true;
    if (g_str_equal(header, "helpers/launcher.h"))
        return g_str_equal(folder, "os");
    if (g_str_equal(header, "helpers/relay.h"))
        return g_str_equal(folder, "net");
    if (g_str_equal(header, "helpers/arena.h"))
        return g_str_equal(folder, "profile");
    return line_of(folder) >= 0 && line_of(target) > line_of(folder);
}

static size_t check_file(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename("engine", folder, name, NULL);
    g_autofree char *source = file_read_text(path, SIZE_MAX, NULL);
    assert_non_null(source);
    g_autoptr(GRegex) include = g_regex_new("^# *include +\"(.+?)\"", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    size_t count = 0;
    for (g_regex_match(include, source, 0, &match); g_match_info_matches(match); count++) {
        g_autofree char *header = g_match_info_fetch(match, 1);
        if (!may_include(folder, header))
            fail_msg("%s includes %s, which is not in a lower layer", path, header);
        g_match_info_next(match, NULL);
    }
    return count;
}

TEST(the_rule_refuses_upward_and_sideways_includes) {
    assert_true(may_include("run", "base/error.h"));
    assert_false(may_include("base", "os/file.h"));
    assert_false(may_include("report", "run/run.h"));
    assert_false(may_include("os", "../cli/main.h"));
    assert_false(may_include("helpers", "base/error.h"));
}

TEST(includes_point_downward) {
    g_autoptr(GPtrArray) folders = folder_list("engine", NULL);
    assert_non_null(folders);
    size_t includes = 0;
    for (size_t i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        if (line_of(folder) < 0 && !g_str_equal(folder, "helpers"))
            fail_msg("engine/%s is in no layer; add it to the table in %s", folder, __FILE__);
        g_autofree char *path = g_build_filename("engine", folder, NULL);
        g_autoptr(GPtrArray) names = folder_list(path, NULL);
        for (size_t j = 0; j < names->len; j++)
            includes += check_file(folder, names->pdata[j]);
    }
    assert_true(includes > folders->len);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rule_refuses_upward_and_sideways_includes),
        cmocka_unit_test(includes_point_downward),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
