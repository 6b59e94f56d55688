#include "base/text.h"
#include "blocks/front_matter.h"
#include "blocks/stale.h"
#include "cli/flags.h"
#include "cli/job.h"
#include "cli/subcommand.h"
#include "course/feedback.h"
#include "course/marks.h"
#include "os/file.h"
#include "os/loop.h"

#include <stdio.h>
#include <string.h>

static char *marks_folder;
static gboolean rerun, slurm;
static char **sbatch_options;
static RerunLimits limits;

static const GOptionEntry grade_flags[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &marks_folder, "Keep the marks in DIR, not in out/NAME.marks",
     "DIR"},
    {"param", 'P', 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.params, "Set a parameter of the front matter",
     "NAME=VALUE"},
    {"root", 0, 0, G_OPTION_ARG_FILENAME, &flags.root, "Allow files under DIR on the page", "DIR"},
    {"solutions", 0, 0, G_OPTION_ARG_NONE, &flags.solutions, "Show the solutions in the feedback", NULL},
    {"rerun", 0, 0, G_OPTION_ARG_NONE, &rerun, "Measure each student's code again, in a sandbox", NULL},
    {"slurm", 0, 0, G_OPTION_ARG_NONE, &slurm, "Rerun as a Slurm job array", NULL},
    {"sbatch", 0, 0, G_OPTION_ARG_STRING_ARRAY, &sbatch_options, "Give sbatch this option too", "OPTION"},
    {"time-limit", 0, 0, G_OPTION_ARG_INT, &limits.time_s, "Stop each rerun after so long", "SECONDS"},
    {"memory-limit", 0, 0, G_OPTION_ARG_INT, &limits.memory_mib, "Allow each rerun so much memory", "MIB"},
    {"disk-limit", 0, 0, G_OPTION_ARG_INT, &limits.disk_mib, "Allow each rerun so much disk", "MIB"},
    {"process-limit", 0, 0, G_OPTION_ARG_INT, &limits.processes, "Allow each rerun so many processes",
     "COUNT"},
    {0},
};

static bool check_flags(GError **error) {
    if (limits.time_s < 0 || limits.memory_mib < 0 || limits.disk_mib < 0 || limits.processes < 0)
        return fail(error, "a limit cannot be negative");
    if (!rerun && (slurm || limits.time_s || limits.memory_mib || limits.disk_mib || limits.processes))
        return fail(error, "--slurm and the limits are for measuring again; add --rerun");
    return slurm || !sbatch_options || fail(error, "--sbatch needs --slurm");
}

/* Learning platforms rename files and put each student's in a folder, so any HTML below PATH is taken. */
static void add_submissions(GPtrArray *paths, GHashTable *seen, const char *path, bool is_named) {
    bool is_folder =
        g_file_test(path, G_FILE_TEST_IS_DIR) && (is_named || !g_file_test(path, G_FILE_TEST_IS_SYMLINK));
    g_autoptr(GPtrArray) names = is_folder ? folder_list(path, NULL) : NULL;
    for (size_t i = 0; names && i < names->len; i++) {
        g_autofree char *inner = g_build_filename(path, names->pdata[i], NULL);
        if (*(char *)names->pdata[i] != '.')
            add_submissions(paths, seen, inner, false);
    }
    bool is_wanted =
        is_named || is_folder || g_regex_match_simple("\\.html?$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (!names && is_wanted && g_hash_table_add(seen, g_canonicalize_filename(path, NULL)))
        g_ptr_array_add(paths, g_strdup(path));
    else if (!names && !is_wanted)
        say("%s is not HTML, and was left out", path);
}

static char **list_submissions(char **operands, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *operands; operands++) {
        if (!g_file_test(*operands, G_FILE_TEST_EXISTS)) {
            fail(error, "there is no %s", *operands);
            return NULL;
        }
        add_submissions(paths, seen, *operands, true);
    }
    if (!paths->len) {
        fail(error, "there are no submissions there; they are the files that perfnote submit makes");
        return NULL;
    }
    g_ptr_array_add(paths, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&paths), FALSE);
}

static void say_rerun(const char *submission, const Rerun *done) {
    say_line("%s: %s%s", submission, done->state == RERUN_MEASURED ? "measured again" : done->reason,
             done->resumed ? " (by an earlier call)" : "");
}

/* Marks that rest on measuring again go on doing so. Otherwise *RERUNS stays NULL. */
static bool find_reruns(const Job *job, char **submissions, const char *folder, GPtrArray **reruns,
                        GError **error) {
    g_autofree char *state = g_build_filename(folder, "reruns", NULL);
    RerunRequest request = {job->plan, job->overrides, (const char *const *)submissions,    state,
                            limits,    slurm,          (const char *const *)sbatch_options, say_rerun};
    if (rerun) {
        loop_catch_interrupts();
        *reruns = rerun_all(&request, error);
    } else if (rerun_was_done(state)) {
        say("checks rest on the results of --rerun; to go back to the submitted records, delete %s", state);
        *reruns = rerun_recall(&request, error);
    }
    return !*error;
}

