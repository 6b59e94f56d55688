/* The functions of the language. Each is a row, which drives the checking of its arguments, suggestions, and
 * how its working is shown. A family of rows shares a file, and ends with an empty row. */
#pragma once

#include "calc/expression.h"
#include "calc/operand.h"

typedef enum {
    TAKES_ANYTHING,
    TAKES_QUANTITY,
    TAKES_PLAIN,
    TAKES_TIME,
    TAKES_RATE, /* of anything, data too */
    TAKES_INSTANT,
    TAKES_TEXT,
    TAKES_TABLE,
    TAKES_PROFILE,
} Takes;

typedef struct {
    const char *name;
    Takes takes;
    bool optional;
} Parameter;

typedef struct Function Function;

/* The arguments stand in the order of the parameters, and are NULL where one was left out. Each is what its
 * parameter takes, or is unavailable. */
typedef struct {
    const Function *function;
    const Value *const *arguments;
    size_t count;
    const Expression *node;
    const Scope *scope;
} Call;

struct Function {
    const char *name;
    Parameter parameters[MOST_OPERANDS + 1];
    const char *summary;
    Value *(*call)(const Call *call, GError **error);
    bool elementwise; /* it is called for each item of a list */
    bool variadic;    /* its one parameter may be repeated */
    /* A law, as expressions in its parameters. The first that needs only the arguments given is shown. */
    const char *formulas[3];
    /* A function with an example evaluates its own arguments, from the call's node (calc/query.h). */
    const char *example;
    /* Of an elementwise function whose optional arguments come last: its result for exact numbers. */
    double (*packed)(double *x, size_t count);
};

extern const Function law_functions[], stack_functions[], summary_functions[], number_functions[],
    table_functions[], time_functions[];

/* The functions one by one, and then NULL. */
const Function *function_at(size_t index);
/* NULL if there is none, and ERROR then suggests a name. */
const Function *function_find(const char *name, GError **error);

/* Whether NODE is a call in whose arguments the names of a table's columns may stand. */
bool function_is_query(const Expression *node);

/* The arguments of the call NODE, unevaluated, in the order of a Call's: an array of borrowed Expression. */
GPtrArray *function_bind(const Function *function, const Expression *node, GError **error);
Value *function_call(const Expression *node, const Scope *scope, GError **error);
