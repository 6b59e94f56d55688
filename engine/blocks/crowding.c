#include "blocks/crowding.h"

#include "model/table.h"

#include <math.h>

/* The allowance for drift covers less than this. */
static const double least_loss = 0.1;
/* A block with less CPU time is mostly the starting of processes, which only its wall time includes. */
static const double least_work_s = 0.2;

typedef struct {
    const char *origin;
    double loss;
    bool only_wall;
} Crowding;

bool crowding_matters(const Block *block) {
    return block->kind->only_measures || (block->kind->changes_shell && block->name);
}

bool crowding_can_show(const Result *result) {
    return result->duration_s >= 0.01;
}

/* NAME is that of VALUE's field or column. */
static void mark(Value *value, const char *name, const Crowding *crowding) {
    if (value->type == VALUE_QUANTITY && value->quantity.origin == crowding->origin &&
        (!crowding->only_wall || g_str_equal(name, "wall")))
        value->quantity.crowding = crowding->loss;
    for (size_t i = 0; i < value_field_count(value); i++)
        mark(value_field(value, i)->value, value_field(value, i)->name, crowding);
    for (size_t i = 0; value->type == VALUE_TABLE && i < table_width(value->table); i++) {
        const GPtrArray *cells = table_column(value->table, i)->cells;
        for (size_t row = 0; cells && row < cells->len; row++)
            mark(cells->pdata[row], table_name(value->table, i), crowding);
    }
}

void crowding_note(Result *result, const char *origin, Contention before, Contention after) {
    double others = contention_between(before, after);
    if (!isnan(others))
        value_set(result->details, "others", value_number(others, UNIT_PERCENT));
    Crowding crowding = {origin, contention_loss(before, after), after.own_s - before.own_s < least_work_s};
    if (result->value && crowding.loss >= least_loss)
        mark(result->value, "", &crowding);
}
