#include "blocks/profile_excerpt.h"

#include "blocks/solutions.h"
#include "os/path.h"

/* A c block's body, or a whole file. */
typedef struct {
    int first_line;
    GPtrArray *lines[2]; /* without solutions and with them; empty where it may not be shown */
    bool has_solution;
} Passage;

struct Excerpts {
    const Plan *plan;
    GHashTable *files; /* from an interned path to its GArray of Passage */
};

static void passage_clear(void *data) {
    Passage *passage = data;
    g_ptr_array_unref(passage->lines[false]);
    g_ptr_array_unref(passage->lines[true]);
}

static GPtrArray *split_lines(const char *text) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autofree char **pieces = g_strsplit(text, "\n", -1);
    for (char **piece = pieces; *piece; piece++)
        g_ptr_array_add(lines, *piece);
    return lines;
}

static void add_passage(GArray *passages, int first_line, const char *text, bool for_students) {
    g_autofree char *blanked = source_blank_solutions(for_students ? text : "");
    Passage passage = {
        first_line, {split_lines(blanked), split_lines(text)}, !for_students || source_has_solution(text)};
    g_array_append_val(passages, passage);
}

static bool is_same_file(const char *path, const char *real) {
    g_autofree char *other = path_real(path);
    return g_strcmp0(other, real) == 0;
}

static bool lists_file(const Plan *plan, const Setting *files, const char *real) {
    for (size_t i = 0; files && i < files->items->len; i++)
        if (lists_file(plan, setting_item(files, i), real))
            return true;
    g_autofree char *path = files && files->text ? plan_path(plan, files->text) : NULL;
    return path && is_same_file(path, real);
}

/* A file is the teacher's if c blocks list it, and none of them is in the students' edition. */
static bool is_for_students(const Plan *plan, const char *real) {
    bool listed = false;
    for (size_t i = 0; i < plan->blocks->len; i++) {
        const Block *block = plan_block(plan, i);
        if (block->kind != &kind_c || !lists_file(plan, setting_get(block->fence->options, "file"), real))
            continue;
        if (block_is_in_edition(block, false))
            return true;
        listed = true;
    }
    return !listed;
}

static GArray *read_passages(const Plan *plan, const char *path) {
    GArray *passages = g_array_new(false, false, sizeof(Passage));
    g_array_set_clear_func(passages, passage_clear);
    g_autofree char *real = path_real(path);
    bool is_notebook = false;
    for (size_t i = 0; real && i < plan->blocks->len; i++) {
        const Block *block = plan_block(plan, i);
        if (!is_same_file(block->fence->body_place.file, real))
            continue;
        is_notebook = true;
        if (block->kind == &kind_c)
            add_passage(passages, block->fence->body_place.line, block->fence->body,
                        block_is_in_edition(block, false));
    }
    g_autofree char *text = real && !is_notebook ? plan_read_text(plan, real, NULL) : NULL;
    if (text)
        add_passage(passages, 1, text, is_for_students(plan, real));
    return passages;
}

static const Passage *passage_at(Excerpts *excerpts, Position position) {
    if (!position.file)
        return NULL;
    GArray *passages = g_hash_table_lookup(excerpts->files, position.file);
    if (!passages) {
        passages = read_passages(excerpts->plan, position.file);
        g_hash_table_insert(excerpts->files, (char *)position.file, passages);
    }
    for (unsigned i = 0; i < passages->len; i++) {
        const Passage *passage = &g_array_index(passages, Passage, i);
        if ((unsigned)(position.line - passage->first_line) < passage->lines[true]->len)
            return passage;
    }
    return NULL;
}

Excerpts *excerpts_new(const Plan *plan) {
    Excerpts *excerpts = g_new(Excerpts, 1);
    *excerpts = (Excerpts){plan, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    return excerpts;
}

void excerpts_free(Excerpts *excerpts) {
    g_hash_table_unref(excerpts->files);
    g_free(excerpts);
}

const char *excerpt_line(Excerpts *excerpts, Position position, bool solutions) {
    const Passage *passage = passage_at(excerpts, position);
    if (!passage)
        return NULL;
    unsigned index = position.line - passage->first_line;
    return index < passage->lines[solutions]->len ? passage->lines[solutions]->pdata[index] : NULL;
}

bool excerpt_has_solution(Excerpts *excerpts, Position position) {
    const Passage *passage = passage_at(excerpts, position);
    return passage && passage->has_solution;
}
