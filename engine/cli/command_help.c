/* The reference, printed from the same tables that check a notebook. */
#include "base/suggest.h"
#include "blocks/kind.h"
#include "cli/reference.h"
#include "cli/subcommand.h"

#include <stdio.h>

static void print_option(const Option *option) {
    g_autofree char *description = reference_describe_option(option);
    printf("  %-16s %s\n", option->name, description);
}

static void print_kind(const Kind *kind) {
    printf("{%s} %s.\n\nOptions:\n", kind->name, kind->summary);
    const Option *option;
    for (size_t i = 0; (option = kind_option(kind, i)); i++)
        print_option(option);
}

static void print_function(const Function *function) {
    g_autofree char *signature = reference_signature(function);
    printf("  %s\n      %s\n", signature, function->summary);
}

static void print_functions(void) {
    for (size_t i = 0; function_at(i); i++)
        print_function(function_at(i));
}

static void print_front_matter(void) {
    for (size_t i = 0; reference_front_matter_option(i); i++)
        print_option(reference_front_matter_option(i));
}

static const struct {
    const char *name, *summary;
    void (*print)(void);
} topics[] = {
    {"functions", "the functions of expressions", print_functions},
    {"front-matter", "the options at the top of a notebook", print_front_matter},
};

static void print_contents(void) {
    subcommands_print_overview();
    puts("\nKinds of block (perfnote help KIND):");
    for (const Kind *const *kind = kinds; *kind; kind++)
        printf("  %-13s %s\n", (*kind)->name, (*kind)->summary);
    puts("\nMore (perfnote help TOPIC):");
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        printf("  %-13s %s\n", topics[i].name, topics[i].summary);
}

/* Prints all that goes by NAME: "check" is both a kind and a command. */
static bool print_topic(const char *name) {
    const Kind *kind = kind_find(name, NULL);
    const Function *function = function_find(name, NULL);
    const Subcommand *subcommand = subcommand_find(name, NULL);
    if (subcommand)
        subcommand_print_help(subcommand);
    if (kind)
        print_kind(kind);
    if (function)
        print_function(function);
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        if (g_str_equal(name, topics[i].name)) {
            topics[i].print();
            return true;
        }
    return kind || function || subcommand;
}

static Status say_unknown(const char *name) {
    g_auto(Suggester) names = suggester_for(name);
    for (const Kind *const *kind = kinds; *kind; kind++)
        suggester_offer(&names, (*kind)->name);
    for (const Subcommand *const *each = subcommands; *each; each++)
        suggester_offer(&names, (*each)->name);
    for (size_t i = 0; function_at(i); i++)
        suggester_offer(&names, function_at(i)->name);
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        suggester_offer(&names, topics[i].name);
    say("there is no help on \"%s\"%s", name, suggester_hint(&names));
    return STATUS_INVALID;
}

static Status perform(char **operands) {
    if (!operands[0])
        print_contents();
    else if (!print_topic(operands[0]))
        return say_unknown(operands[0]);
    return STATUS_WELL;
}

const Subcommand command_help = {.name = "help",
                                 .operands = "[TOPIC]",
                                 .most = 1,
                                 .summary = "Describe a kind of block, a function or a command",
                                 .perform = perform};
