#include "course/rerun_compose.h"

#include "blocks/front_matter.h"
#include "blocks/solutions.h"
#include "course/edition.h"
#include "course/rerun_share.h"
#include "course/rerun_task.h"
#include "os/path.h"

#include <string.h>

struct Composer {
    const Plan *plan;
    Share *shares;
    Edition *handout;
    char *front_matter;
    GPtrArray *headers;     /* of each block, as written: from its brace to its last line of options */
    GHashTable *open_files; /* the absolute paths that blocks of the student's edition name */
    GBytes *overrides;
};

static char *header_of(const Fence *fence, char *const *lines) {
    GString *header = g_string_new(NULL);
    for (int number = 1; *lines && number < fence->body_place.line; lines++, number++) {
        size_t margin = number == fence->place.line ? strcspn(*lines, "{") : strspn(*lines, " \t>");
        if (number >= fence->place.line)
            g_string_append_printf(header, "%s\n", *lines + margin);
    }
    return g_string_free(header, false);
}

static bool read_headers(Composer *composer, GError **error) {
    g_auto(GStrv) lines = NULL;
    const char *file = NULL;
    for (size_t i = 0; i < composer->plan->blocks->len; i++) {
        const Fence *fence = plan_block(composer->plan, i)->fence;
        if (!lines || fence->place.file != file) {
            g_autofree char *text = source_read(file = fence->place.file, error);
            if (!text)
                return false;
            g_strfreev(lines);
            lines = g_strsplit(text, "\n", -1);
        }
        g_ptr_array_add(composer->headers, header_of(fence, lines));
    }
    return true;
}

static void note_open_files(Composer *composer, const Setting *setting) {
    for (size_t i = 0; setting && i < setting->items->len; i++)
        note_open_files(composer, setting_item(setting, i));
    g_autofree char *path = setting && setting->text ? plan_path(composer->plan, setting->text) : NULL;
    if (path)
        g_hash_table_add(composer->open_files, g_canonicalize_filename(path, NULL));
}

static GBytes *pack_overrides(const Value *overrides) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; overrides && i < value_field_count(overrides); i++) {
        const Field *field = value_field(overrides, i);
        g_string_append_printf(text, "%s%c%s%c", field->name, 0, field->value->text, 0);
    }
    return g_string_free_to_bytes(text);
}

Composer *composer_new(const Plan *plan, const Value *overrides, GError **error) {
    g_autoptr(Mistakes) mistakes = mistakes_new();
    g_autoptr(Value) params = front_matter_params(plan->notebook->front_matter, NULL, overrides, mistakes);
    g_autoptr(GError) refusal = NULL;
    g_autoptr(Composer) composer = g_new(Composer, 1);
    *composer = (Composer){plan,
                           shares_of(plan, params, &refusal),
                           edition_new(plan, EDITION_HANDOUT, mistakes),
                           .headers = g_ptr_array_new_with_free_func(g_free),
                           .open_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .overrides = pack_overrides(overrides)};
    mistakes_take(mistakes, (Place){0}, &refusal);
    if (mistakes_count(mistakes)) {
        g_set_error_literal(error, PERFNOTE_ERROR, ERROR_LOCATED, mistakes_messages(mistakes)->pdata[0]);
        return NULL;
    }
    g_autofree char *text = source_read(plan->notebook->path, error);
    if (!text || !read_headers(composer, error))
        return NULL;
    composer->front_matter = g_strndup(text, front_matter_length(text));
    for (size_t i = 0; i < plan->blocks->len; i++)
        if (!block_is_in_edition(plan_block(plan, i), true))
            note_open_files(composer, setting_get(plan_block(plan, i)->fence->options, "file"));
    return g_steal_pointer(&composer);
}

void composer_free(Composer *composer) {
    g_free(composer->shares);
    g_clear_pointer(&composer->handout, edition_free);
    g_free(composer->front_matter);
    g_ptr_array_unref(composer->headers);
    g_hash_table_unref(composer->open_files);
    g_bytes_unref(composer->overrides);
    g_free(composer);
}

