#include "test.h"

#include "draw/svg.h"

#include <libxml/parser.h>

static char *clean(const char *content) {
    g_autofree char *svg = g_strconcat("<svg xmlns='http://www.w3.org/2000/svg' onload='evil()' "
                                       "xmlns:xlink='http://www.w3.org/1999/xlink' viewBox='0 0 10 10'>",
                                       content, "</svg>", NULL);
    GString *out = g_string_new(NULL);
    assert_true(svg_append_clean(out, svg, "f1-", "a \"title\"", NULL));
    xmlDoc *again = xmlReadMemory(out->str, (int)out->len, NULL, NULL, 0);
    assert_non_null(again);
    xmlFreeDoc(again);
    return g_string_free(out, FALSE);
}

TEST(nothing_active_or_external_survives) {
    static const char *const hostile[] = {
        "<script>evil()</script>",
        "<style>body { evil: 1 }</style>",
        "<foreignObject><p>evil</p></foreignObject>",
        "<rect onclick='evil()' class='evil' id='evil' style='fill:url(evil)'/>",
        "<a xlink:href='javascript:evil()'><rect/></a>",
        "<use href='evil.svg#a' xlink:href='#evil'/>",
        "<image href='data:image/svg+xml;base64,evil'/><image xlink:href='evil.png'/>",
        "<rect fill='url(evil)' stroke='u\\72l(evil)' filter='URL(evil)' clip-path='url(#evil)'/>",
        "<rect x='1&quot; evil=&quot;'/>",
        "<set attributeName='href' to='evil'/><!-- evil --><?evil ?>",
        "<title><p>evil</p></title>",
        "<defs><pattern id='a' style='fill:url(evil)'/></defs><rect fill='url(#a)'/>",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(hostile); i++) {
        g_autofree char *svg = clean(hostile[i]);
        if (strstr(svg, "evil"))
            fail_msg("%s became %s", hostile[i], svg);
    }
}

TEST(text_is_escaped_for_both_parsers) {
    g_autofree char *svg = clean("<text><![CDATA[</svg><img>]]></text>");
    assert_contains(svg, "<text>&lt;/svg&gt;&lt;img&gt;</text>");
    assert_contains(svg, "role=\"img\" aria-label=\"a &quot;title&quot;\"");
}

TEST(only_used_definitions_stay_and_gain_the_prefix) {
    g_autofree char *svg =
        clean("<defs><circle id='a' r='1'/><use id='b' xlink:href='#a'/><path id='c'/></defs>"
              "<g fill='none'><g color='red'> </g><use xlink:href='#b'/></g>");
    assert_contains(svg, "><defs><circle id=\"f1-a\" r=\"1\"/><use id=\"f1-b\" href=\"#f1-a\"/></defs>"
                         "<use href=\"#f1-b\"/></svg>");
}

TEST(black_follows_the_page) {
    g_autofree char *svg =
        clean("<rect fill='rgb(  0,   0,   0)'/><line fill='black' stroke='rgb(255, 0, 16)'/>");
    assert_contains(svg, "<rect fill=\"currentColor\"/><line fill=\"currentColor\" stroke=\"#ff0010\"/>");
}

TEST(an_embedded_png_stays) {
    g_autofree char *svg = clean("<image xlink:href='data:image/png;base64,AA+/=='/>");
    assert_contains(svg, "<image href=\"data:image/png;base64,AA+/==\"/>");
}

TEST(what_is_not_plain_svg_is_refused) {
    static const char *const refused[] = {
        "", "<svg viewBox='0 0 1 1'>", "<html/>", "<svg viewBox='0 0 nan 1'/>",
        "<!DOCTYPE svg [<!ENTITY e 'text'>]><svg viewBox='0 0 1 1'><text>&e;</text></svg>"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(GString) out = g_string_new(NULL);
        g_autoptr(GError) error = NULL;
        assert_false(svg_append_clean(out, refused[i], "f", "t", &error));
        assert_non_null(error);
        assert_int_equal(out->len, 0);
    }
}

TEST(a_path_may_be_longer_than_ten_megabytes) {
    g_autofree char *digits = g_strnfill(10100000, '0');
    g_autofree char *path = g_strconcat("<path d='M", digits, "'/><text>end</text>", NULL);
    g_autofree char *svg = clean(path);
    assert_contains(svg, "<text>end</text>");
}

TEST(deep_nesting_is_refused) {
    g_autoptr(GString) svg = g_string_new("<svg viewBox='0 0 1 1'>");
    for (int i = 0; i < 600; i++)
        g_string_append(svg, i < 300 ? "<g>" : "</g>");
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    assert_false(svg_append_clean(out, g_string_append(svg, "</svg>")->str, "f", "t", &error));
    assert_contains(error->message, "nests more than 256");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_active_or_external_survives),
        cmocka_unit_test(text_is_escaped_for_both_parsers),
        cmocka_unit_test(only_used_definitions_stay_and_gain_the_prefix),
        cmocka_unit_test(black_follows_the_page),
        cmocka_unit_test(an_embedded_png_stays),
        cmocka_unit_test(what_is_not_plain_svg_is_refused),
        cmocka_unit_test(a_path_may_be_longer_than_ten_megabytes),
        cmocka_unit_test(deep_nesting_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
