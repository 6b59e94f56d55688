#include "blocks/block.h"

#include "base/text.h"

#include <string.h>

static const Setting *find_setting(const Block *block, const char *name) {
    return setting_get(block->fence->options, name) ?: setting_get(block->defaults, name);
}

char *block_spell_name(const char *name) {
    return g_strdelimit(g_strdup(name), "-.", '_');
}

static void read_name(Block *block, Mistakes *mistakes) {
    const Setting *label = setting_get(block->fence->options, "label");
    if (!label || !label->text)
        return;
    g_autofree char *spelled = block_spell_name(label->text);
    enum { LONGEST_NAME = 100 };
    if (strlen(spelled) > LONGEST_NAME) {
        mistakes_add(mistakes, label->place, "a name may have at most %d characters", LONGEST_NAME);
        return;
    }
    if (!text_is_identifier(spelled)) {
        mistakes_add(mistakes, label->place,
                     "\"%s\" cannot be a name; start with a letter, and use letters, digits, _ and -",
                     label->text);
        return;
    }
    block->name = label->text;
    if (!block->kind || (block->kind->role < ROLE_QUESTION && !block->kind->names_another))
        block->value_name = g_steal_pointer(&spelled);
}

static Prose *parse_inner_prose(const char *text, Place place, const char *root, Mistakes *mistakes) {
    Prose *prose = prose_parse(text, place, root, mistakes);
    for (size_t i = 0; i < prose->parts->len; i++)
        if (prose_part(prose, i)->type == PART_BLOCK)
            mistakes_add(
                mistakes, prose_part(prose, i)->place,
                "a block cannot stand inside another; move it out, or drop its braces to only show it");
    return prose;
}

static Prose *parse_caption(const Block *block, const char *name, const char *root, Mistakes *mistakes) {
    const Setting *caption = find_setting(block, name);
    return caption && caption->text ? parse_inner_prose(caption->text, caption->place, root, mistakes) : NULL;
}

static void check_option_names(const Block *block, Mistakes *mistakes) {
    for (size_t i = 0; i < block->fence->options->items->len; i++) {
        const Setting *setting = setting_item(block->fence->options, i);
        g_autoptr(GError) error = NULL;
        kind_find_option(block->kind, setting->key, &error);
        mistakes_take(mistakes, setting->key_place, &error);
    }
}

Block *block_new(Fence *fence, const Setting *defaults, const char *root, Mistakes *mistakes) {
    g_autoptr(GError) error = NULL;
    Block *block = g_new(Block, 1);
    *block = (Block){kind_find(fence->kind, &error), fence, .defaults = defaults};
    if (block->kind && block->kind->body_is_options)
        setting_add_parsed(fence->options, fence->body, fence->body_place, &error);
    mistakes_take(mistakes, fence->place, &error);
    read_name(block, mistakes);
    if (!block->kind)
        return block;
    check_option_names(block, mistakes);
    if (block->kind->role >= ROLE_QUESTION) {
        block->defaults = NULL;
        block->prose = parse_inner_prose(fence->body, fence->body_place, root, mistakes);
    }
    block->figure_caption = parse_caption(block, "fig-cap", root, mistakes);
    block->table_caption = parse_caption(block, "tbl-cap", root, mistakes);
    return block;
}

void block_free(Block *block) {
    g_clear_pointer(&block->prose, prose_free);
    g_clear_pointer(&block->figure_caption, prose_free);
    g_clear_pointer(&block->table_caption, prose_free);
    g_free(block->value_name);
    g_free(block);
}

Value *block_options(const Block *block, const Scope *scope, const Value *variables, const Value *first,
                     Mistakes *mistakes) {
    g_autoptr(Scope) swept = scope_new(scope);
    for (size_t i = 0; i < value_field_count(variables); i++)
        scope_set(swept, value_field(variables, i)->name, value_ref(value_field(variables, i)->value));
    Value *options = value_record();
    const Option *option;
    for (size_t i = 0; (option = kind_option(block->kind, i)); i++) {
        const Setting *setting = find_setting(block, option->name);
        if (!setting && option->required)
            mistakes_add(mistakes, block->fence->place, "%s needs the option %s: %s", block->kind->name,
                         option->name, option->summary);
        bool is_fixed = option->unswept || option->showing;
        const Value *known = is_fixed ? value_get(first, option->name) : NULL;
        if (known)
            value_set(options, option->name, value_ref(known));
        else
            option_store(options, option, setting, is_fixed ? scope : swept, mistakes);
    }
    return options;
}

Place block_option_place(const Block *block, const char *name) {
    const Setting *setting = find_setting(block, name);
    return setting ? setting->place : block->fence->place;
}

Place block_line_place(const Block *block, int line) {
    Place place = block->fence->body_place;
    place.line += line - 1;
    return line ? place : block->fence->place;
}

bool block_has_body(const Block *block) {
    return block->fence->body[strspn(block->fence->body, " \t\n")] != '\0';
}

char *block_title(const Block *block) {
    return g_strjoin(" ", block->fence->kind, block->name, NULL);
}

/* With the hyphen, so that `echo -n` does not mention n, nor branch-misses misses. */
static bool is_word_character(char character) {
    return g_ascii_isalnum(character) || character == '_' || character == '-';
}

static bool text_mentions(const char *text, const char *name) {
    for (const char *at = text; at && (at = strstr(at, name)); at++)
        if ((at == text || !is_word_character(at[-1])) && !is_word_character(at[strlen(name)]))
            return true;
    return false;
}

static bool setting_mentions(const Setting *setting, const char *name) {
    for (size_t i = 0; i < setting->items->len; i++)
        if (setting_mentions(setting_item(setting, i), name))
            return true;
    return text_mentions(setting->text, name);
}

bool block_mentions(const Block *block, const char *name) {
    for (size_t i = 0; i < block->fence->options->items->len; i++) {
        const Setting *setting = setting_item(block->fence->options, i);
        if (setting_mentions(setting, name) && !kind_find_option(block->kind, setting->key, NULL)->showing)
            return true;
    }
    return text_mentions(block->fence->body, name);
}

bool block_uses(const Block *block, const Block *other) {
    if (!other->value_name)
        return false;
    for (const char *const *field = other->kind->exports; field && *field; field++) {
        g_autofree char *variable = g_strjoin("_", other->value_name, *field, NULL);
        if (block_mentions(block, variable))
            return true;
    }
    return block_mentions(block, other->name) ||
           (block->kind->names_another && g_strcmp0(block->name, other->name) == 0);
}

bool block_is_in_edition(const Block *block, bool solutions) {
    const Setting *edition = find_setting(block, "edition");
    if (block->kind->role == ROLE_SOLUTION)
        return solutions;
    return !edition || !edition->text ||
           g_ascii_strcasecmp(edition->text, solutions ? "student" : "teacher") != 0;
}
