#include "notebook/markdown.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm/chunk.h>
#include <stdlib.h>
#include <string.h>

enum { OPTIONS = CMARK_OPT_FOOTNOTES | CMARK_OPT_UNSAFE | CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE };

static char peek(cmark_inline_parser *parser, int at) {
    return at >= 0 && at < cmark_inline_parser_get_chunk(parser)->len
               ? (char)cmark_inline_parser_peek_at(parser, at)
               : '\0';
}

/* A code span of MARKER and the text from START to END; parsing goes on at NEXT. */
static cmark_node *take_span(cmark_inline_parser *parser, const char *marker, int start, int end, int next) {
    g_autofree char *literal =
        g_strdup_printf("%s%.*s", marker, end - start, cmark_inline_parser_get_chunk(parser)->data + start);
    cmark_node *node = cmark_node_new(CMARK_NODE_CODE);
    cmark_node_set_literal(node, literal);
    cmark_inline_parser_set_offset(parser, next);
    return node;
}

/* The dollars of maths hug it, and no letter or digit follows: so "$5 and $10" and "$HOME/$USER" are text. */
static cmark_node *match_maths(cmark_inline_parser *parser, int at) {
    bool display = peek(parser, at + 1) == '$';
    int start = at + 1 + display;
    int end = start;
    while (peek(parser, end) && !strchr("$`", peek(parser, end)))
        end += peek(parser, end) == '\\' && peek(parser, end + 1) ? 2 : 1;
    if (end == start || peek(parser, end) != '$')
        return NULL;
    if (display)
        return peek(parser, end + 1) == '$' ? take_span(parser, MARKDOWN_DISPLAY_MATHS, start, end, end + 2)
                                            : NULL;
    if (g_ascii_isspace(peek(parser, start)) || g_ascii_isspace(peek(parser, end - 1)) ||
        g_ascii_isalnum(peek(parser, end + 1)))
        return NULL;
    return take_span(parser, MARKDOWN_MATHS, start, end, end + 1);
}

static cmark_node *match_reference(cmark_inline_parser *parser, int at) {
    int end = at + 1;
    while (g_ascii_isalnum(peek(parser, end)) ||
           (peek(parser, end) && strchr("-_", peek(parser, end)) && g_ascii_isalnum(peek(parser, end + 1))))
        end++;
    const char *name = (const char *)cmark_inline_parser_get_chunk(parser)->data + at + 1;
    if (g_ascii_isalnum(peek(parser, at - 1)) || end - at <= 5 ||
        (strncmp(name, "fig-", 4) != 0 && strncmp(name, "tbl-", 4) != 0))
        return NULL;
    return take_span(parser, MARKDOWN_REFERENCE, at + 1, end, end);
}

static cmark_node *match(cmark_syntax_extension *extension, cmark_parser *parser, cmark_node *parent,
                         unsigned char character, cmark_inline_parser *inlines) {
    (void)extension, (void)parser, (void)parent;
    int at = cmark_inline_parser_get_offset(inlines);
    return character == '$'   ? match_maths(inlines, at)
           : character == '@' ? match_reference(inlines, at)
                              : NULL;
}

static cmark_llist *extensions(void) {
    static cmark_llist *list;
    if (list)
        return list;
    cmark_mem *memory = cmark_get_default_mem_allocator();
    cmark_syntax_extension *spans = cmark_syntax_extension_new("perfnote");
    cmark_syntax_extension_set_match_inline_func(spans, match);
    cmark_llist *triggers = cmark_llist_append(memory, NULL, GINT_TO_POINTER('$'));
    cmark_syntax_extension_set_special_inline_chars(
        spans, cmark_llist_append(memory, triggers, GINT_TO_POINTER('@')));
    list = cmark_llist_append(memory, NULL, spans);
    cmark_gfm_core_extensions_ensure_registered();
    static const char *const names[] = {"table", "strikethrough", "autolink", "tasklist"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        list = cmark_llist_append(memory, list, cmark_find_syntax_extension(names[i]));
    return list;
}

cmark_node *markdown_parse(const char *text) {
    cmark_parser *parser = cmark_parser_new(OPTIONS);
    for (cmark_llist *each = extensions(); each; each = each->next)
        cmark_parser_attach_syntax_extension(parser, each->data);
    cmark_parser_feed(parser, text, strlen(text));
    cmark_node *root = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    return root;
}

void markdown_append_html(GString *html, cmark_node *root) {
    char *rendered = cmark_render_html(root, OPTIONS, extensions());
    g_string_append(html, rendered);
    free(rendered);
}

GPtrArray *markdown_nodes(cmark_node *root) {
    GPtrArray *nodes = g_ptr_array_new();
    cmark_iter *walk = cmark_iter_new(root);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;)
        if (event == CMARK_EVENT_ENTER)
            g_ptr_array_add(nodes, cmark_iter_get_node(walk));
    cmark_iter_free(walk);
    return nodes;
}

bool markdown_is_block(cmark_node *node) {
    return (cmark_node_get_type(node) & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_BLOCK;
}

void markdown_replace_with_html(cmark_node *node, const char *html) {
    cmark_node *raw =
        cmark_node_new(markdown_is_block(node) ? CMARK_NODE_HTML_BLOCK : CMARK_NODE_HTML_INLINE);
    cmark_node_set_literal(raw, html);
    cmark_node_replace(node, raw);
    cmark_node_free(node);
}