/* Takes HTML. */
static bool write_page(const char *path, GString *html, GError **error) {
    g_autoptr(GString) page = html;
    return page_check_replaceable(path, error) && file_replace(path, page->str, page->len, error);
}

static bool write_feedback(const Grades *grades, const char *marks, GError **error) {
    g_autofree char *folder = g_build_filename(marks, FEEDBACK_FOLDER, NULL);
    if (!folder_create(folder, error))
        return false;
    for (size_t i = 0; i < grades->papers->len; i++) {
        const Paper *paper = grades->papers->pdata[i];
        g_autofree char *path = paper->feedback ? g_build_filename(folder, paper->feedback, NULL) : NULL;
        if (path && !write_page(path, feedback_for_student(grades, paper, flags.solutions), error))
            return false;
    }
    return true;
}

static Status say_flags(const Grades *grades) {
    size_t flagged = 0, waiting = 0;
    for (size_t i = 0; i < grades->papers->len; i++) {
        const Paper *paper = grades->papers->pdata[i];
        for (size_t j = 0; j < paper->flags->len; j++)
            say_line("%s: %s", paper->path, (char *)paper->flags->pdata[j]);
        flagged += paper->flags->len > 0;
        waiting += paper->is_marked ? paper_waiting(paper) : 0;
    }
    say("%u submission%s, %zu flagged; %zu mark%s left to give by hand", grades->papers->len,
        text_plural(grades->papers->len), flagged, waiting, text_plural(waiting));
    return flagged ? STATUS_PROBLEM : STATUS_WELL;
}

static Status grade(const Job *job, const Evaluation *example, char **submissions, const char *folder) {
    g_autoptr(GError) error = NULL;
    g_autofree char *marks = g_build_filename(folder, "marks.csv", NULL);
    g_autofree char *page = g_build_filename(folder, "index.html", NULL);
    g_autoptr(GPtrArray) reruns = NULL;
    if (!marks_check(marks, &error) || !page_check_replaceable(page, &error) ||
        !folder_create(folder, &error) || !find_reruns(job, submissions, folder, &reruns, &error))
        return say_error(error, STATUS_INVALID);
    g_autoptr(Grades) grades = grades_make(
        &(GradeRequest){job->plan, job->params, (const char *const *)submissions, reruns, example}, &error);
    if (!grades || !marks_update(grades, marks, &error) ||
        !write_page(page, feedback_for_teacher(grades), &error) || !write_feedback(grades, folder, &error))
        return say_error(error, STATUS_INVALID);
    printf("%s\n%s\n", page, marks);
    return say_flags(grades);
}

/* The teacher's newest record only puts numbers into the solutions, so it may be missing, and the parameters
 * that it overrode are not those that the class was set. */
static Evaluation *example_of(const Job *job) {
    const Notebook *notebook = job->plan->notebook;
    g_autoptr(Store) store = store_open(flags_out_folder(), notebook->name, notebook->path, STORE_READ, NULL);
    g_autoptr(Record) record = NULL;
    if (store)
        store_newest(store, &record, NULL);
    g_autoptr(Mistakes) none = mistakes_new();
    g_autoptr(Value) params =
        front_matter_params(notebook->front_matter, record ? record->overrides : NULL, NULL, none);
    return evaluation_of_record(job->plan, params, record);
}

static bool looks_like_handout(const Plan *plan) {
    bool awaits_answers = false;
    for (size_t i = 0; i < plan->blocks->len; i++) {
        const Block *block = plan_block(plan, i);
        if (block->solution)
            return false;
        awaits_answers |= block->kind->role == ROLE_ANSWER && !block_has_body(block);
    }
    return awaits_answers;
}

static Status perform(char **operands) {
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) submissions = check_flags(&error) ? list_submissions(operands + 1, &error) : NULL;
    if (!submissions)
        return say_error(error, STATUS_INVALID);
    g_autoptr(Mistakes) mistakes = mistakes_new();
    g_autoptr(Job) job = job_load(operands[0], JOB_CHECK, mistakes);
    if (!job)
        return say_mistakes(mistakes, STATUS_INVALID);
    if (looks_like_handout(job->plan))
        say("%s looks like a handout, since it has no solutions; mark by the notebook that it was made from",
            operands[0]);
    g_autoptr(Evaluation) example = example_of(job);
    g_autofree char *usual = g_strdup_printf("%s/%s.marks", flags_out_folder(), job->plan->notebook->name);
    return grade(job, example, submissions, marks_folder && *marks_folder ? marks_folder : usual);
}

const Subcommand command_grade = {.name = "grade",
                                  .operands = "NOTEBOOK SUBMISSION...",
                                  .fewest = 2,
                                  .most = ANY_NUMBER,
                                  .summary = "Mark a class by the teacher's notebook",
                                  .flags = {grade_flags},
                                  .perform = perform};
