/* Markdown to HTML. The tree is changed until all that is in it is safe, and then cmark writes it. */
#include "base/text.h"
#include "blocks/prose_image.h"
#include "calc/expression.h"
#include "draw/highlight.h"
#include "draw/value_html.h"
#include "report/page.h"
#include "report/raw_html.h"

#include <string.h>

static void append_mistake(GString *html, Page *page, const Part *part, GError **error) {
    markup_printf(html, "<span class=\"mistake\"><code>%s</code> %s</span>", part->text, (*error)->message);
    mistakes_take(page->problems, part->place, error);
}

static void append_calculation(GString *html, Page *page, const Part *part, const Scope *scope) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Value) value = expression_value(part->text, part->place, scope, &error);
    if (!value) {
        append_mistake(html, page, part, &error);
        return;
    }
    value_append_html(html, value);
    reasons_append_for_value(html, page, value);
}

static void append_citation(GString *html, Page *page, const Part *part) {
    const Sheet *sheet;
    const Shown *shown = sheets_cited(page, part->text, &sheet);
    bool figure = g_str_has_prefix(part->text, "fig-");
    g_autofree char *id = shown ? shown_id(shown) : NULL;
    if (shown)
        markup_printf(html, "<a href=\"#%s\">%s&nbsp;%u</a>", id, figure ? "Figure" : "Table", shown->number);
    else if (sheet && !sheet->hidden && sheet->outcome->state == OUTCOME_SKIPPED)
        markup_printf(html, "<a href=\"#block-%zu\">the skipped %s</a>", sheet->outcome->block->index + 1,
                      figure ? "figure" : "table");
    else
        markup_printf(html,
                      "<span class=\"unavailable\" title=\"It is not on this page\">the %s of %s</span>",
                      figure ? "figure" : "table", part->text + strlen("fig-"));
}

static void append_code(GString *html, cmark_node *node) {
    const char *info = cmark_node_get_fence_info(node);
    g_autofree char *language = g_strndup(info, strcspn(info, " "));
    g_string_append(html, "<div class=\"listing\"><pre tabindex=\"0\"><code>");
    highlight_append(html, cmark_node_get_literal(node), language);
    g_string_append(html, "</code></pre></div>\n");
}

/* A page makes no request, so an image that lies elsewhere becomes a link to it. */
static void embed_image(Page *page, const Part *part, cmark_node *image) {
    g_autoptr(GError) error = NULL;
    g_autofree char *data = prose_image_is_remote(part->text)
                                ? NULL
                                : prose_image_embed(page->plan, part->text, part->place, &error);
    mistakes_take(page->problems, part->place, &error);
    if (data) {
        cmark_node_set_url(image, data);
        return;
    }
    cmark_node *link = cmark_node_new(CMARK_NODE_LINK);
    cmark_node_set_url(link, link_is_safe(part->text) ? part->text : "");
    if (!cmark_node_first_child(image)) {
        cmark_node_append_child(link, cmark_node_new(CMARK_NODE_TEXT));
        cmark_node_set_literal(cmark_node_first_child(link), part->text);
    }
    for (cmark_node *child; (child = cmark_node_first_child(image));)
        cmark_node_append_child(link, child);
    cmark_node_replace(image, link);
    cmark_node_free(image);
}

/* The page of a notebook beside this one lies beside this page. A README is no notebook. */
static void link_to_page(cmark_node *link) {
    g_autoptr(GRegex) notebook = g_regex_new("^(?:\\./)?(?!(?i)readme\\.)([^/:?#]+)\\.md(?=#|$)", 0, 0, NULL);
    g_autofree char *address =
        g_regex_replace(notebook, cmark_node_get_url(link), -1, 0, "\\1.html", 0, NULL);
    cmark_node_set_url(link, address);
}

/* `> [!NOTE]` and its like. */
static void make_callout(cmark_node *quote) {
    static const char *const titles[] = {"Note", "Tip", "Important", "Warning", "Caution"};
    cmark_node *paragraph = cmark_node_first_child(quote);
    cmark_node *marker = paragraph ? cmark_node_first_child(paragraph) : NULL;
    const char *text =
        marker && cmark_node_get_type(marker) == CMARK_NODE_TEXT ? cmark_node_get_literal(marker) : "";
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++) {
        g_autofree char *name = g_ascii_strdown(titles[i], -1);
        g_autofree char *spelled = g_strdup_printf("[!%s]", name);
        if (g_ascii_strncasecmp(text, spelled, strlen(spelled)) != 0)
            continue;
        g_autofree char *rest = g_strdup(text + strlen(spelled));
        g_autofree char *opening = g_strdup_printf(
            "<div class=\"callout %s\" role=\"note\"><p class=\"kicker\">%s</p>", name, titles[i]);
        cmark_node_set_literal(marker, rest);
        cmark_node *callout = cmark_node_new(CMARK_NODE_CUSTOM_BLOCK);
        cmark_node_set_on_enter(callout, opening);
        cmark_node_set_on_exit(callout, "</div>");
        for (cmark_node *child; (child = cmark_node_first_child(quote));)
            cmark_node_append_child(callout, child);
        cmark_node_replace(quote, callout);
        cmark_node_free(quote);
        return;
    }
}

