/* A call of a function that takes a table first, and then expressions in the names of its columns. */
#pragma once

#include "calc/function.h"
#include "calc/syntax.h"
#include "model/table.h"

/* Where rows() finds its answer. No expression can spell this name. */
#define QUERY_ROWS "rows()"

typedef struct {
    const Call *call;
    Value *source;      /* a table; an empty, open one if the argument is unavailable */
    Value *missing;     /* what makes the result unavailable, or NULL */
    const Table *table; /* of SOURCE */
    size_t count;       /* of the call's arguments, with the table */
} Query;

/* Evaluates the argument at INDEX as the table. QUERY must be zeroed, and cleared even if this fails. */
bool query_open(Query *query, const Call *call, size_t index, GError **error);
void query_clear(Query *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Query, query_clear)

const Expression *query_argument(const Query *query, size_t index);
/* Fails at ARGUMENT, saying WHAT is wrong and showing the function's example. Returns NULL. */
void *query_refuse(const Call *call, const Expression *argument, const char *what, GError **error);

/* NODE's value, where a column's name is the list of its ROWS; of all its rows if ROWS is NULL. Other names
 * are sought in OUTER. */
Value *query_evaluate(const Query *query, const Expression *node, const Scope *outer, const guint32 *rows,
                      size_t count, GError **error);
/* NODE's value for each row. */
Column *query_compute(const Query *query, const Expression *node, GError **error);
/* The name of a column that NODE is, bare or in quotes; or NULL. */
const char *query_name(const Expression *node);
/* The column that NODE names, or else query_compute. */
Column *query_column(const Query *query, const Expression *node, GError **error);
/* The truth that ARGUMENT gives, outside the table. */
bool query_switch(const Query *query, const Expression *argument, bool *on, GError **error);

/* Takes TABLE. It is a stand-in if the source is. */
Value *query_result(const Query *query, Table *table);

Value *query_filter(const Call *call, GError **error);
Value *query_sort(const Call *call, GError **error);
Value *query_select(const Call *call, GError **error);
Value *query_derive(const Call *call, GError **error);
Value *query_group(const Call *call, GError **error);
Value *query_stack(const Call *call, GError **error);
Value *query_join(const Call *call, GError **error);
