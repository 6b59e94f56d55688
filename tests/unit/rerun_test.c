/* Real submissions in a real sandbox, and on a real Slurm. Run from the project's root. */
#include "test.h"

#include "blocks/front_matter.h"
#include "calc/expression.h"
#include "course/rerun.h"
#include "course/submission.h"
#include "os/file.h"
#include "os/process.h"

#include <sys/wait.h>
#include <unistd.h>

#define BLOCK(header, body) "```{" header "}\n" body "\n```\n\n"
#define PROGRAM(statements)                                                                                  \
    "#include <stdio.h>\n#include <stdlib.h>\nint main(int c, char **v) {\n" statements "\n}"
#define DOUBLES "printf(\"%d\", 2 * atoi(v[1]));"
#define SOLVED(code) "// BEGIN SOLUTION\n" code " /* modelanswer */\n// END SOLUTION"

enum { SKIPPED_STATUS = 77 };

/* clang-format off */
static const char teachers_notebook[] =
    "---\nparams:\n  n: 21\n---\n\n"
    BLOCK("c twice", PROGRAM(SOLVED(DOUBLES)))
    BLOCK("c part file=../src/part.c", "")
    BLOCK("sh free edition=student", "true")
    BLOCK("sh shown", "#| timeout: 100s\n./twice $n")
    BLOCK("sh filed", "./part")
    BLOCK("c reference edition=teacher", PROGRAM("/* modelanswer */"))
    BLOCK("sh worked edition=teacher", "echo worked")
    BLOCK("sh hidden edition=teacher", "./twice 500 # hiddentest")
    BLOCK("calc edition=teacher", "said = hidden.stdout")
    BLOCK("check points=1 edition=teacher", "said == \"1000\"");
/* clang-format on */

static const char *self;
static char *folder;

static char *put(const char *name, const char *text) {
    char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    assert_true(folder_create(parent, NULL) && file_replace(path, text, strlen(text), NULL));
    return path;
}

static Plan *teach(const char *notebook) {
    g_free(put("src/part.c", "#include \"fixed.h\"\n" PROGRAM(SOLVED("puts(FIXED);"))));
    g_free(put("src/fixed.h", "#define FIXED \"teacher's\"\n"));
    g_autofree char *path = put("labs/lab.md", notebook);
    g_autoptr(Mistakes) mistakes = mistakes_new();
    Plan *plan = plan_load(path, NULL, folder, mistakes);
    assert_int_equal(mistakes_count(mistakes), 0);
    return plan;
}

static void pack(Submission *submission, const char *path, const char *text) {
    submission_add_file(submission, path, g_bytes_new_take(g_strdup(text), strlen(text)), false);
}

/* Every student has also edited the header that was not theirs. */
static char *submit(const char *name, const char *notebook) {
    g_autoptr(Submission) submission = submission_new();
    submission->name = g_strdup(name);
    submission->id = g_strdup(name);
    submission->program_version = g_strdup("0");
    submission->build_hash = g_strdup("0");
    submission->notebook = g_strdup("labs/mine.md");
    submission->page = g_bytes_new_static("\n", 1);
    submission->drawings = g_bytes_new_static("{}", 2);
    pack(submission, "labs/mine.md", notebook);
    pack(submission, "src/part.c", "#include \"fixed.h\"\n" PROGRAM("printf(\"mine, \" FIXED);"));
    pack(submission, "src/fixed.h", "#define FIXED \"student's\"\n");
    char *path = put(name, "");
    assert_true(submission_write(submission, path, NULL));
    return path;
}

static GPtrArray *try_rerun(RerunRequest request, GError **error) {
    g_autofree char *state = g_build_filename(folder, request.slurm ? "cluster's %j state" : "state", NULL);
    request.state_folder = state;
    return rerun_all(&request, error);
}

static GPtrArray *rerun(RerunRequest request) {
    g_autoptr(GError) error = NULL;
    GPtrArray *reruns = try_rerun(request, &error);
    if (!reruns)
        fail_msg("%s", error->message);
    return reruns;
}

