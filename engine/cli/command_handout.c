/* perfnote handout: writes the student's edition, with the files that it needs. */
#include "cli/copies.h"
#include "cli/flags.h"
#include "cli/job.h"
#include "cli/subcommand.h"
#include "course/edition.h"

static const GOptionEntry handout_flags[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags.out, "Write the handout into DIR", "DIR"},
    {"root", 0, 0, G_OPTION_ARG_FILENAME, &flags.root, "Allow files under DIR in the handout", "DIR"},
    {0},
};

static Status write_edition(const Edition *edition) {
    g_autoptr(Copies) copies = copies_new();
    for (guint i = 0; i < edition->files->len; i++) {
        const EditionFile *file = edition->files->pdata[i];
        g_autofree char *path = g_build_filename(flags.out, file->path, NULL);
        copies_add_shared(copies, path, file->bytes, file->is_executable);
    }
    return copies_write(copies);
}

/* The rest of a notebook may lean on a block that was taken out, and the author should be the first to know.
 */
static Status check_written(const Edition *edition) {
    g_autoptr(Mistakes) mistakes = mistakes_new();
    g_autofree char *path = g_build_filename(flags.out, edition->notebook, NULL);
    flags.root = flags.out;
    g_autoptr(Job) job = job_load(path, JOB_CHECK, mistakes);
    if (!job) {
        say_mistakes(mistakes, STATUS_PROBLEM);
        say("the handout has these mistakes once the solutions are gone; mend them in the original");
        return STATUS_PROBLEM;
    }
    g_autofree char *notebook = g_shell_quote(edition->notebook);
    say("a student starts in %s, with: perfnote run %s", flags.out, notebook);
    return STATUS_WELL;
}

static Status perform(char **operands) {
    if (!flags.out || !*flags.out) {
        say("name a folder for the handout, as in: perfnote handout %s -o handout", operands[0]);
        return STATUS_INVALID;
    }
    g_autoptr(Mistakes) mistakes = mistakes_new();
    g_autoptr(Job) job = job_load(operands[0], JOB_CHECK, mistakes);
    g_autoptr(Edition) edition = job ? edition_new(job->plan, EDITION_HANDOUT, mistakes) : NULL;
    if (!edition)
        return say_mistakes(mistakes, STATUS_INVALID);
    Status status = write_edition(edition);
    return status == STATUS_WELL ? check_written(edition) : status;
}

const Subcommand command_handout = {.name = "handout",
                                    .operands = "NOTEBOOK -o DIR",
                                    .fewest = 1,
                                    .most = 1,
                                    .summary = "Write the student's edition, with the files that it needs",
                                    .flags = {handout_flags, reach_flags},
                                    .perform = perform};
