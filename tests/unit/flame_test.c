#include "test.h"

#include "draw/flame_layout.h"
#include "stacks.h"

#include <libxml/xpathInternals.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlXPathContext, xmlXPathFreeContext)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlXPathObject, xmlXPathFreeObject)

/* Each box as its depth, name and weight, and after a slash its weight in the base. */
static char *outline(Flame flame) {
    g_autoptr(FlameLayout) layout = flame_layout_new(&flame, NULL);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < layout->boxes->len; i++) {
        const FlameBox *box = flame_box(layout, i);
        g_string_append_printf(text, "%s%u%s=%g", i ? " " : "", box->depth,
                               flame_frame(layout, box->frame)->name, box->tally.weight);
        if (flame.base)
            g_string_append_printf(text, "/%g", box->before);
    }
    return g_string_free(text, FALSE);
}

static xmlDoc *parse(const GString *svg) {
    xmlDoc *document = xmlReadMemory(svg->str, svg->len, NULL, NULL, 0);
    assert_non_null(document);
    return document;
}

static xmlDoc *draw(Flame flame) {
    g_autoptr(GString) svg = g_string_new(NULL);
    assert_true(flame_draw(&flame, svg, NULL, NULL));
    return parse(svg);
}

/* The value of an XPath expression, in which the prefix s is SVG's. */
static char *query(xmlDoc *document, const char *expression) {
    g_autoptr(xmlXPathContext) context = xmlXPathNewContext(document);
    xmlXPathRegisterNs(context, BAD_CAST "s", BAD_CAST "http://www.w3.org/2000/svg");
    g_autoptr(xmlXPathObject) result = xmlXPathEval(BAD_CAST expression, context);
    return (char *)xmlXPathCastToString(result);
}

static char *refusal(Flame flame) {
    g_autoptr(GString) svg = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    assert_false(flame_draw(&flame, svg, svg, &error));
    assert_int_equal(svg->len, 0);
    return g_strdup(error->message);
}

TEST(boxes_are_placed_by_name_and_described) {
    g_autoptr(Profile) profile = stacks_parse("main;zip 30\nmain;~add 60\nmain 10");
    g_autoptr(xmlDoc) svg = draw((Flame){.profile = profile});
    assert_new_string(query(svg, "//s:svg[s:text='zip']/@x"), "60.000%");
    assert_new_string(query(svg, "//s:svg[s:text='zip']/@width"), "30.000%");
    assert_new_string(query(svg, "//s:svg[s:text='add']/s:title"),
                      "add (inlined)\n60\u00A0ms · 60.0% · 60 samples");
    assert_new_string(query(svg, "count(//@id | //s:script | //s:style)"), "0");
}

TEST(a_name_keeps_its_colour_across_graphs) {
    g_autoptr(Profile) one = stacks_parse("parse 1");
    g_autoptr(Profile) other = stacks_parse("main;read 5\nmain;parse 2");
    g_autoptr(xmlDoc) first = draw((Flame){.profile = one});
    g_autoptr(xmlDoc) second = draw((Flame){.profile = other});
    g_autofree char *shade = query(first, "//s:svg[s:text='parse']/@class");
    assert_contains(shade, "warm");
    assert_new_string(query(second, "//s:svg[s:text='parse']/@class"), shade);
}

TEST(narrow_boxes_are_carried_but_not_drawn) {
    g_autoptr(Profile) profile = stacks_parse("wide 9999\nsliver 1");
    g_autoptr(xmlDoc) svg = draw((Flame){.profile = profile});
    assert_new_string(query(svg, "count(//s:rect)"), "2");
    assert_new_string(query(svg, "contains(//*[@class='flame-key'], 'sliver')"), "true");
    assert_new_string(query(svg, "//*[@class='flame-data']"),
                      "[0,0,10000,0,10000,1,1,-9999,1,-9999,0,1,9998,9998,9998]");
}

TEST(focus_shows_callees_and_with_reverse_callers) {
    g_autoptr(Profile) profile = stacks_parse("main;a;f;x 1\nmain;b;f;f 2\nmain;x 4");
    assert_new_string(outline((Flame){.profile = profile, .focus = "f"}), "0all=3 1f=3 2f=2 2x=1");
    assert_new_string(outline((Flame){.profile = profile, .focus = "f", .reverse = true}),
                      "0all=3 1f=3 2a=1 3main=1 2f=2 3b=2 4main=2");
    assert_new_string(outline((Flame){.profile = profile, .reverse = true}),
                      "0all=7 1f=2 2f=2 3b=2 4main=2 1x=5 2f=1 3a=1 4main=1 2main=4");
    g_autoptr(xmlDoc) svg = draw((Flame){.profile = profile, .focus = "f"});
    assert_new_string(query(svg, "substring-after(//*[@class='flame-bar'], ' · ')"),
                      "3\u00A0ms of 7\u00A0ms · 3 samples · within f");
}

TEST(a_comparison_shows_what_grew_shrank_and_vanished) {
    g_autoptr(Profile) base = stacks_parse("@slow;main;a 20\n@slow;main;b 50\n@slow;main;gone 30");
    g_autoptr(Profile) now = stacks_parse("@fast;main;~a 6\n@fast;main;b 4");
    assert_new_string(outline((Flame){.profile = now, .base = base}),
                      "0all=10/100 1main=10/100 2a=6/20 2b=4/50 0vanished=0/30 1main=0/30 2gone=0/30");
    assert_new_string(outline((Flame){.profile = now, .base = base, .focus = "gone"}),
                      "0vanished=0/30 1gone=0/30");
    g_autoptr(xmlDoc) svg = draw((Flame){.profile = now, .base = base});
    assert_new_string(query(svg, "//s:svg[s:text='a']/@class"), "grew4");
    assert_new_string(query(svg, "//s:svg[s:text='b']/@class"), "shrank3");
    assert_new_string(query(svg, "//s:svg[s:text='gone']/@class"), "vanished");
    assert_new_string(query(svg, "//s:svg[s:text='b']/s:title"),
                      "b\n4\u00A0ms · 40.0% · 4 samples · was 50.0% (−10.0 points)");
}

