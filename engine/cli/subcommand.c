#include "cli/subcommand.h"

#include "base/suggest.h"

#include <stdio.h>

/* The row NAME stands for the Subcommand command_NAME. */
// clang-format off
#define SUBCOMMANDS(ROW) \
    ROW(run) \
    ROW(render) \
    ROW(preview) \
    ROW(check) \
    ROW(eval) \
    ROW(flame) \
    ROW(compare) \
    ROW(new) \
    ROW(handout) \
    ROW(submit) \
    ROW(verify) \
    ROW(grade) \
    ROW(doctor) \
    ROW(help)
// clang-format on

#define DECLARATION(name) extern const Subcommand command_##name;
#define ADDRESS(name) &command_##name,

SUBCOMMANDS(DECLARATION)
const Subcommand *const subcommands[] = {SUBCOMMANDS(ADDRESS) NULL};

const Subcommand *subcommand_find(const char *name, GError **error) {
    g_auto(Suggester) names = suggester_for(name);
    for (const Subcommand *const *each = subcommands; *each; each++) {
        if (g_str_equal(name, (*each)->name))
            return *each;
        suggester_offer(&names, (*each)->name);
    }
    if (g_str_has_suffix(name, ".md"))
        fail(error, "a command comes first, as in: perfnote run %s", name);
    fail(error, "there is no command \"%s\"%s", name, suggester_hint(&names));
    return NULL;
}

static GOptionContext *parser_of(const Subcommand *subcommand) {
    g_autofree char *name = g_strconcat("perfnote ", subcommand->name, NULL);
    g_set_prgname(name);
    GOptionContext *parser = g_option_context_new(subcommand->operands);
    g_option_context_set_summary(parser, subcommand->summary);
    g_option_context_set_description(parser, subcommand->details);
    for (size_t i = 0; i < MOST_FLAG_GROUPS && subcommand->flags[i]; i++)
        g_option_context_add_main_entries(parser, subcommand->flags[i], NULL);
    return parser;
}

/* GOption leaves the first "--" among the operands when one after it starts with a dash. */
static void drop_separator(char **argv) {
    while (*argv && !g_str_equal(*argv, "--"))
        argv++;
    g_free(*argv);
    for (; *argv; argv++)
        argv[0] = argv[1];
}

/* Cuts ARGV short at "--", and returns the words from there on. */
static char **take_command(char **argv) {
    while (*argv && !g_str_equal(*argv, "--"))
        argv++;
    char **command = g_strdupv(argv);
    for (; *argv; argv++)
        g_clear_pointer(argv, g_free);
    return command;
}

static bool parse(const Subcommand *subcommand, char ***argv, GError **error) {
    g_autoptr(GOptionContext) parser = parser_of(subcommand);
    if (!g_option_context_parse_strv(parser, argv, error))
        return false;
    drop_separator(*argv);
    int count = (int)g_strv_length(*argv) - 1;
    if (count > subcommand->most && subcommand->most > subcommand->fewest + 1)
        return fail(error, "%s takes at most %d arguments, and has %d", subcommand->name, subcommand->most,
                    count);
    if (count > subcommand->most)
        return fail(error, "\"%s\" is one argument too many", (*argv)[subcommand->most + 1]);
    return count >= subcommand->fewest || fail(error, "%s needs %s", subcommand->name, subcommand->operands);
}

Status subcommand_call(const Subcommand *subcommand, char **argv) {
    g_auto(GStrv) arguments = g_strdupv(argv);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) command = subcommand->perform_on_command ? take_command(arguments) : NULL;
    if (parse(subcommand, &arguments, &error))
        return command && *command ? subcommand->perform_on_command(arguments + 1, command + 1)
                                   : subcommand->perform(arguments + 1);
    say("%s; see perfnote %s --help", error->message, subcommand->name);
    return STATUS_INVALID;
}

void subcommand_print_help(const Subcommand *subcommand) {
    g_autoptr(GOptionContext) parser = parser_of(subcommand);
    g_autofree char *help = g_option_context_get_help(parser, TRUE, NULL);
    g_print("%s", help);
}

void subcommands_print_overview(void) {
    puts("perfnote runs a Markdown notebook and writes a lab report.\n\n"
         "Usage: perfnote COMMAND [OPTION...] [ARGUMENT...]\n\nCommands:");
    for (const Subcommand *const *each = subcommands; *each; each++)
        printf("  %-9s %s\n", (*each)->name, (*each)->summary);
    puts("\nperfnote COMMAND --help lists a command's options, and perfnote help the kinds of block.");
}
