/* The machine, the run and the method. */
#include "base/template.h"
#include "base/text.h"
#include "draw/value_html.h"
#include "model/format.h"
#include "report/page.h"

#include <math.h>

static void append_fact(GString *html, const char *name, const Value *value) {
    markup_printf(html, "<div><dt>%s</dt><dd>", name);
    value_append_html(html, value);
    g_string_append(html, "</dd></div>\n");
}

static void append_machine(GString *html, const Value *machine) {
    static const char *const facts[][2] = {{"processor", "Processor"},
                                           {"architecture", "Architecture"},
                                           {"cpus", "Processors available"},
                                           {"memory", "Memory"},
                                           {"system", "System"},
                                           {"kernel", "Kernel"},
                                           {"libc", "C library"},
                                           {"governor", "Frequency governor"},
                                           {"huge_pages", "Transparent huge pages"},
                                           {"load_average", "Load average at the start"}};
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (value_get(machine, facts[i][0]))
            append_fact(html, facts[i][1], value_get(machine, facts[i][0]));
    if (value_get(machine, "virtual"))
        g_string_append(html, "<div><dt>Hardware</dt><dd>virtual</dd></div>\n");
}

static void append_parameters(GString *html, const Page *page) {
    const Value *params = page->request->evaluation->params;
    g_auto(GStrv) secrets = option_words(page->plan->front, "secrets");
    g_autoptr(GString) facts = g_string_new(NULL);
    for (size_t i = 0; i < value_field_count(params); i++)
        if (!g_strv_contains((const char **)secrets, value_field(params, i)->name))
            append_fact(facts, value_field(params, i)->name, value_field(params, i)->value);
    if (facts->len)
        g_string_append_printf(html, "<p class=\"kicker\">Parameters</p><dl class=\"facts\">\n%s</dl>\n",
                               facts->str);
}

void appendix_append_html(GString *html, Page *page) {
    const Record *record = page->request->record;
    if (!record || !record->results->len)
        return;
    sections_append_heading(html, page, "perfnote-method", "Machine and method");
    g_autofree char *started = format_instant(floor(record->started_s));
    g_autofree char *duration = format_duration(record->duration_s);
    g_string_append(html, "<dl class=\"facts\">\n");
    append_machine(html, record->machine);
    markup_printf(html, "<div><dt>Measured</dt><dd>%s, in %s</dd></div>\n", started, duration);
    g_autoptr(Value) commit = record_commit(record);
    if (record->commit)
        append_fact(html, "Commit", commit);
    markup_printf(html, "<div><dt>With</dt><dd>perfnote %s</dd></div>\n</dl>\n", record->program_version);
    append_parameters(html, page);
    g_string_append(html, template_text("method.html"));
}
