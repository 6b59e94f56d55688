#include "report/junit.h"

#include "base/text.h"
#include "blocks/claim.h"
#include "os/file.h"

#include <string.h>

enum { LARGEST_FILE = 1 << 28 };

typedef enum { CASE_PASSED, CASE_FAILED, CASE_SKIPPED, CASE_ENDS } CaseEnd;

typedef struct {
    const char *name;
    Place place;
    CaseEnd end;
    const char *message, *output; /* either may be NULL */
    double duration_s;
} Case;

typedef struct {
    const Notebook *notebook;
    GString *cases;
    size_t counts[CASE_ENDS];
    double duration_s;
} Suite;

static void add_case(Suite *suite, Case test) {
    const char *message = test.message ?: "";
    suite->counts[test.end]++;
    suite->duration_s += test.duration_s;
    markup_printf(suite->cases,
                  "<testcase classname=\"%s\" name=\"%s\" file=\"%s\" line=\"%d\" time=\"%.3f\">",
                  suite->notebook->name, test.name, test.place.file, test.place.line, test.duration_s);
    if (test.end == CASE_FAILED)
        markup_printf(suite->cases, "<failure message=\"%s\">%s\n%s</failure>", message, message,
                      test.output ?: "");
    else if (test.end == CASE_SKIPPED)
        markup_printf(suite->cases, "<skipped message=\"%s\"/>", message);
    g_string_append(suite->cases, "</testcase>\n");
}

static char *all_messages(Mistakes *mistakes) {
    const GPtrArray *messages = mistakes_messages(mistakes);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < messages->len; i++)
        g_string_append_printf(text, "%s%s", i ? "\n" : "", (char *)messages->pdata[i]);
    return g_string_free(text, FALSE);
}

static CaseEnd end_of_block(const Outcome *outcome) {
    if (mistakes_count(outcome->mistakes) || outcome->state == OUTCOME_STALE)
        return CASE_FAILED;
    if (outcome->state == OUTCOME_FAILED)
        return option_is_true(outcome->options, "error") ? CASE_PASSED : CASE_FAILED;
    return outcome->state == OUTCOME_DONE ? CASE_PASSED : CASE_SKIPPED;
}

/* Output that the page withholds is withheld here too. */
static void add_block(Suite *suite, const Outcome *outcome) {
    const Result *result = outcome->result;
    bool is_shown = option_is_true(outcome->options, "include") && option_is_true(outcome->options, "output");
    g_autofree char *title = block_title(outcome->block);
    g_autofree char *name = outcome->block->name
                                ? g_strdup(title)
                                : g_strdup_printf("%s, block %zu", title, outcome->block->index + 1);
    g_autofree char *mistakes = all_messages(outcome->mistakes);
    add_case(suite, (Case){name, outcome->block->fence->place, end_of_block(outcome),
                           *mistakes ? mistakes : outcome->message,
                           result && is_shown ? result->output : NULL, result ? result->duration_s : 0});
}

static void add_claim(Suite *suite, const Outcome *outcome, const Line *line, bool strict) {
    ClaimVerdict verdict = claim_verdict(line);
    bool excused = verdict == CLAIM_SKIPPED && !strict;
    CaseEnd end = verdict == CLAIM_HOLDS ? CASE_PASSED : excused ? CASE_SKIPPED : CASE_FAILED;
    g_autofree char *evidence = claim_evidence(line, outcome->scope);
    g_autofree char *message = g_strdup_printf("%s: %s%s", claim_word(verdict, true), line->text, evidence);
    add_case(suite, (Case){line->comment ?: line->text, line->place, end, .message = message});
}

static void add_outcome(Suite *suite, const Outcome *outcome, bool strict) {
    const Kind *kind = outcome->block->kind;
    if (!kind || !block_is_in_edition(outcome->block, false))
        return;
    if (kind->role == ROLE_EXECUTES || mistakes_count(outcome->mistakes))
        add_block(suite, outcome);
    for (size_t i = 0; kind == &kind_check && outcome->lines && i < outcome->lines->len; i++)
        add_claim(suite, outcome, outcome->lines->pdata[i], strict);
}

static void append_suite(GString *suites, const Suite *suite) {
    const size_t *counts = suite->counts;
    markup_printf(
        suites,
        "<testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\" time=\"%.3f\">\n",
        suite->notebook->name, counts[CASE_PASSED] + counts[CASE_FAILED] + counts[CASE_SKIPPED],
        counts[CASE_FAILED], counts[CASE_SKIPPED], suite->duration_s);
    g_string_append(g_string_append(suites, suite->cases->str), "</testsuite>\n");
}

static void add_page_failure(Suite *suite, const char *message) {
    add_case(suite, (Case){"the page", {suite->notebook->path, 1, 1}, CASE_FAILED, .message = message});
}

void junit_append_suite(GString *suites, const Evaluation *evaluation, const Report *report, bool strict) {
    g_autoptr(GString) cases = g_string_new(NULL);
    Suite suite = {evaluation->plan->notebook, .cases = cases};
    for (size_t i = 0; i < evaluation->outcomes->len; i++)
        add_outcome(&suite, evaluation->outcomes->pdata[i], strict);
    if (mistakes_count(report->problems) && !suite.counts[CASE_FAILED])
        add_page_failure(&suite, "it has problems, which perfnote has listed on standard error");
    append_suite(suites, &suite);
}

void junit_append_unfinished(GString *suites, const Plan *plan) {
    g_autoptr(GString) cases = g_string_new(NULL);
    Suite suite = {plan->notebook, .cases = cases};
    add_page_failure(&suite, "the run did not finish");
    append_suite(suites, &suite);
}

bool junit_check_replaceable(const char *path, GError **error) {
    g_autofree char *text = file_read_text(path, LARGEST_FILE, NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           (text && (!*text || (*text == '<' && strstr(text, "<testsuite")))) ||
           fail(error, "%s is in the way, and holds no test results; give --junit another file", path);
}

bool junit_write(const char *path, const GString *suites, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *xml = g_strconcat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n",
                                       suites->str, "</testsuites>\n", NULL);
    return folder_create(folder, error) && file_replace(path, xml, strlen(xml), error);
}