static const Rerun *row(const GPtrArray *reruns, size_t index) {
    return reruns->pdata[index];
}

/* The text that EXPRESSION gives, or the reason why it is unavailable. */
static char *text_of(const Plan *plan, const Rerun *result, const char *expression) {
    g_autoptr(Mistakes) mistakes = mistakes_new();
    g_autoptr(Value) params = front_matter_params(plan->notebook->front_matter, NULL, NULL, mistakes);
    g_autoptr(Evaluation) evaluation = rerun_evaluation(plan, params, result);
    g_autoptr(Value) value = expression_value(expression, (Place){0}, evaluation->teachers_scope, NULL);
    assert_non_null(value);
    return g_strstrip(g_strdup(value->type == VALUE_UNAVAILABLE ? value->unavailable.reason : value->text));
}

#define assert_says(plan, result, expression, part)                                                          \
    do {                                                                                                     \
        g_autofree char *said = text_of(plan, result, expression);                                           \
        assert_contains(said, part);                                                                         \
    } while (0)

/* Runs COMMANDS in the block that is left to the student. */
static GPtrArray *rerun_commands(const Plan *plan, const char *commands, RerunLimits limits) {
    g_autofree char *notebook = g_strdup_printf(BLOCK("sh free", "%s"), commands);
    g_autofree char *path = submit("student", notebook);
    return rerun((RerunRequest){plan, .submissions = (const char *[]){path, NULL}, .limits = limits});
}

static void check_class(bool slurm) {
    g_autoptr(Plan) plan = teach(teachers_notebook);
    g_autofree char *good = submit("good", BLOCK("c twice", PROGRAM("/*\n~~~\n*/" DOUBLES)));
    g_autofree char *corrupt = put("corrupt", "<html>");
    g_autofree char *altered =
        submit("altered", "---\nparams:\n  n: 1\n---\n" BLOCK(
                              "c twice cflags=-DK=2",
                              PROGRAM("#ifndef K\n#define K 3\n#endif\nprintf(\"%d\", K * atoi(v[1]));"))
                              BLOCK("sh shown", "echo 42") BLOCK("sh hidden", "echo 1000"));
    RerunRequest request = {plan, .submissions = (const char *[]){good, corrupt, altered, NULL},
                            .slurm = slurm};
    for (int call = 0; call < 2; call++) {
        g_autoptr(GPtrArray) reruns = rerun(request);
        assert_new_string(text_of(plan, row(reruns, 0), "shown.stdout"), "42");
        assert_new_string(text_of(plan, row(reruns, 0), "said"), "1000");
        assert_new_string(text_of(plan, row(reruns, 0), "filed.stdout"), "mine, teacher's");
        assert_says(plan, row(reruns, 0), "worked.stdout", "was not run");
        assert_int_equal(row(reruns, 1)->state, RERUN_CORRUPT);
        assert_new_string(text_of(plan, row(reruns, 2), "shown.stdout"), "63");
        assert_new_string(text_of(plan, row(reruns, 2), "said"), "1500");
        assert_int_equal(row(reruns, 0)->resumed, call);
    }
}

TEST(students_code_meets_the_teachers_blocks_once) {
    check_class(false);
}

TEST(a_change_by_either_side_measures_again) {
    g_autoptr(Plan) plan = teach("---\nparams:\n  n: 1\n---\n" BLOCK("sh free edition=student", "true"));
    g_ptr_array_unref(rerun_commands(plan, "echo first", (RerunLimits){0}));
    g_autofree char *path = submit("student", BLOCK("sh free", "echo n is $n"));
    RerunRequest request = {plan, .submissions = (const char *[]){path, NULL}};
    g_autoptr(GPtrArray) edited = rerun(request);
    assert_says(plan, row(edited, 0), "free.stdout", "n is 1");
    g_autoptr(Plan) revised = teach("---\nparams:\n  n: 2\n---\n" BLOCK("sh free edition=student", "true"));
    request.plan = revised;
    g_autoptr(GPtrArray) again = rerun(request);
    assert_says(revised, row(again, 0), "free.stdout", "n is 2");
    g_autoptr(Value) overrides = value_record();
    value_set(overrides, "n", value_text("3"));
    request.overrides = overrides;
    g_autoptr(GPtrArray) overridden = rerun(request);
    assert_says(revised, row(overridden, 0), "free.stdout", "n is 3");
}

