#include "cli/subcommand.h"
#include "course/submission_audit.h"
#include "os/file.h"

static char *unpack_folder, *page_path;
static gboolean strict;

static const GOptionEntry verify_flags[] = {
    {"unpack", 0, 0, G_OPTION_ARG_FILENAME, &unpack_folder,
     "Write its sources and record into the new folder DIR", "DIR"},
    {"page", 0, 0, G_OPTION_ARG_FILENAME, &page_path,
     "Write the page that this machine makes of them to FILE", "FILE"},
    {"strict", 0, 0, G_OPTION_ARG_NONE, &strict,
     "Fail unless this machine draws each chart and formula alike", NULL},
    {0},
};

static bool unpack(const Submission *submission, GError **error) {
    if (!submission_unpack(submission, unpack_folder, error))
        return false;
    g_autofree char *record = g_build_filename(unpack_folder, "submitted.record", NULL);
    bool has_record = g_hash_table_size(submission->record) > 0;
    if (has_record && !archive_write(submission->record, record, ARCHIVE_CREATE, error))
        return false;
    say("unpacked %s/%s%s%s", unpack_folder, submission->notebook, has_record ? " and its record, " : "",
        has_record ? record : "");
    return true;
}

static void say_lines(const char *path, const char *lead, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    say_line("%s: %s %s", path, lead, lines[0]);
    for (char **line = lines + 1; *line; line++)
        say_line("%s", *line);
}

static Status say_other_release(const char *path, const Submission *submission, const Audit *audit) {
    say_line("%s: cannot be verified here: it says that another release made it (perfnote %s, build %.8s)",
             path, submission->program_version, submission->build_hash);
    if (audit->only_dress)
        say_line("%s: its content follows from its sources; its style or script is not this release's", path);
    else
        say_lines(path, "this release makes another page, first", audit->difference);
    say("that is no sign of tampering; verify it with that release, or read the page that --page FILE makes");
    return STATUS_INVALID;
}

static Status say_verdict(const char *path, const Submission *submission, const Audit *audit) {
    if (audit->verdict == AUDIT_OTHER_RELEASE)
        return say_other_release(path, submission, audit);
    if (audit->verdict == AUDIT_ALTERED) {
        say_lines(path, "altered: it differs from its sources and record", audit->difference);
        return STATUS_PROBLEM;
    }
    say_line("%s: consistent: the page follows from the sources and record inside%s", path,
             audit->unconfirmed ? ", apart from its drawings" : "");
    if (audit->unconfirmed)
        say_line(
            "%s: NOT verified: %zu of %zu charts and formulas, which this machine draws otherwise or not at "
            "all. They could show anything; read the page that --page FILE makes",
            path, audit->unconfirmed, audit->drawings);
    say("this shows consistency, not authenticity: a record can be forged, and only measuring again tests "
        "it");
    return strict && audit->unconfirmed ? STATUS_PROBLEM : STATUS_WELL;
}

static Status perform(char **operands) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Submission) submission = submission_read(operands[0], &error);
    if (!submission && g_file_test(operands[0], G_FILE_TEST_IS_REGULAR))
        g_prefix_error(&error, "%s: ", operands[0]);
    if (!submission || (unpack_folder && !unpack(submission, &error)))
        return say_error(error, STATUS_INVALID);
    say_line("%s: %s, by %s (id %s)", operands[0], submission->notebook,
             *submission->name ? submission->name : "nobody named",
             *submission->id ? submission->id : "none");
    g_autoptr(Audit) audit = submission_audit(submission, &error);
    if (!audit) {
        g_prefix_error(&error, "%s: ", operands[0]);
        return say_error(error, STATUS_INVALID);
    }
    if (page_path && !file_create(page_path, g_bytes_get_data(audit->own_page, NULL),
                                  g_bytes_get_size(audit->own_page), &error))
        return say_error(error, STATUS_INVALID);
    return say_verdict(operands[0], submission, audit);
}

const Subcommand command_verify = {.name = "verify",
                                   .operands = "SUBMISSION",
                                   .fewest = 1,
                                   .most = 1,
                                   .summary = "Check that a submission's page follows from what is inside it",
                                   .flags = {verify_flags},
                                   .perform = perform};
