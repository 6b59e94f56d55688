#include "cli/subcommand.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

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

/* The next file to be opened would take the number of a closed stream, and receive all that is printed. */
static void fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

int main(int argc, char **argv) {
    fill_closed_streams();
    /* All text is UTF-8 and all numbers have a decimal point, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    setvbuf(stdout, NULL, _IOLBF, 0);
    Status status = dispatch(argv + (argc > 0));
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    say("cannot write to standard output: %s", g_strerror(errno));
    return status_worse(status, STATUS_PROBLEM);
}
