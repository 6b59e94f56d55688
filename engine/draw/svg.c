/* The SVG is parsed, and written anew from what the allow-lists name. Nothing is copied through: names come
 * from the lists and all text is escaped, so an HTML parser and an XML parser see the same tree. On the way,
 * gnuplot's unused definitions, empty groups and repeated attributes are dropped. */
#include "draw/svg.h"

#include "base/text.h"

#include <libxml/parser.h>
#include <stdio.h>
#include <string.h>

enum { LARGEST_SVG_BYTES = 16 << 20, DEEPEST_REFERENCE = 8, DEEPEST_ELEMENT = 256 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

static const char elements[] = "g path use text tspan polygon polyline rect circle ellipse line defs image "
                               "pattern clipPath linearGradient stop filter feFlood feComposite";

/* The attributes that children inherit, with the values that the root gives them. */
static const struct {
    const char *name, *initial;
} inherited[] = {{"fill", "none"},
                 {"stroke", "currentColor"},
                 {"color", "currentColor"},
                 {"stroke-width", "1.00"},
                 {"stroke-linecap", "round"},
                 {"stroke-linejoin", "round"},
                 {"font-family", "sans-serif"},
                 {"font-size", "13.00"},
                 {"text-anchor", "start"}};

static const char other_attributes[] =
    "d transform points x y dx dy x1 y1 x2 y2 cx cy r rx ry width height opacity fill-opacity fill-rule "
    "stroke-opacity stroke-dasharray font-weight font-style baseline-shift shape-rendering visibility "
    "clip-path filter filterUnits flood-color flood-opacity in in2 operator result patternUnits "
    "gradientUnits offset stop-color preserveAspectRatio";

typedef struct {
    const char *values[G_N_ELEMENTS(inherited)];
    bool defining; /* in a definition, which inherits from wherever it is used */
} Context;

typedef struct {
    GString *out;
    const char *id_prefix;
    GHashTable *definitions; /* id to the child of a <defs> that has it */
    GHashTable *used;        /* of those children */
} Cleaner;

static bool is_named(const xmlNode *node, const char *name) {
    return node->type == XML_ELEMENT_NODE && g_str_equal(node->name, name);
}

static const char *value_of(const xmlAttr *attribute) {
    const xmlNode *text = attribute ? attribute->children : NULL;
    return text && text->type == XML_TEXT_NODE ? (const char *)text->content : "";
}

static const char *attribute_of(const xmlNode *node, const char *name) {
    return value_of(xmlHasProp(node, (const xmlChar *)name));
}

static bool consists_of(const char *text, const char *punctuation) {
    while (g_ascii_isalnum(*text) || (*text && strchr(punctuation, *text)))
        text++;
    return !*text;
}

/* The id in href="#id" or in "url(#id)", or NULL. */
static char *referenced_id(const xmlAttr *attribute) {
    const char *value = value_of(attribute);
    if (*value == '#' && g_str_equal(attribute->name, "href"))
        return g_strdup(value + 1);
    if (g_str_has_prefix(value, "url(#") && g_str_has_suffix(value, ")"))
        return g_strndup(value + strlen("url(#"), strlen(value) - strlen("url(#)"));
    return NULL;
}

static void find_definitions(Cleaner *cleaner, xmlNode *parent) {
    for (xmlNode *node = xmlFirstElementChild(parent); node; node = xmlNextElementSibling(node)) {
        if (is_named(parent, "defs"))
            g_hash_table_insert(cleaner->definitions, (char *)attribute_of(node, "id"), node);
        else
            find_definitions(cleaner, node);
    }
}

static void find_uses(Cleaner *cleaner, xmlNode *node, int depth) {
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
        g_autofree char *id = referenced_id(attribute);
        xmlNode *definition = id ? g_hash_table_lookup(cleaner->definitions, id) : NULL;
        if (definition && depth < DEEPEST_REFERENCE && g_hash_table_add(cleaner->used, definition))
            find_uses(cleaner, definition, depth + 1);
    }
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        if (!is_named(child, "defs") && depth == 0)
            find_uses(cleaner, child, depth);
}

/* One spelling for each colour, so that chart.css can select it. BUFFER may hold the result. */
static const char *plain_colour(const char *value, char buffer[static 8]) {
    unsigned char red, green, blue;
    if (g_str_has_prefix(value, "rgb(") &&
        sscanf(value, "rgb(%3hhu ,%3hhu ,%3hhu", &red, &green, &blue) == 3) {
        g_snprintf(buffer, 8, "#%02x%02x%02x", red, green, blue);
        value = buffer;
    }
    if (g_str_equal(value, "black") || g_str_equal(value, "#000000"))
        return "currentColor";
    return g_str_equal(value, "white") ? "#ffffff" : value;
}

