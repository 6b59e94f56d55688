/* Numbered headings, and the table of contents. */
#include "base/text.h"
#include "report/page.h"

#include <string.h>

enum { LEVELS = 6, DEPTHS_IN_CONTENTS = 2 };

void section_clear(void *section) {
    g_free(((Section *)section)->id);
    g_free(((Section *)section)->number);
    g_free(((Section *)section)->text);
}

static char *inner_html(cmark_node *heading) {
    g_autoptr(GString) html = g_string_new(NULL);
    markdown_append_html(html, heading);
    return g_strndup(html->str + strlen("<h1>"), html->len - strlen("<h1></h1>\n"));
}

/* Safe HTML has a bare < only where a tag starts. The TeX that MathML carries is left out. */
static char *without_tags(const char *html) {
    GString *text = g_string_new(NULL);
    while (*html) {
        size_t length = strcspn(html, "<");
        g_string_append_len(text, html, (gssize)length);
        html += length;
        if (g_str_has_prefix(html, "<annotation"))
            html = strchrnul(html + 1, '<');
        html = strchrnul(html, '>');
        html += *html != '\0';
    }
    return g_string_free(text, FALSE);
}

static char *unescaped(const char *html) {
    static const char *const entities[][2] = {
        {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&#39;", "'"}, {"&amp;", "&"}};
    GString *text = g_string_new(html);
    for (size_t i = 0; i < G_N_ELEMENTS(entities); i++)
        g_string_replace(text, entities[i][0], entities[i][1], 0);
    return g_string_free(text, FALSE);
}

/* As GitHub makes them, so that a notebook's own links to its sections work. */
static char *new_id(const char *text, GHashTable *uses) {
    g_autoptr(GString) id = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (*at == '&' && strchr(at, ';'))
            at = strchr(at, ';');
        else if (*at == ' ' || *at == '-' || *at == '_' || g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(id, *at == ' ' ? '-' : g_unichar_tolower(g_utf8_get_char(at)));
    }
    unsigned earlier = GPOINTER_TO_UINT(g_hash_table_lookup(uses, id->str));
    g_hash_table_insert(uses, g_strdup(id->str), GUINT_TO_POINTER(earlier + 1));
    return earlier || !id->len ? g_strdup_printf("%s-%u", id->str, earlier) : g_strdup(id->str);
}

static char *next_number(unsigned counts[LEVELS], int depth) {
    counts[depth]++;
    memset(counts + depth + 1, 0, (LEVELS - depth - 1) * sizeof *counts);
    GString *number = g_string_new(NULL);
    for (int i = 0; i <= depth; i++)
        g_string_append_printf(number, "%s%u", i ? "." : "", counts[i]);
    return g_string_free(number, FALSE);
}

static void append_heading(GString *html, Page *page, Section section, const char *inner) {
    int level = MIN(section.depth + 2, LEVELS);
    markup_printf(html, "<h%d id=\"%s\">", level, section.id);
    if (*section.number)
        markup_printf(html, "<span class=\"section-number\">%s</span> ", section.number);
    g_string_append_printf(html, "%s</h%d>\n", inner, level);
    g_array_append_val(page->sections, section);
}

static GPtrArray *list_headings(cmark_node *tree) {
    GPtrArray *headings = g_ptr_array_new();
    for (cmark_node *node = cmark_node_first_child(tree); node; node = cmark_node_next(node))
        if (cmark_node_get_type(node) == CMARK_NODE_HEADING)
            g_ptr_array_add(headings, node);
    return headings;
}

static int top_level(const GPtrArray *headings, size_t first) {
    int top = LEVELS;
    for (size_t i = first; i < headings->len; i++)
        top = MIN(top, cmark_node_get_heading_level(headings->pdata[i]));
    return top;
}

/* Without a title in the front matter, a notebook's only `# heading` is its title if it comes first. */
static void take_title(Page *page, cmark_node *tree, GPtrArray *headings) {
    if (value_get(page->plan->front, "title") || !headings->len ||
        headings->pdata[0] != cmark_node_first_child(tree) || top_level(headings, 0) > 1 ||
        top_level(headings, 1) == 1)
        return;
    g_autofree char *inner = inner_html(headings->pdata[0]), *escaped = without_tags(inner);
    page->heading = unescaped(escaped);
    cmark_node_free(g_ptr_array_steal_index(headings, 0));
}

void sections_number(Page *page, cmark_node *tree) {
    g_autoptr(GPtrArray) headings = list_headings(tree);
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    take_title(page, tree, headings);
    int top = top_level(headings, 0);
    bool numbered = option_is_true(page->plan->front, "number-sections");
    unsigned counts[LEVELS] = {0};
    for (size_t i = 0; i < headings->len; i++) {
        g_autofree char *inner = inner_html(headings->pdata[i]);
        Section section = {cmark_node_get_heading_level(headings->pdata[i]) - top,
                           .text = without_tags(inner)};
        section.id = new_id(section.text, uses);
        section.number = numbered ? next_number(counts, section.depth) : g_strdup("");
        g_autoptr(GString) html = g_string_new(NULL);
        append_heading(html, page, section, inner);
        markdown_replace_with_html(headings->pdata[i], html->str);
    }
}

void sections_append_heading(GString *html, Page *page, const char *id, const char *title) {
    append_heading(html, page, (Section){0, g_strdup(id), g_strdup(""), g_strdup(title)}, title);
}

void sections_append_contents(GString *html, const Page *page) {
    enum { FEWEST_WORTH_LISTING = 3 };
    if (!option_is_true(page->plan->front, "toc") || page->sections->len < FEWEST_WORTH_LISTING)
        return;
    g_string_append(html,
                    "<nav class=\"contents\" aria-label=\"Contents\"><p class=\"kicker\">Contents</p><ol>\n");
    for (size_t i = 0; i < page->sections->len; i++) {
        const Section *section = &g_array_index(page->sections, Section, i);
        if (section->depth >= DEPTHS_IN_CONTENTS)
            continue;
        markup_printf(html,
                      "<li class=\"depth-%d\"><a href=\"#%s\"><span class=\"section-number\">%s</span> ",
                      section->depth, section->id, section->number);
        g_string_append_printf(html, "<span>%s</span></a></li>\n", section->text);
    }
    g_string_append(html, "</ol></nav>\n");
}
