#include "cli/subcommand.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

static Status dispatch(char **argv) {
    const char *word = argv[0];
    if (!word || g_str_equal(word, "--help") || g_str_equal(word, "-h")) {
        subcommands_print_overview();
        return word ? STATUS_WELL : STATUS_INVALID;
    }
    if (g_str_equal(word, "--version")) {
        puts("perfnote " PERFNOTE_VERSION);
        return STATUS_WELL;
    }
    g_autoptr(GError) error = NULL;
    const Subcommand *subcommand = subcommand_find(word, &error);
    return subcommand ? subcommand_call(subcommand, argv) : say_error(error, STATUS_INVALID);
}

int main(int argc, char **argv) {
    /* All text is UTF-8 and all numbers have a decimal point, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    setvbuf(stdout, NULL, _IOLBF, 0);
    Status status = dispatch(argv + (argc > 0));
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    say("cannot write to standard output: %s", g_strerror(errno));
    return status_worse(status, STATUS_PROBLEM);
}
