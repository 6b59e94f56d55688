/* Nothing is copied through but character references. No element on the list has contents that a browser
 * parses by other rules, so a browser sees the tags that were written here and no others. */
#include "report/raw_html.h"

#include "base/text.h"
#include "blocks/prose_image.h"

#include <string.h>

static const char void_elements[] = "br hr img wbr col";
static const char elements[] =
    "a abbr b blockquote br caption cite code col colgroup dd del details dfn div dl dt em figcaption figure"
    " h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp small span strong sub summary sup table"
    " tbody td tfoot th thead tr u ul var wbr"
    " svg g path rect circle ellipse line polyline polygon text tspan"
    " math semantics annotation menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mroot"
    " mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover";
static const char attributes[] =
    "align alt colspan height href lang open rowspan scope src start title width"
    " viewbox d points x y x1 y1 x2 y2 cx cy r rx ry dx dy transform fill stroke stroke-width"
    " stroke-dasharray opacity font-size font-weight text-anchor"
    " accent accentunder columnalign columnspacing depth display displaystyle encoding fence form largeop"
    " linethickness lspace mathcolor mathsize mathvariant maxsize minsize movablelimits notation rowspacing"
    " rspace scriptlevel separator stretchy voffset";

#define ATTRIBUTE "([a-zA-Z_:][-\\w:.]*+)(?:\\s*+=\\s*+(?|\"([^\"]*+)\"|'([^']*+)'|([^\\s\"'=<>`]++)))?"

static bool is_listed(const char *list, const char *name) {
    return text_has_word(list, name, strlen(name));
}

bool link_is_safe(const char *address) {
    size_t scheme = strcspn(address, ":/?#&");
    if (address[scheme] != ':')
        return address[scheme] != '&';
    g_autofree char *name = g_ascii_strdown(address, (gssize)scheme);
    return is_listed("http https mailto", name);
}

static void append_text(GString *html, const char *text, size_t length) {
    for (const char *end = text + length; text < end;) {
        const char *reference = memchr(text, '&', end - text) ?: end;
        markup_append_length(html, text, reference - text);
        if (reference < end)
            g_string_append_c(html, '&');
        text = reference + (reference < end);
    }
}

/* What the attribute may say on a page, or NULL. */
static char *safe_value(const RawHtml *raw, const char *name, const char *value, Place place) {
    if (g_str_equal(name, "src"))
        return prose_image_is_remote(value) ? NULL : prose_image_embed(raw->plan, value, place, NULL);
    bool paints = g_str_equal(name, "fill") || g_str_equal(name, "stroke");
    if (!is_listed(attributes, name) || (g_str_equal(name, "href") && !link_is_safe(value)) ||
        (paints && !g_regex_match_simple("^(#?\\w+|rgba?\\([\\d\\s,.%]*\\))$", value, 0, 0)))
        return NULL;
    return g_strdup(value);
}

static void append_attributes(const RawHtml *raw, GString *html, const char *text, Place place) {
    static GRegex *pattern;
    pattern = pattern ?: g_regex_new(ATTRIBUTE, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *written = g_match_info_fetch(match, 1);
        g_autofree char *name = g_ascii_strdown(written, -1);
        g_autofree char *given = g_match_info_fetch(match, 2);
        g_autofree char *value = safe_value(raw, name, given ?: "", place);
        if (!value)
            continue;
        markup_printf(html, " %s=\"", name);
        append_text(html, value, strlen(value));
        g_string_append_c(html, '"');
    }
}

static void close_down_to(RawHtml *raw, GString *html, size_t depth) {
    while (raw->open->len > depth)
        markup_printf(html, "</%s>", (char *)g_ptr_array_steal_index(raw->open, raw->open->len - 1));
}

static void append_tag(RawHtml *raw, GString *html, const GMatchInfo *tag, const char *name, Place place) {
    enum { DEEPEST = 200 };
    g_autofree char *slash = g_match_info_fetch_named(tag, "slash");
    g_autofree char *rest = g_match_info_fetch_named(tag, "rest");
    size_t depth = raw->open->len;
    if (*slash) {
        while (depth > 0 && raw->open->pdata[depth - 1] != name)
            depth--;
        if (depth > 0)
            close_down_to(raw, html, depth - 1);
    } else if (depth < DEEPEST) {
        markup_printf(html, "<%s", name);
        append_attributes(raw, html, rest, place);
        g_string_append_c(html, '>');
        if (!is_listed(void_elements, name))
            g_ptr_array_add(raw->open, (char *)name);
        if (g_str_has_suffix(rest, "/"))
            close_down_to(raw, html, depth);
    }
}

RawHtml raw_html_start(const Plan *plan) {
    return (RawHtml){plan, g_ptr_array_new()};
}

void raw_html_append(RawHtml *raw, GString *html, const char *piece, Place place) {
    static GRegex *pattern;
    pattern = pattern
                  ?: g_regex_new("<!--.*?(?:-->|$)|<(?<slash>/?)(?<name>[a-zA-Z][a-zA-Z0-9]*+)"
                                 "(?<rest>(?:\\s++" ATTRIBUTE ")*+\\s*+/?)>",
                                 G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    int done = 0;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, piece, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *written = g_match_info_fetch_named(match, "name");
        g_autofree char *name = written && *written ? g_ascii_strdown(written, -1) : NULL;
        if (name && !is_listed(elements, name))
            continue;
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        append_text(html, piece + done, start - done);
        done = end;
        if (name)
            append_tag(raw, html, match, g_intern_string(name), place);
    }
    append_text(html, piece + done, strlen(piece + done));
}

void raw_html_finish(RawHtml *raw, GString *html) {
    close_down_to(raw, html, 0);
    g_ptr_array_unref(raw->open);
}
