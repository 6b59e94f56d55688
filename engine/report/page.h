/* A page while it is being made: what the files of report/ share. */
#pragma once

#include "blocks/display.h"
#include "notebook/markdown.h"
#include "report/cache.h"
#include "report/report.h"

/* An exhibit that is on the page. */
typedef struct {
    const Exhibit *exhibit;
    unsigned number; /* of a figure or a table; otherwise 0 */
    bool leads;      /* its block's first figure or table, which takes the author's caption and citations */
    GString *svg;    /* of a figure; NULL if it could not be drawn */
} Shown;

/* What one block shows. */
typedef struct {
    const Outcome *outcome;
    bool hidden; /* by `include` or its edition; SHOWN then has only warnings */
    Display display;
    GArray *shown;     /* of Shown */
    Mistakes *faults;  /* in presenting it */
    unsigned question; /* its number, if it is a question on the page */
} Sheet;

typedef struct {
    int depth;                /* from 0 */
    char *id, *number, *text; /* the text is escaped, and the number may be empty */
} Section;

typedef struct {
    const ReportRequest *request;
    const Plan *plan;
    Mistakes *problems;
    Cache *cache;        /* NULL for a passage alone */
    Sheet *sheets;       /* by the index of the block; likewise */
    GArray *sections;    /* of Section */
    char *heading;       /* the text of a first heading that serves as the title, or NULL */
    GHashTable *reasons; /* why values are unavailable, as far as the page has said */
    bool has_chart, has_flame;
} Page;

/* sheets.c: presents every block, and numbers what they show. */
void sheets_gather(Page *page);
void sheets_free(Page *page);
bool exhibit_is_figure(const Exhibit *exhibit);
/* The figure or table that CITATION ("fig-speed") means, or NULL if the page does not have it. */
const Shown *sheets_cited(const Page *page, const char *citation, const Sheet **sheet);
/* "fig-3" or "tbl-2". */
char *shown_id(const Shown *shown);

/* figures.c: draws the figures of all sheets, and saves each as a file. */
void figures_draw(Page *page);

/* maths.c: typesets all TeX that the page will need. */
void maths_prepare(Page *page);
void maths_append(GString *html, const Page *page, const Part *part);
/* The same by a formula's source, which is its TeX after two characters that tell its style. */
void maths_typeset(Cache *cache, const GPtrArray *sources);
void maths_append_source(GString *html, const Page *page, const char *source, Place place);

/* passage.c: keeps the place of a formula, for passages_typeset. */
void passage_append_gap(GString *html, const char *source);

/* prose_html.c. Only the notebook's own prose has blocks and numbered sections. */
void prose_append_html(GString *html, Page *page, const Prose *prose, const Scope *scope);
/* Without a paragraph around it. */
void prose_append_inline_html(GString *html, Page *page, const Prose *prose, const Scope *scope);

/* sections.c: numbers the headings of TREE, which must be safe HTML by now, and lists them in the page. */
void sections_number(Page *page, cmark_node *tree);
/* Adds an unnumbered section that the notebook did not write. */
void sections_append_heading(GString *html, Page *page, const char *id, const char *title);
void sections_append_contents(GString *html, const Page *page);
void section_clear(void *section);

/* block_html.c and question_html.c. */
void block_append_html(GString *html, Page *page, const Block *block);
void question_append_html(GString *html, Page *page, const Block *block);
/* A section with the warnings of the blocks that have include=false, if there are any. */
void hidden_warnings_append_html(GString *html, Page *page);

/* reasons.c: says why values are unavailable, each reason once on a page. */
GHashTable *reasons_new(const Evaluation *evaluation);
/* To follow VALUE within a sentence. */
void reasons_append_for_value(GString *html, Page *page, const Value *value);
/* To follow the first ROWS of TABLE. */
void reasons_append_for_table(GString *html, Page *page, const Table *table, size_t rows);

/* summary.c: adds the problems of blocks and checks to the page's, and returns the summary as one line. */
char *summary_make(Page *page, GString *strip, GString *section);

/* appendix.c */
void appendix_append_html(GString *html, Page *page);
