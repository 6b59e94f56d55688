#include "blocks/plan.h"

#include "base/suggest.h"
#include "blocks/front_matter.h"
#include "os/path.h"

#include <string.h>

static void add_blocks(Plan *plan, const Notebook *notebook, Mistakes *mistakes) {
    const Setting *defaults = setting_get(plan->notebook->front_matter, "execute");
    for (size_t i = 0; i < notebook->prose->parts->len; i++) {
        Fence *fence = prose_part(notebook->prose, i)->fence;
        if (!fence)
            continue;
        const Kind *kind = kind_find(fence->kind, NULL);
        bool is_answer = kind && kind->role == ROLE_ANSWER;
        if (notebook == plan->answers && !is_answer) {
            mistakes_add(plan->answer_mistakes, fence->place,
                         "a file of answers may hold only answer blocks");
            continue;
        }
        Block *block = block_new(fence, defaults, plan->root, is_answer ? plan->answer_mistakes : mistakes);
        block->index = plan->blocks->len;
        g_ptr_array_add(plan->blocks, block);
        if (block->value_name && !g_hash_table_contains(plan->named, block->name))
            g_hash_table_insert(plan->named, (char *)block->name, block);
    }
}

static Role role_of(const Block *block) {
    return block->kind ? block->kind->role : ROLE_COMPUTES;
}

static void add_question(GHashTable *names, const Block *block, Mistakes *mistakes) {
    const Block *first = g_hash_table_lookup(names, block->name);
    if (first)
        mistakes_add(mistakes, block_option_place(block, "label"),
                     "the name \"%s\" is taken, at %s:%d; choose another", block->name,
                     first->fence->place.file, first->fence->place.line);
    else
        g_hash_table_insert(names, (char *)block->name, (Block *)block);
}

static void attach(Block *reply, GHashTable *questions, Mistakes *mistakes) {
    Block *question = reply->name ? g_hash_table_lookup(questions, reply->name) : NULL;
    Place place = block_option_place(reply, "label");
    if (!question) {
        g_auto(Suggester) names = suggester_for(reply->name ? reply->name : "");
        bool are_few = g_hash_table_size(questions) <= SUGGESTER_ENOUGH;
        g_autoptr(GList) known =
            are_few ? g_list_sort(g_hash_table_get_keys(questions), (GCompareFunc)strcmp) : NULL;
        for (const GList *each = known; each; each = each->next)
            suggester_offer(&names, each->data);
        mistakes_add(mistakes, place, "this %s names no question%s", reply->kind->name,
                     suggester_hint(&names));
        return;
    }
    const Block **slot = reply->kind->role == ROLE_ANSWER ? &question->answer : &question->solution;
    /* A solution may be nothing but its key. */
    bool counts = block_has_body(reply) || reply->kind->role == ROLE_SOLUTION;
    if (*slot && counts) {
        mistakes_add(mistakes, place, "the question \"%s\" has its %s already, at %s:%d; keep one",
                     reply->name, reply->kind->name, (*slot)->fence->place.file, (*slot)->fence->place.line);
    } else if (counts) {
        *slot = reply;
        reply->question = question;
    }
}

static void link_questions(Plan *plan, Mistakes *mistakes) {
    g_autoptr(GHashTable) questions = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < plan->blocks->len; i++) {
        const Block *block = plan_block(plan, i);
        if (block->name && role_of(block) == ROLE_QUESTION)
            add_question(questions, block, mistakes);
    }
    for (size_t i = 0; i < plan->blocks->len; i++) {
        Block *block = plan->blocks->pdata[i];
        if (role_of(block) == ROLE_ANSWER)
            attach(block, questions, plan->answer_mistakes);
        else if (role_of(block) == ROLE_SOLUTION && block->name)
            attach(block, questions, mistakes);
    }
}

Plan *plan_load(const char *path, const char *answers_path, const char *root, Mistakes *mistakes) {
    g_autoptr(Plan) plan = g_new(Plan, 1);
    *plan = (Plan){.root = g_strdup(root),
                   .blocks = g_ptr_array_new_with_free_func((GDestroyNotify)block_free),
                   .named = g_hash_table_new(g_str_hash, g_str_equal),
                   .answer_mistakes = mistakes_new()};
    if (!(plan->notebook = notebook_load(path, root, mistakes)) ||
        (answers_path && !(plan->answers = notebook_load(answers_path, root, mistakes))))
        return NULL;
    plan->front = front_matter_read(plan->notebook->front_matter, mistakes);
    add_blocks(plan, plan->notebook, mistakes);
    if (plan->answers)
        add_blocks(plan, plan->answers, mistakes);
    link_questions(plan, mistakes);
    return g_steal_pointer(&plan);
}

void plan_free(Plan *plan) {
    g_hash_table_unref(plan->named);
    g_ptr_array_unref(plan->blocks);
    g_clear_pointer(&plan->notebook, notebook_free);
    g_clear_pointer(&plan->answers, notebook_free);
    mistakes_free(plan->answer_mistakes);
    value_unref(plan->front);
    g_free(plan->root);
    g_free(plan->record_path);
    g_free(plan);
}

const Block *plan_block(const Plan *plan, size_t index) {
    return plan->blocks->pdata[index];
}

const Block *plan_cited(const Plan *plan, const char *citation, GError **error) {
    const char *name = citation + strlen("fig-");
    const Block *block = g_hash_table_lookup(plan->named, citation) ?: g_hash_table_lookup(plan->named, name);
    if (block)
        return block;
    g_auto(Suggester) names = suggester_for(name);
    for (size_t i = 0; i < plan->blocks->len && names.offered < SUGGESTER_ENOUGH; i++)
        if (plan_block(plan, i)->value_name)
            suggester_offer(&names, plan_block(plan, i)->name);
    fail(error, "@%s cites a block called \"%s\", and there is none%s", citation, name,
         suggester_hint(&names));
    return NULL;
}

char *plan_path(const Plan *plan, const char *name) {
    return path_from(plan->notebook->folder, name);
}

char *plan_read_text(const Plan *plan, const char *name, GError **error) {
    g_autofree char *path = plan_path(plan, name);
    return path_check_under_root(path, plan->root, error) ? source_read(path, error) : NULL;
}
