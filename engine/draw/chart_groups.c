#include "draw/chart_groups.h"

#include "model/format.h"

#include <math.h>
#include <xxhash.h>

bool column_holds(const Column *column, ValueType type) {
    static const ValueType packed[] = {
        [COLUMN_NUMBERS] = VALUE_QUANTITY, [COLUMN_INSTANTS] = VALUE_INSTANT, [COLUMN_TEXTS] = VALUE_TEXT};
    if (!column->cells)
        return packed[column->type] == type;
    for (size_t row = 0; row < column->length; row++)
        if (((const Value *)column->cells->pdata[row])->type == type)
            return true;
    return false;
}

/* Numbers that are shown alike, such as 1.001 and 1.002, must still be told apart. */
static char *distinct_name(const Column *texts, const Value *cell, double number, Unit unit) {
    g_autofree char *name =
        unit.style == STYLE_BINARY && !isnan(number) ? format_number(number, unit) : format_value(cell);
    if (isnan(number) || !g_hash_table_contains(texts->code_of, name))
        return g_steal_pointer(&name);
    return g_strdup_printf("%s (%.15g)", name, number);
}

/* In older GLibs, g_double_hash is the same for all numbers with one whole part. Adding 0 turns -0 into 0.
 */
static guint hash_number(const void *number) {
    return (guint)XXH3_64bits(&(double){*(const double *)number + 0.0}, sizeof(double));
}

Column *column_as_texts(const Column *column) {
    if (column->type == COLUMN_TEXTS)
        return column_ref(column);
    Column *texts = column_new(COLUMN_TEXTS, UNIT_NONE);
    Unit unit = sweep_unit(column);
    g_autoptr(GHashTable) names = g_hash_table_new_full(hash_number, g_double_equal, g_free, g_free);
    for (size_t row = 0; row < column->length; row++) {
        double number = column_number(column, row);
        const char *known = g_hash_table_lookup(names, &number);
        g_autoptr(Value) cell = known ? NULL : column_get(column, row);
        g_autofree char *name = known ? NULL : distinct_name(texts, cell, number, unit);
        column_add_text(texts, known ? known : name);
        if (!known && !isnan(number))
            g_hash_table_insert(names, g_memdup2(&number, sizeof number), g_steal_pointer(&name));
    }
    return texts;
}

Unit sweep_unit(const Column *column) {
    Unit unit = UNIT_NONE;
    if (!column_unit(column, &unit) || !unit_same_dimension(unit, UNIT_BYTES) || unit.style != STYLE_PLAIN)
        return unit;
    bool decimal = true;
    for (size_t row = 0; row < column->length; row++) {
        double size = column_number(column, row);
        if (size >= 1024 && fmod(size, 512) != 0)
            return unit;
        decimal &= !(size >= 1024) || fmod(size, 1000) == 0;
    }
    unit.style = decimal ? STYLE_PLAIN : STYLE_BINARY;
    return unit;
}

Column *chart_groups(const Table *table, const GPtrArray *names) {
    const Column *first = names->len ? table_find(table, names->pdata[0], NULL) : NULL;
    if (names->len == 1 && first->codes)
        return column_ref(first);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)column_unref);
    g_autoptr(GPtrArray) prefixes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++) {
        const Column *column = table_find(table, names->pdata[i], NULL);
        bool speaks_for_itself = column_holds(column, VALUE_TEXT);
        g_ptr_array_add(parts, column_as_texts(column));
        g_ptr_array_add(prefixes,
                        g_strconcat(i ? ", " : "", speaks_for_itself ? NULL : names->pdata[i], " = ", NULL));
    }
    Column *groups = column_new(COLUMN_TEXTS, UNIT_NONE);
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t row = 0; row < table_rows(table); row++) {
        g_string_truncate(name, 0);
        for (guint i = 0; i < names->len; i++)
            g_string_append(g_string_append(name, prefixes->pdata[i]), column_text(parts->pdata[i], row));
        column_add_text(groups, name->str);
    }
    return groups;
}