TEST(an_absolute_comparison_goes_by_weight) {
    g_autoptr(Profile) base = stacks_parse("main;a 20\nmain;b 80");
    g_autoptr(Profile) now = stacks_parse("main;a 20\nmain;b 5");
    g_autoptr(xmlDoc) svg = draw((Flame){.profile = now, .base = base, .absolute = true, .icicle = true});
    assert_new_string(query(svg, "//s:svg[s:text='a']/@class"), "same");
    assert_new_string(query(svg, "//s:svg[s:text='b']/@class"), "shrank4");
    assert_new_string(query(svg, "substring-after(//s:svg[s:text='b']/s:title, 'was ')"),
                      "80\u00A0ms (−75\u00A0ms)");
    assert_new_string(query(svg, "//s:svg[s:text='all']/@y"), "0");
}

TEST(different_events_are_not_compared) {
    g_autoptr(Profile) base = stacks_parse("main 1");
    g_autoptr(Profile) now = stacks_parse("main 1");
    base->unit = UNIT_NONE;
    g_autofree char *units = refusal((Flame){.profile = now, .base = base});
    assert_contains(units, "different units");
    base->event = "page faults";
    g_autofree char *events = refusal((Flame){.profile = now, .base = base});
    assert_contains(events, "the base measures page faults");
}

TEST(a_comparison_keeps_the_processes_if_they_agree) {
    g_autoptr(Profile) profile = stacks_parse("@app;main 2");
    assert_new_string(outline((Flame){.profile = profile, .base = profile}), "0all=2/2 1app=2/2 2main=2/2");
}

TEST(names_stay_text) {
    g_autoptr(Profile) profile = stacks_parse("</text><script>]]>&\"\x01\xFF 1");
    Flame flame = {.profile = profile, .focus = profile->frames[0].name, .title = "<b>\x02"};
    g_autoptr(GString) in_page = g_string_new(NULL), file = g_string_new(NULL);
    assert_true(flame_draw(&flame, in_page, file, NULL));
    assert_null(strstr(in_page->str, "<script"));
    g_autoptr(xmlDoc) svg = parse(file);
    assert_new_string(query(svg, "(//s:svg[s:rect])[2]/s:text"), "</text><script>]]>&\"␁\uFFFD");
    assert_new_string(query(svg, "/s:svg/@aria-label"), "<b>␂");
    assert_new_string(query(svg, "count(//s:script)"), "1");
}

TEST(a_deep_stack_makes_a_picture_of_bounded_height) {
    g_autoptr(Profile) profile = stacks_deep(100000);
    for (int reverse = 0; reverse <= 1; reverse++) {
        g_autoptr(xmlDoc) svg = draw((Flame){.profile = profile, .reverse = reverse});
        assert_new_string(query(svg, "/s:svg/@height < 3000"), "true");
        assert_new_string(query(svg, "count(//s:text[contains(., 'Stacks go on')])"), "1");
    }
}

TEST(a_huge_tree_keeps_its_heaviest_boxes) {
    g_autoptr(Profile) profile = stacks_deep(FLAME_MOST_BOXES + 1000);
    profile_add(profile,
                profile_child(profile, PROFILE_ROOT, profile_frame(profile, "late", 4, FRAME_FUNCTION)), 5000,
                0);
    g_autoptr(FlameLayout) layout = flame_layout_new(&(Flame){.profile = profile}, NULL);
    assert_true(layout->pruned);
    assert_int_equal(layout->boxes->len, FLAME_MOST_BOXES);
    assert_string_equal(flame_frame(layout, flame_box(layout, FLAME_MOST_BOXES - 1)->frame)->name, "late");
}

TEST(nothing_to_draw_is_an_error) {
    g_autoptr(Profile) empty = stacks_parse("");
    g_autoptr(Profile) profile = stacks_parse("main;parse 1");
    g_autofree char *no_stacks = refusal((Flame){.profile = empty});
    g_autofree char *no_base = refusal((Flame){.profile = profile, .base = empty});
    assert_contains(no_stacks, "the profile has no stacks");
    assert_contains(no_base, "the base profile has no stacks");
    assert_new_string(refusal((Flame){.profile = profile, .focus = "prase"}),
                      "no stack passes through \"prase\"; did you mean \"parse\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_are_placed_by_name_and_described),
        cmocka_unit_test(a_name_keeps_its_colour_across_graphs),
        cmocka_unit_test(narrow_boxes_are_carried_but_not_drawn),
        cmocka_unit_test(focus_shows_callees_and_with_reverse_callers),
        cmocka_unit_test(a_comparison_shows_what_grew_shrank_and_vanished),
        cmocka_unit_test(a_comparison_keeps_the_processes_if_they_agree),
        cmocka_unit_test(an_absolute_comparison_goes_by_weight),
        cmocka_unit_test(different_events_are_not_compared),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_deep_stack_makes_a_picture_of_bounded_height),
        cmocka_unit_test(a_huge_tree_keeps_its_heaviest_boxes),
        cmocka_unit_test(nothing_to_draw_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
