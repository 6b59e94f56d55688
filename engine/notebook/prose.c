/* cmark's positions are right for blocks but not for inlines, so an inline is found by searching the source
 * from the start of its block. */
#include "notebook/prose.h"

#include <string.h>

static const char calc_marker[] = "{calc}";

typedef struct {
    Prose *prose;
    Mistakes *mistakes;
    size_t node;
    int line;           /* of the block that is being searched */
    const char *cursor; /* how far that search has come */
    const char *placed; /* the last thing that was found, or NULL */
    Place place;        /* and where it is */
} Finder;

static void add_part(Finder *finder, PartType type, Place place, const char *text, Fence *fence) {
    g_array_append_vals(finder->prose->parts, &(Part){type, finder->node, place, g_strdup(text), fence}, 1);
}

/* Within a line, columns are counted on from the last place, since one line may hold thousands of spans. */
static Place place_of(Finder *finder, const char *at) {
    const char *last = finder->placed;
    bool is_further_on = last && last <= at && !memchr(last, '\n', at - last);
    finder->placed = at;
    return finder->place = is_further_on ? place_advance(finder->place, last, at - last)
                                         : source_place(finder->prose->source, at);
}

/* The place SKIP bytes into the next NEEDLE. */
static Place find(Finder *finder, const char *needle, size_t skip) {
    const char *found = *needle ? strstr(finder->cursor, needle) : NULL;
    if (found)
        finder->cursor = found + strlen(needle);
    return place_of(finder, found ? found + skip : finder->cursor);
}

static void find_span(Finder *finder, const char *literal) {
    static const struct {
        const char *marker;
        PartType type;
        const char *needle;
    } spans[] = {{calc_marker, PART_CALC, calc_marker},
                 {MARKDOWN_MATHS, PART_MATHS, "$"},
                 {MARKDOWN_DISPLAY_MATHS, PART_DISPLAY_MATHS, "$$"},
                 {MARKDOWN_REFERENCE, PART_REFERENCE, NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(spans); i++) {
        if (!g_str_has_prefix(literal, spans[i].marker))
            continue;
        const char *text = literal + strlen(spans[i].marker);
        if (spans[i].type == PART_CALC && !*text)
            return;
        g_autofree char *needle = spans[i].needle ? g_strdup(spans[i].needle) : g_strconcat("@", text, NULL);
        add_part(finder, spans[i].type, find(finder, needle, spans[i].type == PART_CALC ? strlen(needle) : 0),
                 text, NULL);
        /* The closing dollars would pass for the start of the next maths. */
        if (*needle == '$')
            find(finder, needle, 0);
    }
}

static void find_block(Finder *finder, cmark_node *node) {
    const Source *source = finder->prose->source;
    const char *line = source_line(source, finder->line);
    const char *opening = line + strcspn(line, "`~\n");
    const char *brace = opening + strcspn(opening, "{\n");
    if (*brace != '{')
        return;
    g_autofree char *header = g_strndup(brace, strcspn(brace, "\n"));
    const char *contents = cmark_node_get_literal(node);
    Place place = source_place(source, opening);
    Place contents_place = {place.file, place.line + 1, place.column};
    g_autoptr(GError) error = NULL;
    Fence *fence = fence_parse(header, source_place(source, brace), contents, contents_place, &error);
    mistakes_take(finder->mistakes, place, &error);
    add_part(finder, PART_BLOCK, fence->place, NULL, fence);

    /* A block that lost its closing fence swallows the rest of the file, or the next block. */
    g_autofree char *marks = g_strndup(opening, strspn(opening, *opening == '~' ? "~" : "`"));
    g_autofree char *another = g_strconcat("\n", marks, "{", NULL);
    const char *last = source_line(
        source, place_advance((Place){.line = finder->line + 1}, contents, strlen(contents)).line);
    if (!g_str_has_prefix(last + strspn(last, " \t>"), marks) || strstr(contents, another) ||
        g_str_has_prefix(contents, another + 1))
        mistakes_add(finder->mistakes, place, "this block is never closed; end it with a line of %s", marks);
}

static void find_parts(Finder *finder, cmark_node *node) {
    cmark_node_type type = cmark_node_get_type(node);
    if (markdown_is_block(node) && cmark_node_get_start_line(node) > 0 &&
        cmark_node_get_start_line(node) != finder->line) {
        finder->line = cmark_node_get_start_line(node);
        finder->cursor = source_line(finder->prose->source, finder->line);
    }
    if (type == CMARK_NODE_CODE)
        find_span(finder, cmark_node_get_literal(node));
    else if (type == CMARK_NODE_IMAGE)
        add_part(finder, PART_IMAGE, find(finder, "![", 0), cmark_node_get_url(node), NULL);
    else if (type == CMARK_NODE_CODE_BLOCK && fence_is_block(cmark_node_get_fence_info(node)))
        find_block(finder, node);
}

static void part_clear(void *data) {
    Part *part = data;
    g_free(part->text);
    g_clear_pointer(&part->fence, fence_free);
}

Prose *prose_parse(const char *text, Place start, const char *root, Mistakes *mistakes) {
    Prose *prose = g_new(Prose, 1);
    *prose = (Prose){source_new(), g_array_new(FALSE, FALSE, sizeof(Part))};
    g_array_set_clear_func(prose->parts, part_clear);
    source_append(prose->source, text, start, root, mistakes);
    cmark_node *tree = markdown_parse(source_text(prose->source));
    g_autoptr(GPtrArray) nodes = markdown_nodes(tree);
    Finder finder = {prose, mistakes, .cursor = source_text(prose->source)};
    for (; finder.node < nodes->len; finder.node++)
        find_parts(&finder, nodes->pdata[finder.node]);
    cmark_node_free(tree);
    return prose;
}

void prose_free(Prose *prose) {
    source_free(prose->source);
    g_array_unref(prose->parts);
    g_free(prose);
}

const Part *prose_part(const Prose *prose, size_t index) {
    return &g_array_index(prose->parts, Part, index);
}
