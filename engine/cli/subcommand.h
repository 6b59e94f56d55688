/* The commands of the program. A new one is one file that defines a Subcommand, and one row in subcommand.c.
 */
#pragma once

#include "cli/status.h"

enum { MOST_FLAG_GROUPS = 8, ANY_NUMBER = G_MAXINT };

typedef struct {
    const char *name;
    const char *operands; /* as the usage line shows them */
    int fewest, most;     /* operands */
    const char *summary;
    const char *details; /* what ends its help, or NULL */
    const GOptionEntry *flags[MOST_FLAG_GROUPS];
    /* Called once the flags are stored. OPERANDS ends with NULL. */
    Status (*perform)(char **operands);
    /* Unless it is NULL, called instead when there is a "--", with the words after that as COMMAND. */
    Status (*perform_on_command)(char **operands, char **command);
} Subcommand;

/* Ends with NULL. */
extern const Subcommand *const subcommands[];

const Subcommand *subcommand_find(const char *name, GError **error);
/* ARGV starts with the command's own name. */
Status subcommand_call(const Subcommand *subcommand, char **argv);

void subcommand_print_help(const Subcommand *subcommand);
void subcommands_print_overview(void);
