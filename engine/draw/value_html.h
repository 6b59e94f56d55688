/* Values and tables as HTML. */
#pragma once

#include "model/table.h"

/* A value within a sentence or a cell: its interval follows it, and what is unavailable says why. */
void value_append_html(GString *html, const Value *value);
/* Only what follows a quantity: its interval, and a mark if it sets times from different blocks together. */
void uncertainty_append_html(GString *html, const Quantity *quantity);

/* What a question or a check is worth, after its heading; nothing unless POINTS is above 0. */
void points_append_html(GString *html, double points);

/* The <thead> and <tbody> of TABLE. Past MOST_ROWS, a last row says how many are left out. */
void table_append_html(GString *html, const Table *table, size_t most_rows);
