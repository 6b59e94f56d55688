/* Each cell becomes an integer that sorts as it does, and those are sorted by radix, lowest digit first. */
#include "calc/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static const guint64 gap_code = G_MAXUINT64;

/* Doubles order as their bits do, once the negative ones are turned over. Adding 0 makes -0 into 0. */
static guint64 number_code(double number) {
    guint64 bits;
    memcpy(&bits, &(double){number + 0.0}, sizeof bits);
    return isnan(number) ? gap_code : bits >> 63 ? ~bits : bits | 1ULL << 63;
}

static int by_word(const void *a, const void *b, void *words) {
    return strcmp(((char **)words)[*(const guint32 *)a], ((char **)words)[*(const guint32 *)b]);
}

static void code_texts(guint64 *codes, const Column *texts, bool alphabetical) {
    size_t count = texts->words->len;
    g_autofree guint32 *sorted = order_identity(count);
    g_autofree guint32 *ranks = g_new(guint32, count + 1);
    if (alphabetical)
        qsort_r(sorted, count, sizeof *sorted, by_word, texts->words->pdata);
    for (size_t i = 0; i < count; i++)
        ranks[sorted[i]] = i;
    /* From 1, so that no code turns over into a gap's. */
    for (size_t row = 0; row < texts->length; row++)
        codes[row] = 1 + ranks[g_array_index(texts->codes, guint32, row)];
}

static void code_cells(guint64 *codes, const Column *key, bool alphabetical) {
    g_autoptr(Column) texts = column_new(COLUMN_TEXTS, UNIT_NONE);
    for (size_t row = 0; row < key->length; row++)
        column_add_text(texts, column_text(key, row) ? column_text(key, row) : "");
    code_texts(codes, texts, alphabetical);
    for (size_t row = 0; row < key->length; row++) {
        const Value *cell = key->cells->pdata[row];
        if (cell->type != VALUE_TEXT)
            codes[row] =
                number_code(cell->type == VALUE_TRUTH ? cell->truth.verdict : column_number(key, row));
    }
}

static guint64 *codes_of(const Column *key, Direction direction) {
    guint64 *codes = g_new0(guint64, key->length + 1);
    if (key->type == COLUMN_TEXTS)
        code_texts(codes, key, direction != ORDER_NATURAL);
    else if (key->type == COLUMN_CELLS)
        code_cells(codes, key, direction != ORDER_NATURAL);
    for (size_t row = 0; key->numbers && row < key->length; row++)
        codes[row] = number_code(g_array_index(key->numbers, double, row));
    for (size_t row = 0; direction == ORDER_DESCENDING && row < key->length; row++)
        codes[row] = codes[row] == gap_code ? gap_code : ~codes[row];
    return codes;
}

/* A row travels with its code, since looking that up would miss the cache in every pass. */
typedef struct __attribute__((packed)) {
    guint64 code;
    guint32 row;
} Entry;

static void sort_by_digit(Entry *sorted, const Entry *entries, size_t count, int shift) {
    guint32 starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(entries[i].code >> shift) % DIGITS + 1]++;
    for (size_t digit = 0; digit < DIGITS; digit++)
        starts[digit + 1] += starts[digit];
    for (size_t i = 0; i < count; i++)
        sorted[starts[(entries[i].code >> shift) % DIGITS]++] = entries[i];
}

/* As the longest tables, which are logs, mostly are. */
static bool is_in_order(const guint32 *rows, const guint64 *codes, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (codes[rows[i]] < codes[rows[i - 1]])
            return false;
    return true;
}

static void sort_by_codes(guint32 *rows, const guint64 *codes, size_t count) {
    if (is_in_order(rows, codes, count))
        return;
    g_autofree Entry *both = g_new(Entry, 2 * count + 1);
    Entry *entries = both, *spare = both + count;
    guint64 varying = 0;
    for (size_t i = 0; i < count; i++) {
        entries[i] = (Entry){codes[rows[i]], rows[i]};
        varying |= entries[i].code ^ codes[0];
    }
    for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS == 0)
            continue;
        Entry *sorted = spare;
        sort_by_digit(sorted, entries, count, shift);
        spare = entries;
        entries = sorted;
    }
    for (size_t i = 0; i < count; i++)
        rows[i] = entries[i].row;
}

guint32 *order_identity(size_t count) {
    guint32 *rows = g_new(guint32, count + 1);
    for (size_t row = 0; row < count; row++)
        rows[row] = row;
    return rows;
}

void order_by(guint32 *rows, const Column *key, Direction direction) {
    g_autofree guint64 *codes = codes_of(key, direction);
    sort_by_codes(rows, codes, key->length);
}

static bool rows_differ(const GPtrArray *codes, guint32 a, guint32 b) {
    for (size_t i = 0; i < codes->len; i++)
        if (((guint64 *)codes->pdata[i])[a] != ((guint64 *)codes->pdata[i])[b])
            return true;
    return false;
}

Groups order_groups(const GPtrArray *keys, size_t length) {
    Groups groups = {order_identity(length), g_new0(guint32, length + 2), keys->len == 0 && length == 0};
    g_autoptr(GPtrArray) codes = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = keys->len; i-- > 0;) {
        g_ptr_array_add(codes, codes_of(keys->pdata[i], ORDER_NATURAL));
        sort_by_codes(groups.rows, codes->pdata[codes->len - 1], length);
    }
    for (size_t i = 0; i < length; i++)
        if (i == 0 || rows_differ(codes, groups.rows[i - 1], groups.rows[i]))
            groups.starts[groups.count++] = i;
    groups.starts[groups.count] = length;
    return groups;
}

void groups_clear(Groups *groups) {
    g_free(groups->rows);
    g_free(groups->starts);
}

bool order_is_gap(const Column *key, size_t row) {
    if (key->cells)
        return ((const Value *)key->cells->pdata[row])->type == VALUE_UNAVAILABLE;
    return key->numbers && isnan(column_number(key, row));
}
