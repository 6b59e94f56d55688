/* Turns figures into SVG, for the page and as files. All charts that are not cached share one gnuplot. */
#include "draw/gnuplot.h"
#include "draw/svg.h"
#include "os/file.h"
#include "report/page.h"

typedef struct {
    Sheet *sheet;
    Shown *shown;
} Figure;

static GArray *list_figures(const Page *page) {
    GArray *figures = g_array_new(FALSE, FALSE, sizeof(Figure));
    for (size_t i = 0; i < page->plan->blocks->len; i++) {
        for (size_t j = 0; j < page->sheets[i].shown->len; j++) {
            Figure figure = {&page->sheets[i], &g_array_index(page->sheets[i].shown, Shown, j)};
            if (exhibit_is_figure(figure.shown->exhibit))
                g_array_append_val(figures, figure);
        }
    }
    return figures;
}

static void take_fault(const Figure *figure, GError **error) {
    mistakes_take(figure->sheet->faults, figure->sheet->outcome->block->fence->place, error);
}

static void draw_new_charts(Page *page, const GArray *figures) {
    g_autofree Plot *plots = g_new0(Plot, figures->len);
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    for (size_t i = 0; i < figures->len; i++) {
        Figure *figure = &g_array_index(figures, Figure, i);
        const Exhibit *exhibit = figure->shown->exhibit;
        if (exhibit->type == EXHIBIT_CHART && !cache_get(page->cache, exhibit->text)) {
            plots[owners->len].script = exhibit->text;
            g_ptr_array_add(owners, figure);
        }
    }
    gnuplot_draw(plots, owners->len);
    for (size_t i = 0; i < owners->len; i++) {
        if (plots[i].svg)
            cache_put(page->cache, plots[i].script, plots[i].svg);
        take_fault(owners->pdata[i], &plots[i].error);
        g_free(plots[i].svg);
    }
}

static char *accessible_name(const Shown *shown) {
    return g_strdup_printf("Figure %u%s%s", shown->number, shown->exhibit->title ? ". " : "",
                           shown->exhibit->title ?: "");
}

static bool draw_flame(const Shown *shown, GString *in_page, GString *file, GError **error) {
    g_autofree char *name = accessible_name(shown);
    Flame flame = shown->exhibit->flame;
    flame.title = name;
    return flame_draw(in_page, &flame, FLAME_IN_PAGE, error) &&
           flame_draw(file, &flame, FLAME_STANDALONE, error);
}

static bool draw_chart(Page *page, const Shown *shown, GString *in_page, GString *file, GError **error) {
    const Exhibit *exhibit = shown->exhibit;
    const char *raw = exhibit->type == EXHIBIT_CHART ? cache_get(page->cache, exhibit->text) : exhibit->text;
    g_autofree char *name = accessible_name(shown);
    g_autofree char *prefix = g_strdup_printf("f%u-", shown->number);
    if (!raw || !svg_append_clean(in_page, raw, prefix, name, error))
        return false;
    g_string_append_len(file, in_page->str, in_page->len);
    return true;
}

/* A name cannot start with a digit, so the two forms never meet. */
static bool save(const Figure *figure, const GString *svg, const char *folder, GError **error) {
    const char *name = figure->sheet->outcome->block->name;
    g_autofree char *path = name && figure->shown->leads
                                ? g_strdup_printf("%s/%s.svg", folder, name)
                                : g_strdup_printf("%s/%u.svg", folder, figure->shown->number);
    return file_create(path, svg->str, svg->len, error);
}

static void draw(Page *page, const Figure *figure, const char *folder) {
    bool is_flame = figure->shown->exhibit->type == EXHIBIT_FLAME;
    g_autoptr(GString) in_page = g_string_new(NULL);
    g_autoptr(GString) file = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    if (is_flame ? draw_flame(figure->shown, in_page, file, &error)
                 : draw_chart(page, figure->shown, in_page, file, &error)) {
        figure->shown->svg = g_steal_pointer(&in_page);
        *(is_flame ? &page->has_flame : &page->has_chart) = true;
        if (folder)
            save(figure, file, folder, &error);
    }
    take_fault(figure, &error);
}

/* No figure of an earlier page stays, since it could be stale, or a solution's. */
static char *empty_folder(const Store *store, GError **error) {
    g_autofree char *old = store_folder(store, "figures", error);
    return old && tree_remove(old, error) ? store_folder(store, "figures", error) : NULL;
}

void figures_draw(Page *page) {
    g_autoptr(GArray) figures = list_figures(page);
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = empty_folder(page->request->store, &error);
    mistakes_take(page->problems, (Place){.file = page->plan->notebook->path}, &error);
    draw_new_charts(page, figures);
    for (size_t i = 0; i < figures->len; i++)
        draw(page, &g_array_index(figures, Figure, i), folder);
}