/* Without quotes, colons, slashes and backslashes, and without functions but for a transform, a value cannot
 * name anything outside. */
static void append_plain(GString *out, const char *name, const char *value) {
    char buffer[8];
    value = plain_colour(value, buffer);
    if (!consists_of(value, g_str_equal(name, "transform") ? " \t\n.,+-()" : " \t\n.,+-#%"))
        return;
    g_string_append_c(out, ' ');
    g_string_append(out, name);
    g_string_append(out, "=\"");
    for (; *value; value++)
        if (!g_ascii_isspace(*value) || g_ascii_isgraph(value[1]))
            g_string_append_c(out, *value);
    g_string_append_c(out, '"');
}

/* False if the element inherits that value anyway. */
static bool changes_context(Context *context, size_t index, const char *value) {
    const char *current = context->values[index];
    if (g_str_equal(value, "black"))
        value = "currentColor";
    context->values[index] = value;
    return context->defining || !g_str_equal(current, value);
}

static bool is_needed(Context *context, const char *name, const char *value) {
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++)
        if (g_str_equal(name, inherited[i].name))
            return changes_context(context, i, value);
    return text_has_word(other_attributes, name, strlen(name));
}

/* gnuplot styles its fill patterns in CSS, which would be the only reason to allow any. */
static void append_style(GString *out, const xmlNode *node, const char *style, Context *context) {
    g_auto(GStrv) declarations = g_strsplit(style, ";", 8);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **declaration = declarations; context->defining && *declaration; declaration++) {
        char *colon = strchr(*declaration, ':');
        if (!colon)
            continue;
        *colon = '\0';
        char *name = g_strstrip(*declaration);
        if (text_has_word("fill stroke color", name, strlen(name)) && !xmlHasProp(node, (xmlChar *)name) &&
            g_hash_table_add(seen, name))
            append_plain(out, name, g_strstrip(colon + 1));
    }
}

static void append_attribute(Cleaner *cleaner, const xmlNode *node, const xmlAttr *attribute,
                             Context *context) {
    const char *name = (const char *)attribute->name, *value = value_of(attribute);
    bool is_link = g_str_equal(name, "href");
    if (is_link ? attribute != xmlHasProp(node, attribute->name) : attribute->ns != NULL)
        return;
    g_autofree char *id = referenced_id(attribute);
    if (id && (!g_hash_table_contains(cleaner->definitions, id) || !consists_of(id, "_-")))
        return;
    if (is_link) {
        const char *png = "data:image/png;base64,";
        if (id && *value == '#' && is_named(node, "use"))
            markup_printf(cleaner->out, " href=\"#%s%s\"", cleaner->id_prefix, id);
        else if (is_named(node, "image") && g_str_has_prefix(value, png) &&
                 consists_of(value + strlen(png), "+/= \n"))
            markup_printf(cleaner->out, " href=\"%s\"", value);
    } else if (g_str_equal(name, "id")) {
        if (g_hash_table_contains(cleaner->used, node) && consists_of(value, "_-"))
            markup_printf(cleaner->out, " id=\"%s%s\"", cleaner->id_prefix, value);
    } else if (g_str_equal(name, "style")) {
        append_style(cleaner->out, node, value, context);
    } else if (is_needed(context, name, value)) {
        if (id)
            markup_printf(cleaner->out, " %s=\"url(#%s%s)\"", name, cleaner->id_prefix, id);
        else
            append_plain(cleaner->out, name, value);
    }
}

/* gnuplot writes a path that only moves for each tick of length zero, and an unpainted background. */
static bool is_kept(const xmlNode *node) {
    if (is_named(node, "rect") && g_str_equal(attribute_of(node->parent, "id"), "gnuplot_canvas"))
        return !g_str_equal(attribute_of(node, "fill"), "none");
    if (is_named(node, "path"))
        return strpbrk(attribute_of(node, "d"), "LlHhVvCcSsQqTtAa") != NULL;
    return node->type == XML_ELEMENT_NODE &&
           text_has_word(elements, (const char *)node->name, xmlStrlen(node->name));
}

static void append_element(Cleaner *cleaner, const xmlNode *node, Context context);

