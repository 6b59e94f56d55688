/* Named columns of equal length. The text in a column called "label" names the rows. */
#pragma once

#include "base/suggest.h"
#include "model/column.h"

#define TABLE_LABEL "label"

struct Table {
    GPtrArray *names;   /* of char * */
    GPtrArray *columns; /* of Column * */
};

Table *table_new(void);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Adds or replaces the column NAME. Takes COLUMN, and returns it borrowed. */
Column *table_set(Table *table, const char *name, Column *column);
/* Adds a row with a cell for each field of RECORD. New fields become columns; missing cells are unavailable.
 */
void table_add_row(Table *table, const Value *record);
/* Adds the rows of MORE, with gaps where either table lacks a column. TABLE's columns must be its own. */
void table_append(Table *table, const Table *more);

size_t table_rows(const Table *table);
size_t table_width(const Table *table);
const char *table_name(const Table *table, size_t index);
Column *table_column(const Table *table, size_t index);
/* Borrowed. NULL if there is none, and ERROR then suggests a name. */
Column *table_find(const Table *table, const char *name, GError **error);
void table_offer_names(const Table *table, Suggester *names);
/* Whether NAME is within one keystroke of a column's. */
bool table_is_likely_slip(const Table *table, const char *name);

/* A record of the cells of ROW. */
Value *table_row(const Table *table, size_t row);
/* A new table of the given ROWS. */
Table *table_pick(const Table *table, const guint32 *rows, size_t count);
