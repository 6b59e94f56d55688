/* $maths$, as MathML from KaTeX. Its command takes one formula and is slow to start, so its library is run
 * once for very many. */
#include "base/text.h"
#include "model/value_json.h"
#include "os/clock.h"
#include "os/path.h"
#include "os/process.h"
#include "report/page.h"
#include "report/raw_html.h"

#include <unistd.h>

/* A batch must fit a command line, and what is made of it a capture. */
enum { TYPESET_TIMEOUT_S = 60, BATCH_BYTES = 120 << 10 };

static const char script[] =
    "const [library, ...formulas] = process.argv.slice(1);"
    "const print = console.log; console.log = () => {};" /* \message and \show write there */
    "print(JSON.stringify(formulas.map((formula) => { try {"
    "return require(library).renderToString(formula.slice(2),"
    "{output: 'mathml', displayMode: formula[1] == '$', throwOnError: false, strict: false});"
    "} catch { return null; } })));";

/* The formula after two characters that tell its style. */
static char *source_of(const Part *part) {
    return g_strconcat(part->type == PART_DISPLAY_MATHS ? "$$" : "$ ", part->text, NULL);
}

static void add_uncached(GPtrArray *sources, Cache *cache, const Prose *prose) {
    for (size_t i = 0; prose && i < prose->parts->len; i++) {
        const Part *part = prose_part(prose, i);
        g_autofree char *source =
            part->type == PART_MATHS || part->type == PART_DISPLAY_MATHS ? source_of(part) : NULL;
        if (source && !cache_get(cache, source))
            g_ptr_array_add(sources, g_steal_pointer(&source));
    }
}

static json_t *typeset(char *const *sources, size_t count) {
    g_autofree char *command = g_find_program_in_path("katex");
    g_autofree char *real = command ? path_real(command) : NULL;
    g_autoptr(Capture) capture = real ? capture_new(CAPTURE_PIPE, NULL) : NULL;
    if (!capture)
        return NULL;
    g_autofree char *library = g_path_get_dirname(real);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "node", "-e", script, library, NULL);
    for (size_t i = 0; i < count; i++)
        g_strv_builder_add(words, sources[i]);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    bool ran = process_run(&(Command){(const char **)argv, .folder = "/", .capture = capture},
                           clock_after_ns(TYPESET_TIMEOUT_S), NULL);
    const GString *output = ran ? capture_stream(capture, STDOUT_FILENO) : NULL;
    return output ? json_loads(output->str, 0, NULL) : NULL;
}

/* Where the batch that begins at FIRST ends. */
static size_t batch_end(const GPtrArray *sources, size_t first) {
    size_t end = first + 1, bytes = strlen(sources->pdata[first]);
    while (end < sources->len && (bytes += strlen(sources->pdata[end])) < BATCH_BYTES)
        end++;
    return end;
}

void maths_typeset(Cache *cache, const GPtrArray *sources) {
    for (size_t first = 0, end; first < sources->len; first = end) {
        end = batch_end(sources, first);
        g_autoptr(json_t) formulas = typeset((char **)sources->pdata + first, end - first);
        for (size_t i = first; i < end; i++)
            if (json_is_string(json_array_get(formulas, i - first)))
                cache_put(cache, sources->pdata[i], json_string_value(json_array_get(formulas, i - first)));
    }
}

void maths_prepare(Page *page) {
    if (page->request->draws_nothing)
        return;
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    add_uncached(sources, page->cache, page->plan->notebook->prose);
    for (size_t i = 0; i < page->plan->blocks->len; i++) {
        const Block *block = plan_block(page->plan, i);
        Prose *proses[] = {block->prose, block->figure_caption, block->table_caption};
        for (size_t j = 0; !page->sheets[i].hidden && j < G_N_ELEMENTS(proses); j++)
            add_uncached(sources, page->cache, proses[j]);
    }
    maths_typeset(page->cache, sources);
}

void maths_append_source(GString *html, const Page *page, const char *source, Place place) {
    const char *mathml = cache_get(page->cache, source);
    if (!mathml) {
        markup_printf(
            html, "<code class=\"tex\" title=\"KaTeX is not installed, or could not typeset this\">%s</code>",
            source + strlen("$$"));
        return;
    }
    RawHtml raw = raw_html_start(page->plan);
    raw_html_append(&raw, html, mathml, place);
    raw_html_finish(&raw, html);
}

void maths_append(GString *html, const Page *page, const Part *part) {
    g_autofree char *source = source_of(part);
    if (page->cache)
        maths_append_source(html, page, source, part->place);
    else
        passage_append_gap(html, source);
}
