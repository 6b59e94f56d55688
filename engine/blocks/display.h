/* What a block shows, as a list of exhibits. report/ numbers them and lays them out. */
#pragma once

#include "blocks/evaluation.h"
#include "draw/chart.h"
#include "draw/flame.h"

typedef enum {
    EXHIBIT_CODE,    /* TEXT in LANGUAGE, under the heading TITLE; hidden by echo=false */
    EXHIBIT_LISTING, /* the same, but a result: hidden by output=false, as are all but warnings */
    EXHIBIT_OUTPUT,  /* TEXT that a program printed */
    EXHIBIT_MARKUP,  /* TEXT is HTML that the kind made */
    EXHIBIT_NOTE,    /* TEXT on how the measurement was made */
    EXHIBIT_WARNING, /* TEXT that casts doubt on it, with the remedy */
    EXHIBIT_TABLE, /* VALUE, to at most ROWS. From here on, TITLE is the caption unless the author gave one */
    EXHIBIT_CHART, /* TEXT is a script from chart_script */
    EXHIBIT_SVG,   /* TEXT is SVG, not yet cleaned */
    EXHIBIT_FLAME, /* FLAME, whose profiles the outcome owns */
} ExhibitType;

typedef struct {
    ExhibitType type;
    char *title, *text;
    const char *language;
    Value *value;
    size_t rows;
    Flame flame;
} Exhibit;

struct Display {
    const Evaluation *evaluation;
    bool solutions;
    GPtrArray *exhibits;
    bool hides_output; /* warnings are shown even so, and must then quote none of it */
};

Display display_new(const Evaluation *evaluation, bool solutions);
void display_clear(Display *display);

/* TITLE and TEXT are copied, and may be NULL. The exhibit is borrowed, so that more can be set. */
Exhibit *display_add(Display *display, ExhibitType type, const char *title, const char *text);
/* Takes TABLE. */
void display_table(Display *display, const char *title, Value *table, size_t rows);
/* A chart with nothing to draw becomes a note that says why. */
bool display_chart(Display *display, const char *title, const Chart *chart, GError **error);
/* So does one that cannot be drawn. */
void display_chart_or_note(Display *display, const char *title, const Chart *chart);
/* A table of one row, with those of the fields NAMES that RECORD has. NAMES ends with NULL. */
void display_fields(Display *display, const char *title, const Value *record, const char *const *names);
/* Adds what the block printed, if anything. */
void display_output(Display *display, const Outcome *outcome);

/* The outcome's value if it is done and of TYPE; otherwise NULL. */
const Value *outcome_value(const Outcome *outcome, ValueType type);