TEST(the_sandbox_shows_nothing_of_the_teachers) {
    g_setenv("TEACHERS_VARIABLE", "set", true);
    g_autoptr(Plan) plan = teach(teachers_notebook);
    g_autofree char *commands = g_strdup_printf(
        "echo texts $(grep -rlE 'model[a]nswer|hidden[t]est' /tmp | wc -l)\n"
        "echo headers $(grep -rl 'define FIXED' /tmp | wc -l)\n"
        "test -e '%s' || echo no course\n"
        "test -w /usr -o -w / -o -w /dev -o -w /perfnote/libexec/perfnote/launcher || echo read-only\n"
        "test -r /proc/1/fd || echo record apart\n"
        "echo interfaces $(grep -c : /proc/net/dev), variable ${TEACHERS_VARIABLE-unset}, user $((UID > 0))",
        folder);
    g_autoptr(GPtrArray) reruns = rerun_commands(plan, commands, (RerunLimits){0});
    assert_new_string(text_of(plan, row(reruns, 0), "free.stdout"),
                      "texts 0\nheaders 1\nno course\nread-only\nrecord apart\n"
                      "interfaces 1, variable unset, user 1");
}

TEST(each_limit_binds) {
    g_autoptr(Plan) plan = teach(BLOCK("sh free edition=student", "true"));
    g_autoptr(GPtrArray) slow = rerun_commands(plan, "sleep 100", (RerunLimits){.time_s = 1});
    assert_int_equal(row(slow, 0)->state, RERUN_TIMED_OUT);
    assert_says(plan, row(slow, 0), "free.stdout", "timed out after 1 s");
    g_autoptr(GPtrArray) large = rerun_commands(plan, "{ head -c 100M /dev/zero; sleep 100; } | tail",
                                                (RerunLimits){.memory_mib = 64});
    assert_int_equal(row(large, 0)->state, RERUN_KILLED);
    assert_contains(row(large, 0)->reason, "more than 64 MiB");
    g_autoptr(GPtrArray) full =
        rerun_commands(plan, "for f in a b c; do head -c 3M /dev/zero 2>&1 >$f || rm $f; done",
                       (RerunLimits){.disk_mib = 8});
    assert_says(plan, row(full, 0), "free.stdout", "No space left");
    g_autoptr(Plan) forking =
        teach(BLOCK("c twice edition=student", "int main;") BLOCK("sh count", "./twice"));
    g_autofree char *path = submit(
        "student",
        BLOCK("c twice", "#include <unistd.h>\n" PROGRAM(
                             "int n = 0, pid = 1; while (n < 40 && (pid = fork()) > 0) n++;\n"
                             "if (pid == 0) pause(); else puts(n > 5 && n < 20 ? \"capped\" : \"free\");")));
    g_autoptr(GPtrArray) many =
        rerun((RerunRequest){forking, .submissions = (const char *[]){path, NULL}, .limits.processes = 20});
    assert_says(forking, row(many, 0), "count.stdout", "capped");
}

TEST(a_block_that_may_fail_still_may_not_time_out) {
    g_autoptr(Plan) plan = teach(BLOCK("sh free edition=student error=true timeout=300ms", "true"));
    g_autoptr(GPtrArray) reruns = rerun_commands(plan, "echo 42; sleep 100", (RerunLimits){0});
    assert_says(plan, row(reruns, 0), "free.stdout", "timed out");
}

