/* header := "{" kind [name] {key "=" value} "}", with spaces or commas between the parts.
 * value  := quoted text | a YAML [list] or {map} | bare text, in which brackets pair up. */
#include "notebook/fence.h"

#include <string.h>

typedef struct {
    const char *start, *at;
    Place place;
    GError **error;
} Header;

static Place here(const Header *header) {
    return place_advance(header->place, header->start, header->at - header->start);
}

static char *read_word(Header *header) {
    const char *word = header->at;
    header->at += strcspn(word, " \t,={}\"'");
    return g_strndup(word, header->at - word);
}

static Setting *read_quoted(Header *header) {
    Place opening = here(header);
    char quote = *header->at++;
    Place place = here(header);
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *header->at && *header->at != quote; header->at++) {
        header->at += header->at[0] == '\\' && (header->at[1] == quote || header->at[1] == '\\');
        g_string_append_c(text, *header->at);
    }
    if (!*header->at) {
        fail_at(header->error, opening, "this quote is never closed");
        return NULL;
    }
    header->at++;
    return setting_new_scalar(g_strdup(text->str), true, place);
}

static Setting *read_value(Header *header) {
    if (*header->at == '"' || *header->at == '\'')
        return read_quoted(header);
    Place place = here(header);
    const char *start = header->at;
    for (int depth = 0; *header->at && (depth > 0 || !strchr(" \t,}", *header->at)); header->at++)
        depth += (strchr("([{", *header->at) != NULL) - (strchr(")]}", *header->at) != NULL);
    g_autofree char *text = g_strndup(start, header->at - start);
    if (!*text) {
        fail_at(header->error, place, "a value is missing after \"=\"");
        return NULL;
    }
    if (*text == '[' || *text == '{')
        return setting_parse(text, place, header->error);
    return setting_new_scalar(g_steal_pointer(&text), false, place);
}

static bool read_option(Header *header, Setting *options) {
    Place place = here(header);
    g_autofree char *word = read_word(header);
    header->at += strspn(header->at, " \t");
    if (*word && *header->at == '=') {
        header->at += 1 + strspn(header->at + 1, " \t");
        Setting *value = read_value(header);
        /* knitr writes fig.cap for Quarto's fig-cap. */
        return value && setting_add(options, g_strdelimit(word, ".", '-'), place, value, header->error);
    }
    if (!*word || options->items->len)
        return fail_at(header->error, place, "expected key=value; a value that holds spaces needs quotes");
    return setting_add(options, "label", place, setting_new_scalar(g_strdup(word), false, place),
                       header->error);
}

static bool read_options(Header *header, Setting *options) {
    for (;;) {
        header->at += strspn(header->at, " \t,");
        if (!*header->at)
            return fail_at(header->error, here(header), "the header needs a closing \"}\"");
        if (*header->at == '}')
            break;
        if (!read_option(header, options))
            return false;
    }
    header->at += 1 + strspn(header->at + 1, " \t");
    return !*header->at || fail_at(header->error, here(header), "nothing may follow the header's \"}\"");
}

static size_t option_prefix_length(const char *line) {
    return g_str_has_prefix(line, "#|") ? 2 : g_str_has_prefix(line, "//|") ? 3 : 0;
}

/* Each prefix and the space after it are blanked, not cut, so that YAML's columns are the file's. */
static void read_option_lines(Fence *fence, const char *contents, GError **error) {
    g_autoptr(GString) yaml = g_string_new(NULL);
    Place start = fence->body_place;
    for (size_t prefix; (prefix = option_prefix_length(contents)); fence->body_place.line++) {
        const char *end = strchrnul(contents, '\n');
        int indent = (int)prefix + (contents[prefix] != ' ');
        g_string_append_printf(yaml, "%*s%.*s\n", indent, "", (int)(end - contents - prefix),
                               contents + prefix);
        contents = end + (*end != '\0');
    }
    fence->body = g_strdup(contents);
    if (yaml->len)
        setting_add_parsed(fence->options, yaml->str, start, error);
}

bool fence_is_block(const char *info) {
    return info[0] == '{' && !strchr(".{=#", info[1 + strspn(info + 1, " ")]);
}

Fence *fence_parse(const char *header, Place header_place, const char *contents, Place contents_place,
                   GError **error) {
    Header reader = {header, header + 1 + strspn(header + 1, " "), header_place, error};
    Fence *fence = g_new0(Fence, 1);
    fence->place = here(&reader);
    fence->kind = read_word(&reader);
    fence->options = setting_new(SETTING_MAP, fence->place);
    fence->body_place = contents_place;
    read_options(&reader, fence->options);
    read_option_lines(fence, contents, error);
    return fence;
}

void fence_free(Fence *fence) {
    setting_free(fence->options);
    g_free(fence->kind);
    g_free(fence->body);
    g_free(fence);
}
