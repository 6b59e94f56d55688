/* What vmstat and the sysstat tools have in common: lines of words under headings, again every interval.
 * Lines on the same thing at the same time make one row, whichever headings they stood under. */
#pragma once

#include "model/value.h"
#include "readers/input.h"

/* The rows on one kind of thing, such as devices. */
typedef struct Monitor Monitor;

Monitor *monitor_new(Input *input);
void monitor_free(Monitor *monitor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Monitor, monitor_free)

/* The words of LINE, which is cut up to hold them. */
GPtrArray *monitor_words(char *line);
/* Whether WORD is a number as these tools write it: 1.5, 1,5, 12% or 3.2M. Sizes are given in KiB. */
bool monitor_number(const char *word, double *number);

/* The name of the column under a tool's HEADING, with its unit: "read (KiB/s)" for rkB/s. Interned. */
const char *monitor_heading(const char *heading);

typedef struct {
    const char *time; /* a date and time as a sheet reads them, or NULL if the tool gave none */
    size_t sample;    /* counts reports from 1, and stands in for a missing TIME */
    const char *thing;
} MonitorRow;

/* Adds a line of WORDS under as many HEADINGS, as monitor_heading gave them. False, and nothing is added, if
 * a word is not what its heading calls for. */
bool monitor_add(Monitor *monitor, MonitorRow row, const GPtrArray *headings, const GPtrArray *words);
size_t monitor_rows(const Monitor *monitor);
Value *monitor_table(const Monitor *monitor, const Value *options, GError **error);
