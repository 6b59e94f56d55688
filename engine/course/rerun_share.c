/* A block of the teacher's edition may be a hidden test or a worked solution. It is taken for a test if a
 * check rests on it, except that C never is: its source and its program would lie where students' code runs.
 */
#include "course/rerun_share.h"

#include "blocks/body_lines.h"
#include "blocks/claim.h"
#include "blocks/solutions.h"

static bool rests_on(const Block *block, const Outcome *above) {
    for (size_t i = 0; above->lines && i < above->lines->len; i++) {
        const Line *line = above->lines->pdata[i];
        if (line->name && block_mentions(block, line->name))
            return true;
    }
    const char *name = above->block->value_name;
    return name && (block_uses(block, above->block) || block_mentions(block, name));
}

/* Whether CHECK rests on each block of the teacher's edition, directly or through others. */
static bool *supports_of(const Evaluation *evaluation, const Block *check) {
    bool *supports = g_new0(bool, evaluation->plan->blocks->len);
    supports[check->index] = true;
    for (size_t i = check->index; i-- > 0;) {
        const Outcome *above = evaluation->outcomes->pdata[i];
        for (size_t j = i + 1; j <= check->index && !block_is_in_edition(above->block, false); j++)
            supports[i] |= supports[j] && rests_on(plan_block(evaluation->plan, j), above);
    }
    supports[check->index] = false;
    return supports;
}

static void admit_hidden_tests(Share *shares, const Evaluation *evaluation, const Block *check,
                               GError **error) {
    g_autofree bool *supports = supports_of(evaluation, check);
    for (size_t i = 0; i < check->index; i++) {
        const Block *block = plan_block(evaluation->plan, i);
        if (!supports[i] || block->kind != &kind_c)
            continue;
        if (value_get_number(evaluation_outcome(evaluation, check)->options, "points") > 0)
            fail_at(error, check->fence->place,
                    "this check rests on c %s, which has edition=teacher, and students' code could read or "
                    "run that; write the hidden test as a sh or bench block, or hand the program out",
                    block->name);
        return;
    }
    for (size_t i = 0; i < check->index; i++)
        if (supports[i])
            shares[i] = SHARE_TEACHERS;
}

static Share share_of_handed_out(const Block *block) {
    if (!block_is_in_edition(block, false) || block->kind->role >= ROLE_QUESTION ||
        block->kind == &kind_check || block->kind == &kind_expect)
        return SHARE_NONE;
    bool is_exercise = !block_is_in_edition(block, true) || source_has_solution(block->fence->body);
    return is_exercise && block->kind->role == ROLE_EXECUTES ? SHARE_STUDENTS : SHARE_TEACHERS;
}

/* A `stop` goes where its service goes. */
static void follow_named(Share *shares, const Plan *plan, const Block *block) {
    for (size_t i = 0; i < block->index; i++)
        if (plan_block(plan, i)->value_name && g_strcmp0(plan_block(plan, i)->name, block->name) == 0)
            shares[block->index] = shares[i] == SHARE_NONE ? SHARE_NONE : SHARE_TEACHERS;
}

Share *shares_of(const Plan *plan, const Value *params, GError **error) {
    g_autoptr(Evaluation) evaluation = evaluation_new(plan, params, NULL, NULL);
    Share *shares = g_new0(Share, plan->blocks->len + 1);
    for (size_t i = 0; i < plan->blocks->len; i++) {
        const Block *block = plan_block(plan, i);
        shares[i] = share_of_handed_out(block);
        if (block->kind == &kind_check && !block_is_in_edition(block, false))
            admit_hidden_tests(shares, evaluation, block, error);
    }
    for (size_t i = 0; i < plan->blocks->len; i++)
        if (plan_block(plan, i)->kind->names_another)
            follow_named(shares, plan, plan_block(plan, i));
    return shares;
}
