/* Readers turn what a tool wrote into a value. A new format is one file that defines a Reader, and one row in
 * reader.c. */
#pragma once

#include "model/value.h"
#include "readers/input.h"

/* Of a table that is packed as it is read. One that goes through a sheet has a lower limit. */
enum { READER_MOST_CELLS = 200000000 };

/* Lines against a table's first column, drawn if the table has BY and some of Y. */
typedef struct {
    const char *caption;
    const char *y[4];
    const char *by;    /* a line for each of the few values of this column with the most Y; or NULL */
    const char *label; /* of the y axis, or NULL */
} Plot;

/* How a value is best shown. All of it is optional: a profile is a flame graph, a record a list of its
 * fields, and a table without a CAPTION only a summary of its columns, since its rows may be private. A
 * value's text field `caution` is shown as a warning. */
typedef struct {
    const char *caption;
    const char *const *columns; /* the columns and fields to show, ending with NULL; NULL for all */
    size_t rows;                /* the most to show; 0 for the usual number */
    const char *note;           /* on how such numbers come about */
    const char *const
        *series; /* columns of the field `timeline` to chart against its first; ends with NULL */
    const char *series_label, *series_caption;
    const Plot *plots; /* ends with one that has no caption */
    bool has_bins;     /* its rows are the bins of numbered histograms */
} View;

typedef struct {
    const char *name, *summary;
    /* Whether HEAD, the first lines of some text, is in this format. A tool's report may stand amid other
     * output, which READ then passes over. */
    bool (*recognise)(const char *head);
    /* Gives a table, a profile or a record, in base units. OPTIONS is the record of a block's options, or
     * NULL. A line that should have made sense and did not goes to input_reject. */
    Value *(*read)(Input *input, const Value *options, GError **error);
    View view;
} Reader;

/* In the order in which they are asked to recognise: the least choosy come last. Ends with NULL. */
extern const Reader *const readers[];

/* ERROR suggests a name. */
const Reader *reader_find(const char *name, GError **error);
/* ERROR lists the formats. */
const Reader *reader_recognise(Input *input, GError **error);

/* Reads INPUT with READER, or if that is NULL with the one that recognises it. The record ABOUT, unless it is
 * NULL, gains what display_reading needs: `format`, and perhaps `remarks`, `unreadable` and
 * `first_unreadable`. */
Value *reader_read(const Reader *reader, Input *input, const Value *options, Value *about, GError **error);
/* The same for what a command printed: its standard output, unless only its standard error is in READER's
 * format. A stream is NULL if it was too long to keep. */
Value *reader_read_output(const Reader *reader, const GString *out, const GString *err, const Value *options,
                          Value *about, GError **error);
