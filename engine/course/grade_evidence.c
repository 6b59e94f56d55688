/* Fingerprints cannot pair a student's results with the teacher's blocks, since solving an exercise changes
 * every fingerprint below it. So the student's notebook vouches for its record, as for any page, and each of
 * its blocks is then compared with the teacher's. */
#include "course/grade_evidence.h"

#include "blocks/solutions.h"
#include "course/grade.h"
#include "model/export.h"
#include "model/format.h"
#include "os/file.h"

#include <math.h>
#include <string.h>

enum { LARGEST_SOURCE_BYTES = 16 << 20 };

typedef struct {
    const Evaluation *students;
    GPtrArray *flags;
    GHashTable *paired;  /* the student's outcomes that stand for a block of the teacher's */
    GPtrArray *withheld; /* the teacher's blocks that the student changed, and those that use them */
    size_t reach;        /* the student's blocks from this index on bear on none of the teacher's */
    bool params_differ, told_of_stale;
} Inquiry;

static bool same_value(const Value *a, const Value *b) {
    g_autofree char *first = a ? export_json(a) : NULL, *second = b ? export_json(b) : NULL;
    return g_strcmp0(first, second) == 0;
}

/* Whether THEIRS keeps, in order, every line of OURS that is not blank or part of a solution. Only a text
 * with a solution may gain lines. Space around a line does not count. */
static bool same_code(const char *ours, const char *theirs) {
    bool is_exercise = source_has_solution(ours);
    g_autofree char *fixed = source_with_gaps(ours);
    g_auto(GStrv) wanted = g_strsplit(fixed, "\n", -1), found = g_strsplit(theirs, "\n", -1);
    char **next = wanted;
    for (char **line = found;; line++) {
        while (*next && (!*g_strstrip(*next) || strchr(*next, SOLUTION_GAP)))
            next++;
        if (!*line)
            return !*next;
        if (*g_strstrip(*line) && *next && g_str_equal(*line, *next))
            next++;
        else if (**line && !is_exercise)
            return false;
    }
}

