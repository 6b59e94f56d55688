#include "cli/flags.h"
#include "cli/job.h"
#include "cli/subcommand.h"
#include "course/submission_pack.h"

#include <stdio.h>

static void note_unanswered(const Plan *plan, Mistakes *notes) {
    for (size_t i = 0; i < plan->blocks->len; i++) {
        const Block *block = plan_block(plan, i);
        if (block->kind->role == ROLE_QUESTION && block->name && !block->answer)
            mistakes_add(notes, block->fence->place, "question %s is not answered", block->name);
    }
}

static void say_contents(const Submission *submission) {
    for (size_t i = 0; i < submission->files->len; i++) {
        const PackedFile *file = submission->files->pdata[i];
        say_line("packed %s%s", file->path, file->bytes ? "" : "/");
    }
    if (g_hash_table_size(submission->record))
        say_line("packed the record");
    if (*submission->name && *submission->id)
        say_line("by %s (id %s)", submission->name, submission->id);
    else
        say("the front matter has no %s; fill it in, so that your teacher knows whose work this is",
            *submission->name ? "id" : "author");
}

static Status save(Job *job, const Submission *submission) {
    g_autofree char *path =
        g_strconcat(flags_out_folder(), "/", job->plan->notebook->name, SUBMISSION_SUFFIX, NULL);
    g_autoptr(GError) error = NULL;
    if (!job_open_store(job, &error) || !page_check_replaceable(path, &error) ||
        !submission_write(submission, path, &error))
        return say_error(error, STATUS_INVALID);
    puts(path);
    return STATUS_WELL;
}

static Status perform(char **operands) {
    g_autoptr(Mistakes) refusals = mistakes_new(), notes = mistakes_new();
    g_autoptr(Job) job = job_load(operands[0], JOB_READ, refusals);
    if (job)
        job_evaluate(job);
    g_autoptr(Submission) submission =
        job ? submission_pack(job->evaluation, job->record, notes, refusals) : NULL;
    if (!submission)
        return say_mistakes(refusals, STATUS_INVALID);
    note_unanswered(job->plan, notes);
    Status status = say_mistakes(notes, STATUS_PROBLEM);
    say_contents(submission);
    return status_worse(status, save(job, submission));
}

const Subcommand command_submit = {.name = "submit",
                                   .operands = "NOTEBOOK",
                                   .fewest = 1,
                                   .most = 1,
                                   .summary =
                                       "Write one file to hand in: the page, its sources and its record",
                                   .flags = {store_flags, record_flags, notebook_flags},
                                   .perform = perform};