static void append_children(Cleaner *cleaner, const xmlNode *parent, Context context) {
    bool holds_text = is_named(parent, "text") || is_named(parent, "tspan");
    bool holds_definitions = is_named(parent, "defs");
    context.defining |= holds_definitions;
    for (const xmlNode *node = parent->children; node; node = node->next) {
        if (node->type == XML_TEXT_NODE && holds_text)
            markup_append(cleaner->out, (const char *)node->content);
        if (!is_kept(node))
            continue;
        /* Only a whole definition may use another, so that references cannot multiply. */
        if (holds_definitions ? g_hash_table_contains(cleaner->used, node)
                              : !(context.defining && is_named(node, "use")))
            append_element(cleaner, node, context);
    }
}

static void append_element(Cleaner *cleaner, const xmlNode *node, Context context) {
    GString *out = cleaner->out;
    size_t start = out->len;
    g_string_append(g_string_append_c(out, '<'), (const char *)node->name);
    size_t name_end = out->len;
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        append_attribute(cleaner, node, attribute, &context);
    bool is_group = is_named(node, "g");
    if (is_group && out->len == name_end) {
        g_string_truncate(out, start);
        append_children(cleaner, node, context);
        return;
    }
    size_t content = g_string_append_c(out, '>')->len;
    append_children(cleaner, node, context);
    if (out->len > content)
        g_string_append_c(g_string_append(g_string_append(out, "</"), (const char *)node->name), '>');
    else if (is_group || is_named(node, "defs"))
        g_string_truncate(out, start);
    else
        g_string_insert_c(out, (gssize)content - 1, '/');
}

static bool read_size(const xmlNode *root, double *width, double *height) {
    char *rest = (char *)attribute_of(root, "viewBox");
    double box[4];
    for (size_t i = 0; i < G_N_ELEMENTS(box); i++)
        box[i] = g_ascii_strtod(rest, &rest);
    *width = box[2];
    *height = box[3];
    return *width >= 1 && *width <= 1e5 && *height >= 1 && *height <= 1e5;
}

static bool nests_within(xmlNode *parent, int depth) {
    for (xmlNode *node = xmlFirstElementChild(parent); node; node = xmlNextElementSibling(node))
        if (depth == 0 || !nests_within(node, depth - 1))
            return false;
    return true;
}

static xmlDoc *parse(const char *svg, GError **error) {
    size_t length = strlen(svg);
    /* Entities are declared in an internal subset; without one, none can be expanded or fetched. */
    if (length > LARGEST_SVG_BYTES || strstr(svg, "<!ENTITY") || strstr(svg, "<!ATTLIST")) {
        fail(error, "the figure is over %d MiB, or declares entities", LARGEST_SVG_BYTES >> 20);
        return NULL;
    }
    /* Without HUGE, libxml2 may give up after 10 MB. With it, the depth is ours to limit. */
    xmlDoc *document =
        xmlReadMemory(svg, (int)length, NULL, "UTF-8",
                      XML_PARSE_HUGE | XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                          XML_PARSE_NOCDATA | XML_PARSE_IGNORE_ENC | XML_PARSE_COMPACT);
    if (!document)
        fail(error, "the figure is not well-formed SVG");
    return document;
}

bool svg_append_clean(GString *out, const char *svg, const char *id_prefix, const char *title,
                      GError **error) {
    g_autoptr(xmlDoc) document = parse(svg, error);
    if (!document)
        return false;
    xmlNode *root = xmlDocGetRootElement(document);
    double width, height;
    if (!root || !is_named(root, "svg") || !read_size(root, &width, &height))
        return fail(error, "the figure is not SVG with a viewBox");
    if (!nests_within(root, DEEPEST_ELEMENT))
        return fail(error, "the figure nests more than %d elements", DEEPEST_ELEMENT);
    g_autoptr(GHashTable) definitions = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    Cleaner cleaner = {out, id_prefix, definitions, used};
    find_definitions(&cleaner, root);
    find_uses(&cleaner, root, 0);

    markup_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"chart\" role=\"img\" aria-label=\"%s\" "
                  "viewBox=\"0 0 %.6g %.6g\"",
                  title ? title : "Chart", width, height);
    Context context = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++) {
        context.values[i] = inherited[i].initial;
        append_plain(out, inherited[i].name, inherited[i].initial);
    }
    g_string_append_c(out, '>');
    append_children(&cleaner, root, context);
    g_string_append(out, "</svg>");
    return true;
}