typedef struct {
    Page *page;
    const Prose *prose;
    const Scope *scope;
    RawHtml raw;
    size_t blocks; /* how many have been met */
    Place place;   /* of the last node that knew its line */
} Writer;

static void write_part(Writer *writer, GString *html, const Part *part, cmark_node *node) {
    Page *page = writer->page;
    if (part->type == PART_CALC)
        append_calculation(html, page, part, writer->scope);
    else if (part->type == PART_REFERENCE)
        append_citation(html, page, part);
    else if (part->type != PART_BLOCK)
        maths_append(html, page, part);
    else if (writer->prose == page->plan->notebook->prose)
        block_append_html(html, page, plan_block(page->plan, writer->blocks++));
    else
        append_code(html, node);
}

static void rewrite(Writer *writer, cmark_node *node, const Part *part) {
    const Source *source = writer->prose->source;
    cmark_node_type type = cmark_node_get_type(node);
    if (markdown_is_block(node) && cmark_node_get_start_line(node) > 0)
        writer->place = source_place(source, source_line(source, cmark_node_get_start_line(node)));
    if (part && part->type == PART_IMAGE) {
        embed_image(writer->page, part, node);
    } else if (type == CMARK_NODE_BLOCK_QUOTE) {
        make_callout(node);
    } else if (type == CMARK_NODE_LINK && !link_is_safe(cmark_node_get_url(node))) {
        cmark_node_set_url(node, "");
    } else if (type == CMARK_NODE_LINK && strstr(cmark_node_get_url(node), ".md")) {
        link_to_page(node);
    } else if (part || type == CMARK_NODE_CODE_BLOCK || type == CMARK_NODE_HTML_BLOCK ||
               type == CMARK_NODE_HTML_INLINE) {
        g_autoptr(GString) html = g_string_new(NULL);
        if (part)
            write_part(writer, html, part, node);
        else if (type == CMARK_NODE_CODE_BLOCK)
            append_code(html, node);
        else
            raw_html_append(&writer->raw, html, cmark_node_get_literal(node), writer->place);
        markdown_replace_with_html(node, html->str);
    }
}

/* Two answers may each have a footnote [^1], so their anchors are told apart by the answer's TEXT. */
static void append_with_own_footnotes(GString *html, cmark_node *tree, const char *text) {
    g_autoptr(GString) passage = g_string_new(NULL);
    markdown_append_html(passage, tree);
    static const char *const anchors[] = {" href=\"#fn-", " href=\"#fnref-", " id=\"fn-", " id=\"fnref-"};
    for (size_t i = 0; i < G_N_ELEMENTS(anchors); i++) {
        g_autofree char *own = g_strdup_printf("%s%x-", anchors[i], g_str_hash(text));
        g_string_replace(passage, anchors[i], own, 0);
    }
    g_string_append(html, passage->str);
}

void prose_append_html(GString *html, Page *page, const Prose *prose, const Scope *scope) {
    const char *text = source_text(prose->source);
    cmark_node *tree = markdown_parse(text);
    g_autoptr(GPtrArray) nodes = markdown_nodes(tree);
    Writer writer = {page, prose, scope, raw_html_start(page->plan),
                     .place = {.file = page->plan->notebook->path}};
    for (size_t node = 0, next = 0; node < nodes->len; node++) {
        bool is_part = next < prose->parts->len && prose_part(prose, next)->node == node;
        rewrite(&writer, nodes->pdata[node], is_part ? prose_part(prose, next++) : NULL);
    }
    if (prose == page->plan->notebook->prose) {
        sections_number(page, tree);
        markdown_append_html(html, tree);
    } else {
        append_with_own_footnotes(html, tree, text);
    }
    raw_html_finish(&writer.raw, html);
    cmark_node_free(tree);
}

void prose_append_inline_html(GString *html, Page *page, const Prose *prose, const Scope *scope) {
    g_autoptr(GString) whole = g_string_new(NULL);
    prose_append_html(whole, page, prose, scope);
    const char *end = strstr(whole->str, "</p>\n");
    if (g_str_has_prefix(whole->str, "<p>") && end && !end[strlen("</p>\n")])
        g_string_append_len(html, whole->str + strlen("<p>"), end - whole->str - strlen("<p>"));
    else
        g_string_append(html, whole->str);
}
