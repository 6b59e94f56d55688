/* Turns figures into SVG, for the page and as files. */
#include "draw/gnuplot.h"
#include "draw/svg.h"
#include "os/clock.h"
#include "os/file.h"
#include "report/page.h"

enum { DRAW_TIMEOUT_S = 60 };

typedef struct {
    Page *page;
    Gnuplot *gnuplot;
    const char *folder; /* for the files, or NULL */
} Drawing;

static char *accessible_name(const Shown *shown) {
    return g_strdup_printf("Figure %u%s%s", shown->number, shown->exhibit->title ? ". " : "",
                           shown->exhibit->title ?: "");
}

static bool draw_flame(const Shown *shown, GString *in_page, GString *file, GError **error) {
    g_autofree char *name = accessible_name(shown);
    Flame flame = shown->exhibit->flame;
    flame.title = name;
    return flame_draw(&flame, in_page, file, error);
}

static const char *plotted(const Drawing *drawing, const char *script, GError **error) {
    Cache *cache = drawing->page->cache;
    const char *known = cache_get(cache, script);
    if (known)
        return known;
    if (drawing->page->request->draws_nothing) {
        fail(error, "this chart could not be drawn; perfnote render says why");
        return NULL;
    }
    g_autofree char *svg = gnuplot_draw(drawing->gnuplot, script, clock_after_ns(DRAW_TIMEOUT_S), error);
    if (svg)
        cache_put(cache, script, svg);
    return cache_get(cache, script);
}

static bool draw_chart(const Drawing *drawing, const Shown *shown, GString *in_page, GString *file,
                       GError **error) {
    const Exhibit *exhibit = shown->exhibit;
    const char *raw = exhibit->type == EXHIBIT_CHART ? plotted(drawing, exhibit->text, error) : exhibit->text;
    g_autofree char *name = accessible_name(shown);
    g_autofree char *prefix = g_strdup_printf("f%u-", shown->number);
    if (!raw || !svg_append_clean(in_page, raw, prefix, name, error))
        return false;
    g_string_append_len(file, in_page->str, in_page->len);
    return true;
}

/* A name cannot start with a digit, so the two forms never meet. */
static bool save(const char *folder, const char *name, const Shown *shown, const GString *svg,
                 GError **error) {
    g_autofree char *path = name && shown->leads ? g_strdup_printf("%s/%s.svg", folder, name)
                                                 : g_strdup_printf("%s/%u.svg", folder, shown->number);
    return file_create(path, svg->str, svg->len, error);
}

static void draw(const Drawing *drawing, Sheet *sheet, Shown *shown) {
    const Block *block = sheet->outcome->block;
    bool is_flame = shown->exhibit->type == EXHIBIT_FLAME;
    g_autoptr(GString) in_page = g_string_new(NULL);
    g_autoptr(GString) file = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    if (is_flame ? draw_flame(shown, in_page, file, &error)
                 : draw_chart(drawing, shown, in_page, file, &error)) {
        shown->svg = g_steal_pointer(&in_page);
        *(is_flame ? &drawing->page->has_flame : &drawing->page->has_chart) = true;
        if (drawing->folder)
            save(drawing->folder, block->name, shown, file, &error);
    }
    mistakes_take(sheet->faults, block->fence->place, &error);
}

/* No figure of an earlier page stays, since it could be stale, or a solution's. */
static char *empty_folder(const Store *store, GError **error) {
    g_autofree char *old = store_folder(store, "figures", error);
    return old && tree_remove(old, error) ? store_folder(store, "figures", error) : NULL;
}

void figures_draw(Page *page) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Gnuplot) gnuplot = gnuplot_new();
    g_autofree char *folder = empty_folder(page->request->store, &error);
    mistakes_take(page->problems, (Place){.file = page->plan->notebook->path}, &error);
    for (size_t block = 0; block < page->plan->blocks->len; block++) {
        Sheet *sheet = &page->sheets[block];
        for (size_t i = 0; i < sheet->shown->len; i++)
            if (exhibit_is_figure(g_array_index(sheet->shown, Shown, i).exhibit))
                draw(&(Drawing){page, gnuplot, folder}, sheet, &g_array_index(sheet->shown, Shown, i));
    }
}