/* A file that only the student has is theirs to add; a folder is compared by the teacher's files in it. */
static bool same_file(const char *ours, const char *theirs) {
    g_autoptr(GPtrArray) names = folder_list(ours, NULL);
    for (size_t i = 0; names && i < names->len; i++) {
        g_autofree char *our = g_build_filename(ours, names->pdata[i], NULL);
        g_autofree char *their = g_build_filename(theirs, names->pdata[i], NULL);
        if (g_file_test(their, G_FILE_TEST_EXISTS) && !same_file(our, their))
            return false;
    }
    if (names || !g_file_test(ours, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *our_text = file_read_text(ours, LARGEST_SOURCE_BYTES, NULL);
    g_autofree char *their_text = file_read_text(theirs, LARGEST_SOURCE_BYTES, NULL);
    if (our_text && their_text)
        return same_code(our_text, their_text);
    g_autofree char *our_hash = tree_hash(ours), *their_hash = tree_hash(theirs);
    return g_strcmp0(our_hash, their_hash) == 0;
}

static const char *changed_file(const Outcome *ours, const Outcome *theirs) {
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(theirs->result->inputs), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *our = plan_path(ours->plan, name->data),
                        *their = plan_path(theirs->plan, name->data);
        g_autofree char *hash = tree_hash(our);
        if (g_strcmp0(hash, g_hash_table_lookup(theirs->result->inputs, name->data)) &&
            !same_file(our, their))
            return name->data;
    }
    return NULL;
}

/* More runs only narrow an interval, and are the remedy for an inconclusive check. */
static bool has_more_runs(const Option *option, const Point *ours, const Point *theirs) {
    return g_str_equal(option->name, "runs") &&
           value_get_number(theirs->options, "runs") > fmax(value_get_number(ours->options, "runs"), 0);
}

/* Options are compared as evaluated, so that a student's own calculation cannot change what `runs=n` means.
 */
static const char *changed_option(const Outcome *ours, const Outcome *theirs) {
    if (ours->points->len != theirs->points->len)
        return "sweep";
    for (size_t i = 0; i < ours->points->len; i++) {
        const Point *our = point_at(ours->points, i), *their = point_at(theirs->points, i);
        if (!same_value(our->variables, their->variables))
            return "sweep";
        const Option *option;
        for (size_t j = 0; (option = kind_option(ours->block->kind, j)); j++)
            if (!option->showing && !has_more_runs(option, our, their) &&
                !same_value(value_get(our->options, option->name), value_get(their->options, option->name)))
                return option->name;
    }
    return NULL;
}

static bool same_grounds(const Outcome *ours, const Outcome *theirs) {
    const Kind *kind = ours->block->kind;
    g_autofree char *our = kind->rests_on ? kind->rests_on(ours, ours->scope) : NULL;
    g_autofree char *their = kind->rests_on ? kind->rests_on(theirs, theirs->scope) : NULL;
    return g_strcmp0(our, their) == 0;
}

/* How THEIRS, which has a result, differs from OURS; or NULL. */
static char *difference(const Outcome *ours, const Outcome *theirs) {
    if (!block_is_in_edition(ours->block, true))
        return NULL;
    const char *name = changed_option(ours, theirs);
    if (name)
        return g_strdup_printf("its option %s was changed", name);
    if (!same_code(ours->block->fence->body, theirs->block->fence->body) || !same_grounds(ours, theirs))
        return g_strdup("it was edited");
    name = changed_file(ours, theirs);
    return name ? g_strdup_printf("its file %.200s was edited", name) : NULL;
}

/* A block without a name is known by its code, or failing that by being the next of its kind. */
static const Outcome *counterpart(const Inquiry *inquiry, const Block *block) {
    const Outcome *first = NULL;
    for (size_t i = block->name ? 0 : inquiry->reach; i < inquiry->students->outcomes->len; i++) {
        const Outcome *theirs = inquiry->students->outcomes->pdata[i];
        if (theirs->block->kind != block->kind || g_strcmp0(theirs->block->name, block->name) != 0 ||
            g_hash_table_contains(inquiry->paired, theirs))
            continue;
        if (block->name || same_code(block->fence->body, theirs->block->fence->body))
            return theirs;
        first = first ?: theirs;
    }
    return first;
}

/* Whatever runs in the shell can change all that follows it. */
static char *withheld_above(const Inquiry *inquiry, const Block *block) {
    for (size_t i = 0; i < inquiry->withheld->len; i++) {
        const Block *above = inquiry->withheld->pdata[i];
        if (above->kind->changes_shell || block_uses(block, above)) {
            g_autofree char *title = block_title(above);
            return g_strdup_printf("it rests on %s, which is not as it was set", title);
        }
    }
    return NULL;
}

static char *objection(Inquiry *inquiry, const Outcome *ours, const Outcome *theirs) {
    g_autofree char *title = block_title(ours->block);
    if (theirs && theirs->state == OUTCOME_STALE) {
        if (!inquiry->told_of_stale)
            flags_add(inquiry->flags, "%s and all below it are stale: %s", title, theirs->message);
        inquiry->told_of_stale = true;
        return g_strdup(theirs->message);
    }
    if (inquiry->params_differ)
        return g_strdup("it ran with other parameters than were set");
    char *why = withheld_above(inquiry, ours->block);
    if (why)
        return why;
    why = !theirs           ? g_strdup("it is missing from the submission")
          : !theirs->result ? g_strdup("it was not run")
                            : difference(ours, theirs);
    if (why)
        flags_add(inquiry->flags, "%s (line %d) does not count: %s", title, ours->block->fence->place.line,
                  why);
    return why;
}

static Result *students_result(G_GNUC_UNUSED const Evaluation *evaluation, const Outcome *ours, char **why,
                               void *data) {
    Inquiry *inquiry = data;
    if (!block_is_in_edition(ours->block, false)) {
        Result *result = result_new(ours->block->kind->name, ours->block->name, ours->fingerprint);
        result->state = RESULT_SKIPPED;
        result->message = g_strdup("only grade --rerun runs the teacher's own blocks");
        return result;
    }
    const Outcome *theirs = counterpart(inquiry, ours->block);
    if (theirs) {
        g_hash_table_add(inquiry->paired, (Outcome *)theirs);
        if (theirs->block->index < inquiry->reach) {
            g_autofree char *title = block_title(ours->block);
            flags_add(inquiry->flags, "%s was moved up", title);
        }
        inquiry->reach = MAX(inquiry->reach, theirs->block->index + 1);
    }
    *why = objection(inquiry, ours, theirs);
    if (theirs && !*why)
        return result_ref(theirs->result);
    g_ptr_array_add(inquiry->withheld, (Block *)ours->block);
    return NULL;
}

static void compare_params(Inquiry *inquiry, const Plan *plan, const Value *params) {
    g_auto(GStrv) secrets = option_words(plan->front, "secrets");
    const Value *theirs = inquiry->students->params;
    for (size_t i = 0; i < value_field_count(params); i++) {
        const Field *param = value_field(params, i);
        const Value *their = value_get(theirs, param->name);
        if (g_strv_contains((const char **)secrets, param->name) || same_value(param->value, their))
            continue;
        g_autofree char *set = format_value(param->value), *found = their ? format_value(their) : NULL;
        flags_add(inquiry->flags, "no measurement counts: the parameter %s is %.80s, not %.80s", param->name,
                  found ?: "missing", set);
        inquiry->params_differ = true;
    }
    /* A parameter is an environment variable, so a new one can steer what runs. */
    for (size_t i = 0; i < value_field_count(theirs); i++)
        if (!value_get(params, value_field(theirs, i)->name))
            flags_add(inquiry->flags, "the parameter %.80s was added", value_field(theirs, i)->name);
}

static void compare_surroundings(const Inquiry *inquiry, const Plan *plan) {
    static const char *const measuring[] = {"files", "workdir"};
    for (size_t i = 0; i < G_N_ELEMENTS(measuring); i++)
        if (!same_value(value_get(plan->front, measuring[i]),
                        value_get(inquiry->students->plan->front, measuring[i])))
            flags_add(inquiry->flags, "\"%s\" in the front matter was changed", measuring[i]);
}

/* The teacher's block is not asked for a result when one of its options is unavailable. */
static bool is_teachers(const Plan *plan, const Block *block) {
    for (size_t i = 0; block->name && i < plan->blocks->len; i++)
        if (plan_block(plan, i)->kind == block->kind && !g_strcmp0(plan_block(plan, i)->name, block->name))
            return block_is_in_edition(plan_block(plan, i), false);
    return false;
}

static void flag_additions(const Inquiry *inquiry, const Plan *plan) {
    for (size_t i = 0; i < inquiry->reach; i++) {
        const Outcome *theirs = inquiry->students->outcomes->pdata[i];
        if (!theirs->result || g_hash_table_contains(inquiry->paired, theirs) ||
            is_teachers(plan, theirs->block))
            continue;
        g_autofree char *title = block_title(theirs->block);
        flags_add(inquiry->flags, "%.80s was added at its line %d, and ran before measurements that count",
                  title, theirs->block->fence->place.line);
    }
}

Evaluation *evidence_evaluation(const Plan *plan, const Value *params, const Evaluation *students,
                                GPtrArray *flags) {
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) withheld = g_ptr_array_new();
    Inquiry inquiry = {students, flags, paired, .withheld = withheld};
    compare_params(&inquiry, plan, params);
    compare_surroundings(&inquiry, plan);
    Evaluation *evaluation = evaluation_new(plan, params, students_result, &inquiry);
    flag_additions(&inquiry, plan);
    return evaluation;
}
