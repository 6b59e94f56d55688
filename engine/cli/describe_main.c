/* A tool of the build, which is not installed. It prints a manual page or a completion script from
 * scripts/reference/, with each {{slot}} filled from the tables that the program itself goes by. */
#include "blocks/kind.h"
#include "cli/reference.h"
#include "cli/subcommand.h"
#include "os/file.h"
#include "readers/reader.h"

#include <stdio.h>

/* A line of roff: START, and then TEXT, which stays text. */
static void add_line(GString *out, const char *start, const char *text) {
    g_string_append_printf(out, "%s\\&", start);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '-')
            g_string_append(out, "\\-");
        else if (character > '~' || strchr("\\\"'`^~", *at))
            g_string_append_printf(out, "\\[u%04X]", character);
        else
            g_string_append_c(out, *at);
    }
    g_string_append_c(out, '\n');
}

static void add_entry(GString *out, const char *term, const char *description) {
    add_line(out, ".TP\n.B ", term);
    add_line(out, "", description);
}

static void each_flag(GString *out, const Subcommand *command, void (*add)(GString *, const GOptionEntry *)) {
    for (size_t i = 0; i < MOST_FLAG_GROUPS && command->flags[i]; i++)
        for (const GOptionEntry *flag = command->flags[i]; flag->long_name; flag++)
            if (!(flag->flags & G_OPTION_FLAG_HIDDEN))
                add(out, flag);
}

static void add_flag_entry(GString *out, const GOptionEntry *flag) {
    g_autoptr(GString) term = g_string_new(NULL);
    if (flag->short_name)
        g_string_append_printf(term, "-%c, ", flag->short_name);
    g_string_append_printf(term, "--%s", flag->long_name);
    if (flag->arg_description)
        g_string_append_printf(term, " %s", flag->arg_description);
    add_entry(out, term->str, flag->description);
}

static void add_commands(GString *out) {
    for (const Subcommand *const *each = subcommands; *each; each++) {
        g_autofree char *usage = g_strjoin(" ", "perfnote", (*each)->name, (*each)->operands, NULL);
        add_line(out, ".SS ", usage);
        add_line(out, "", (*each)->summary);
        each_flag(out, *each, add_flag_entry);
    }
}

static void add_option(GString *out, const Option *option) {
    g_autofree char *description = reference_describe_option(option);
    add_entry(out, option->name, description);
}

static void add_front_matter(GString *out) {
    for (size_t i = 0; reference_front_matter_option(i); i++)
        add_option(out, reference_front_matter_option(i));
}

/* A kind with no options of its own has just those that its role gives it. */
static bool comes_with_role(const Option *option, Role role) {
    const Kind bare = {.role = role};
    for (size_t i = 0; kind_option(&bare, i); i++)
        if (kind_option(&bare, i) == option)
            return true;
    return false;
}

static void add_options_beyond(GString *out, const Kind *kind, Role role) {
    for (size_t i = 0; kind_option(kind, i); i++)
        if (!comes_with_role(kind_option(kind, i), role))
            add_option(out, kind_option(kind, i));
}

static void add_common_options(GString *out) {
    const Kind bare = {.role = ROLE_COMPUTES};
    for (size_t i = 0; kind_option(&bare, i); i++)
        add_option(out, kind_option(&bare, i));
}

static void add_executing_options(GString *out) {
    add_options_beyond(out, &(Kind){.role = ROLE_EXECUTES}, ROLE_COMPUTES);
}

static void add_kinds(GString *out) {
    for (const Kind *const *kind = kinds; *kind; kind++) {
        g_autofree char *title =
            g_strdup_printf("{%s}%s", (*kind)->name, (*kind)->role == ROLE_EXECUTES ? " (executes)" : "");
        add_line(out, ".SS ", title);
        add_line(out, "", (*kind)->summary);
        add_options_beyond(out, *kind, (*kind)->role);
    }
}

static void add_functions(GString *out) {
    for (size_t i = 0; function_at(i); i++) {
        g_autofree char *signature = reference_signature(function_at(i));
        add_entry(out, signature, function_at(i)->summary);
    }
}

static void add_formats(GString *out) {
    for (const Reader *const *reader = readers; *reader; reader++)
        add_entry(out, (*reader)->name, (*reader)->summary);
}

static void add_command_words(GString *out) {
    for (const Subcommand *const *each = subcommands; *each; each++)
        g_string_append_printf(out, "%s ", (*each)->name);
}

static void add_flag_word(GString *out, const GOptionEntry *flag) {
    g_string_append_printf(out, "--%s ", flag->long_name);
}

/* The items of an associative array, which bash and zsh write alike. */
static void add_flag_words(GString *out) {
    for (const Subcommand *const *each = subcommands; *each; each++) {
        g_string_append_printf(out, "\n        [%s]='", (*each)->name);
        each_flag(out, *each, add_flag_word);
        g_string_append(out, "--help'");
    }
}

static void add_topic_words(GString *out) {
    add_command_words(out);
    for (const Kind *const *kind = kinds; *kind; kind++)
        g_string_append_printf(out, "%s ", (*kind)->name);
    for (size_t i = 0; function_at(i); i++)
        g_string_append_printf(out, "%s ", function_at(i)->name);
}

static void add_format_words(GString *out) {
    for (const Reader *const *reader = readers; *reader; reader++)
        g_string_append_printf(out, "%s ", (*reader)->name);
}

static void add_version(GString *out) {
    g_string_append(out, PERFNOTE_VERSION);
}

static const struct {
    const char *slot;
    void (*add)(GString *out);
} fillers[] = {
    {"{{version}}", add_version},
    {"{{commands}}\n", add_commands},
    {"{{front-matter}}\n", add_front_matter},
    {"{{common-options}}\n", add_common_options},
    {"{{executing-options}}\n", add_executing_options},
    {"{{kinds}}\n", add_kinds},
    {"{{functions}}\n", add_functions},
    {"{{formats}}\n", add_formats},
    {"{{command-words}}", add_command_words},
    {"{{flag-words}}", add_flag_words},
    {"{{topic-words}}", add_topic_words},
    {"{{format-words}}", add_format_words},
};

int main(int argc, char **argv) {
    if (argc < 2) {
        say("usage: describe TEMPLATE [NAME-OF-STARTER-OR-CHAPTER...]");
        return STATUS_INVALID;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *text = file_read_text(argv[1], 1 << 20, &error);
    if (!text)
        return say_error(error, STATUS_INVALID);
    g_autoptr(GString) page = g_string_new(text);
    for (size_t i = 0; i < G_N_ELEMENTS(fillers); i++) {
        g_autoptr(GString) filling = g_string_new(NULL);
        fillers[i].add(filling);
        g_string_replace(page, fillers[i].slot, filling->str, 0);
    }
    g_autofree char *notebooks = g_strjoinv(" ", argv + 2);
    g_string_replace(page, "{{notebook-words}}", notebooks, 0);
    return fputs(page->str, stdout) >= 0 && fflush(stdout) == 0 ? STATUS_WELL : STATUS_PROBLEM;
}
