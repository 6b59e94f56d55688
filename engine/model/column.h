/* A column of a table, which is also what a list holds. Exact numbers, instants and text are packed, so that
 * a million rows cost megabytes; anything else is kept as one Value a cell. */
#pragma once

#include "model/value.h"

typedef enum { COLUMN_NUMBERS, COLUMN_INSTANTS, COLUMN_TEXTS, COLUMN_CELLS } ColumnType;

typedef struct RowIndex RowIndex;

/* Read the members freely; change them only through the functions. */
struct Column {
    ColumnType type;
    size_t length;
    Unit unit;           /* NUMBERS */
    GArray *numbers;     /* NUMBERS, INSTANTS: doubles, NaN for a gap */
    GArray *codes;       /* TEXTS: a guint32 index into WORDS a row */
    GPtrArray *words;    /* TEXTS: each distinct text once */
    GHashTable *code_of; /* TEXTS */
    GPtrArray *cells;    /* CELLS */
    RowIndex *index;     /* TEXTS: made on demand */
};

Column *column_new(ColumnType type, Unit unit);
Column *column_ref(const Column *column);
void column_unref(Column *column);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Column, column_unref)

/* To a NUMBERS or INSTANTS column. */
void column_add_number(Column *column, double number);
/* Adds COUNT rows to such a column, and returns their numbers for the caller to fill in. */
double *column_extend(Column *column, size_t count);
/* To a TEXTS column. TEXT is cleaned. */
void column_add_text(Column *column, const char *text);
/* To any column, and takes CELL. An empty column adopts the packing that suits CELL; one whose packing cannot
 * hold it becomes CELLS. */
void column_add(Column *column, Value *cell);
/* The same, COUNT times. */
void column_add_copies(Column *column, Value *cell, size_t count);

/* Adds COUNT gaps, which in a TEXTS column are empty text. */
void column_add_gaps(Column *column, size_t count);
/* Adds the rows of another column. */
void column_append(Column *column, const Column *more);

/* The type of column that suits CELL. */
ColumnType column_packing(const Value *cell);

/* A new reference. A gap is unavailable. */
Value *column_get(const Column *column, size_t row);
/* The number or instant at ROW, or NaN. */
double column_number(const Column *column, size_t row);
/* The text at ROW, or NULL. Borrowed. */
const char *column_text(const Column *column, size_t row);
/* Whether it holds quantities, and the unit of the first. */
bool column_unit(const Column *column, Unit *unit);

/* The rows that hold TEXT, as guint32. Only the first call goes through a TEXTS column. */
GArray *column_rows_with(const Column *column, const char *text);
/* Whether LIST, which may be NULL, holds TEXT. */
bool value_lists(const Value *list, const char *text);

/* A new CELLS column with the same rows. */
Column *column_unpacked(const Column *column);
/* A new column of the given ROWS. */
Column *column_pick(const Column *column, const guint32 *rows, size_t count);
