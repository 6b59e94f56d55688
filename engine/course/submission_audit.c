#include "course/submission_audit.h"

#include "base/build.h"
#include "base/text.h"
#include "model/value_json.h"

#include <string.h>

enum { CONTEXT_BYTES = 40 };

void audit_free(Audit *audit) {
    g_free(audit->difference);
    g_bytes_unref(audit->own_page);
    g_free(audit);
}

typedef struct {
    const char *text;
    size_t size;
} Passage;

static Passage whole(GBytes *page) {
    return (Passage){g_bytes_get_data(page, NULL) ?: "", g_bytes_get_size(page)};
}

/* What PAGE says, without its style and script; all of it if it is not laid out so. */
static Passage content_of(Passage page) {
    const char *start = memmem(page.text, page.size, "<body>", strlen("<body>"));
    const char *end =
        start ? memmem(start, page.text + page.size - start, "</main>", strlen("</main>")) : NULL;
    return end ? (Passage){start, end - start} : page;
}

/* The rest of the line around OFFSET, as far as it helps. */
static char *excerpt(Passage passage, size_t offset) {
    size_t start = offset, end = offset;
    while (start && offset - start < CONTEXT_BYTES && passage.text[start - 1] != '\n')
        start--;
    while (end < passage.size && end - offset < CONTEXT_BYTES && passage.text[end] != '\n')
        end++;
    return text_clean(passage.text + start, (gssize)(end - start));
}

/* THEIRS lies within PAGE. NULL if OURS is the same. */
static char *first_difference(Passage page, Passage theirs, Passage ours) {
    size_t offset = 0;
    while (offset < MIN(theirs.size, ours.size) && theirs.text[offset] == ours.text[offset])
        offset++;
    if (offset == theirs.size && offset == ours.size)
        return NULL;
    Place place = place_advance((Place){.line = 1, .column = 1}, page.text, theirs.text + offset - page.text);
    g_autofree char *found = excerpt(theirs, offset), *expected = excerpt(ours, offset);
    return g_strdup_printf("at line %d, column %d\n  it shows:         %s\n  its sources give: %s",
                           place.line, place.column, found, expected);
}

static void compare_pages(Audit *audit, const Submission *submission, const SubmissionPage *remade) {
    Passage theirs = whole(submission->page), ours = whole(remade->page);
    audit->difference = first_difference(theirs, content_of(theirs), content_of(ours));
    if (!audit->difference)
        audit->only_dress = (audit->difference = first_difference(theirs, theirs, ours)) != NULL;
    if (audit->difference)
        audit->verdict =
            g_str_equal(submission->build_hash, build_hash) ? AUDIT_ALTERED : AUDIT_OTHER_RELEASE;
}

/* One line, so that a name cannot pass for a verdict. */
static char *author_line(const char *name, const char *id) {
    return g_strdelimit(g_strdup_printf("%s (%s)", name, id), "\n", ' ');
}

static void compare_authors(Audit *audit, const Submission *submission, const SubmissionPage *remade) {
    if (g_str_equal(submission->name, remade->name) && g_str_equal(submission->id, remade->id))
        return;
    g_free(audit->difference);
    audit->verdict = AUDIT_ALTERED;
    g_autofree char *label = author_line(submission->name, submission->id);
    g_autofree char *expected = author_line(remade->name, remade->id);
    audit->difference =
        g_strdup_printf("in its author\n  it is labelled:   %s\n  its sources give: %s", label, expected);
}

static void compare_drawings(Audit *audit, const SubmissionPage *remade, const SubmissionPage *own) {
    g_autoptr(json_t) theirs = json_loads(g_bytes_get_data(remade->drawings, NULL), 0, NULL);
    g_autoptr(json_t) ours = json_loads(g_bytes_get_data(own->drawings, NULL), 0, NULL);
    audit->own_page = g_bytes_ref(own->page);
    audit->drawings = json_object_size(theirs);
    const char *source;
    json_t *drawing;
    json_object_foreach(theirs, source, drawing) {
        audit->unconfirmed += !json_equal(drawing, json_object_get(ours, source));
    }
}

Audit *submission_audit(const Submission *submission, GError **error) {
    g_autoptr(Record) record = NULL;
    g_autoptr(Unpacked) unpacked =
        submission_record(submission, &record, error) ? unpacked_new(submission, error) : NULL;
    g_autoptr(SubmissionPage) remade =
        unpacked ? submission_page_make(unpacked, record, submission->drawings, error) : NULL;
    g_autoptr(SubmissionPage) own = remade ? submission_page_make(unpacked, record, NULL, error) : NULL;
    if (!own)
        return NULL;
    Audit *audit = g_new0(Audit, 1);
    compare_drawings(audit, remade, own);
    compare_pages(audit, submission, remade);
    compare_authors(audit, submission, remade);
    return audit;
}
