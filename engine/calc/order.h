/* Putting the rows of columns in order, in linear time. Sorting, grouping and joining all rest on it. */
#pragma once

#include "model/column.h"

typedef enum {
    ORDER_ASCENDING,
    ORDER_DESCENDING,
    ORDER_NATURAL, /* ascending, except that text keeps the order in which it first appears */
} Direction;

/* The rows 0 to COUNT - 1. The caller frees them. */
guint32 *order_identity(size_t count);
/* Reorders ROWS, which has each row of KEY once. Equal rows keep their order, and gaps come last. */
void order_by(guint32 *rows, const Column *key, Direction direction);

/* Rows that agree in every key. Group I is ROWS[STARTS[I]] up to ROWS[STARTS[I + 1]]. */
typedef struct {
    guint32 *rows;
    guint32 *starts;
    size_t count;
} Groups;

/* KEYS holds columns of LENGTH rows. With no key, all the rows are one group. */
Groups order_groups(const GPtrArray *keys, size_t length);
void groups_clear(Groups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)

/* Whether a cell is unavailable. */
bool order_is_gap(const Column *key, size_t row);