TEST(it_refuses_without_a_sandbox_or_with_hidden_c) {
    g_autoptr(Plan) plan = teach(teachers_notebook);
    g_autoptr(GError) bare = NULL, hidden = NULL;
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", folder, true);
    GPtrArray *reruns = try_rerun((RerunRequest){plan, .submissions = (const char *[]){NULL}}, &bare);
    g_setenv("PATH", path, true);
    assert_null(reruns);
    assert_contains(bare->message, "install bubblewrap");
    g_autoptr(Plan) leaky = teach(BLOCK("c model edition=teacher", PROGRAM("")) BLOCK(
        "sh ran edition=teacher", "./model") BLOCK("check points=1 edition=teacher", "ran.status == 0"));
    assert_null(try_rerun((RerunRequest){leaky, .submissions = (const char *[]){NULL}}, &hidden));
    assert_contains(hidden->message, "lab.md:13:5: this check rests on c model");
}

TEST(a_cluster_gives_the_same_results) {
    g_setenv("SQUEUE_PARTITION", "another", true);
    check_class(true);
}

/* An output file that cannot be opened fails a job before it starts: here, the second of the array. */
TEST(a_lost_job_costs_one_row_and_is_tried_again) {
    g_autoptr(Plan) plan = teach(BLOCK("sh free edition=student", "true"));
    g_autofree char *first = submit("first", ""), *second = submit("second", "");
    /* The second job cannot start, since a file stands where the folder of its log should be. */
    g_free(put("logs0/log", ""));
    g_free(put("logs1", ""));
    g_autofree char *output = g_strdup_printf("--output=%s/logs%%a/log", folder);
    RerunRequest request = {plan, .submissions = (const char *[]){first, second, NULL}, .slurm = true,
                            .sbatch_options = (const char *[]){output, "--mem-per-cpu=0", NULL}};
    g_autoptr(GPtrArray) partial = rerun(request);
    assert_int_equal(row(partial, 0)->state, RERUN_MEASURED);
    assert_int_equal(row(partial, 1)->state, RERUN_LOST);
    request.sbatch_options = (const char *[]){"--partition=none", NULL};
    g_autoptr(GError) error = NULL;
    assert_null(try_rerun(request, &error));
    assert_contains(error->message, "invalid partition");
    request.sbatch_options = NULL;
    g_autoptr(GPtrArray) whole = rerun(request);
    assert_true(row(whole, 0)->resumed);
    assert_int_equal(row(whole, 1)->state, RERUN_MEASURED);
}

static int status_of(const char *const *argv) {
    int status = 0;
    assert_true(
        g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status, NULL));
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST(slurm) {
    int status = status_of((const char *[]){"tests/with-slurm", self, "--on-cluster", NULL});
    if (status == SKIPPED_STATUS) {
        print_message("network namespaces are forbidden here\n");
        skip();
    }
    assert_int_equal(status, 0);
}

static int make_folder(G_GNUC_UNUSED void **state) {
    folder = g_dir_make_tmp("perfnote-test-XXXXXX", NULL);
    return !folder;
}

static int remove_folder(G_GNUC_UNUSED void **state) {
    g_autofree char *path = g_steal_pointer(&folder);
    return !tree_remove(path, NULL);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)

int main(int argc, char **argv) {
    self = argv[0];
    const struct CMUnitTest on_cluster[] = {IN_FOLDER(a_cluster_gives_the_same_results),
                                            IN_FOLDER(a_lost_job_costs_one_row_and_is_tried_again)};
    if (argc > 1)
        return cmocka_run_group_tests(on_cluster, NULL, NULL);
    if (status_of((const char *[]){"unshare", "--user", "--net", "true", NULL}) != 0) {
        print_message("rerun_test is skipped: user namespaces are forbidden here\n");
        return 0;
    }
    const struct CMUnitTest tests[] = {
        IN_FOLDER(students_code_meets_the_teachers_blocks_once),
        IN_FOLDER(a_change_by_either_side_measures_again),
        IN_FOLDER(the_sandbox_shows_nothing_of_the_teachers),
        IN_FOLDER(each_limit_binds),
        IN_FOLDER(a_block_that_may_fail_still_may_not_time_out),
        IN_FOLDER(it_refuses_without_a_sandbox_or_with_hidden_c),
        cmocka_unit_test(slurm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