static bool is_alike(const Block *block, const Block *other) {
    return other->kind == block->kind && g_strcmp0(other->name, block->name) == 0 &&
           block_is_in_edition(other, false);
}

/* Blocks without a name are matched by their order among those of their kind. */
static const char *students_body(const Plan *plan, const Block *block, const Plan *theirs) {
    size_t earlier = 0;
    for (size_t i = 0; i < block->index; i++)
        earlier += is_alike(block, plan_block(plan, i));
    for (size_t i = 0; i < theirs->blocks->len; i++)
        if (is_alike(block, plan_block(theirs, i)) && earlier-- == 0)
            return plan_block(theirs, i)->fence->body;
    return NULL;
}

/* The fence is longer than any in BODY, so that nothing there can end the block and start another. */
static void append_block(GString *text, const char *header, const char *body) {
    size_t longest = 2;
    for (const char *at = body; (at = strchr(at, '~')); at += strspn(at, "~"))
        longest = MAX(longest, strspn(at, "~"));
    g_autofree char *fence = g_strnfill(longest + 1, '~');
    const char *ending = !*body || g_str_has_suffix(body, "\n") ? "" : "\n";
    g_string_append_printf(text, "\n\n%s%s%s%s%s\n", fence, header, body, ending, fence);
}

static GBytes *compose_notebook(const Composer *composer, const Plan *theirs) {
    GString *text = g_string_new(composer->front_matter);
    for (size_t i = 0; i < composer->plan->blocks->len; i++) {
        const Block *block = plan_block(composer->plan, i);
        if (composer->shares[i] == SHARE_NONE)
            continue;
        g_autofree char *handed_out = source_without_solutions(block->fence->body);
        const char *own =
            composer->shares[i] == SHARE_STUDENTS ? students_body(composer->plan, block, theirs) : NULL;
        append_block(text, composer->headers->pdata[i], own ?: handed_out);
    }
    return g_string_free_to_bytes(text);
}

/* Found by the way from the notebook, since a submission's paths may start in another folder. */
static GBytes *students_file(const Composer *composer, const EditionFile *file,
                             const Submission *submission) {
    g_autofree char *path = g_build_filename(composer->handout->folder, file->path, NULL);
    if (!file->is_changed && !g_hash_table_contains(composer->open_files, path))
        return NULL;
    g_autofree char *folder = g_canonicalize_filename(composer->plan->notebook->folder, NULL);
    g_autofree char *way = path_relative(folder, path);
    g_autofree char *winding = g_build_filename("/", submission->notebook, "..", way, NULL);
    g_autofree char *straight = g_canonicalize_filename(winding, NULL);
    const PackedFile *theirs = submission_file(submission, straight + 1);
    return theirs ? theirs->bytes : NULL;
}

Submission *composer_task(const Composer *composer, const Submission *submission, const Plan *theirs) {
    Submission *task = submission_new();
    task->name = g_strdup("");
    task->id = g_strdup("");
    task->program_version = g_strdup(PERFNOTE_VERSION);
    task->build_hash = g_strdup("");
    task->page = g_bytes_new_static("\n", 1);
    task->drawings = g_bytes_new_static("{}", 2);
    task->notebook = g_build_filename(TASK_COURSE, composer->handout->notebook, NULL);
    submission_add_file(task, task->notebook, compose_notebook(composer, theirs), false);
    submission_add_file(task, TASK_OVERRIDES, g_bytes_ref(composer->overrides), false);
    for (size_t i = 0; i < composer->handout->files->len; i++) {
        const EditionFile *file = composer->handout->files->pdata[i];
        g_autofree char *path = g_build_filename(TASK_COURSE, file->path, NULL);
        if (!g_str_equal(path, task->notebook))
            submission_add_file(task, path,
                                g_bytes_ref(students_file(composer, file, submission) ?: file->bytes),
                                file->is_executable);
    }
    return task;
}
