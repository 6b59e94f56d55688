#include "test.h"

#include "blocks/crowding.h"
#include "model/quantity.h"
#include "model/table.h"
#include "model/value_json.h"

static const Contention start = {0};

static Value *timed(const char *origin) {
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(double));
    return quantity_measured(g_array_append_vals(runs, &(double){1}, 1), UNIT_SECONDS, 1, origin);
}

/* The crowding of NAME in a bench that ended at END, as its record gives it back. */
static double recorded(const char *name, Contention end) {
    g_autoptr(Value) row = value_record();
    value_set(row, "wall", timed("here"));
    value_set(row, "lookup", timed("here"));
    value_set(row, "imported", timed("elsewhere"));
    g_autoptr(Result) result = result_new("bench", "b", "");
    result->value = value_table(table_new());
    table_add_row(result->value->table, row);
    crowding_note(result, g_intern_string("here"), start, end);
    g_autoptr(Archive) files = archive_new();
    g_autoptr(Mask) mask = mask_new();
    g_autoptr(json_t) json = value_to_json(result->value, files, mask);
    g_autoptr(Value) read = value_from_json(json, files, NULL);
    g_autoptr(Value) cell = column_get(table_find(read->table, name, NULL), 0);
    return cell->quantity.crowding;
}

TEST(a_block_loses_the_share_that_others_had) {
    Contention crowded = {.busy_s = 20, .own_s = 5, .clock_s = 10};
    assert_near(recorded("wall", crowded), 0.75, 0.01);
    assert_near(recorded("lookup", crowded), 0.75, 0.01);
    assert_near(recorded("imported", crowded), 0, 0);
}

TEST(its_own_work_and_rounding_are_no_loss) {
    assert_near(recorded("wall", (Contention){.busy_s = 20, .own_s = 19.5, .clock_s = 10}), 0, 0);
    assert_near(recorded("wall", (Contention){.busy_s = 0.03, .own_s = 0.015, .clock_s = 0.015}), 0, 0);
    assert_near(recorded("wall", (Contention){NAN, NAN, .own_s = 1, .clock_s = 1}), 0, 0);
}

TEST(a_sleeper_loses_little) {
    Contention slept = {.busy_s = 10, .own_s = 0.1, .clock_s = 5};
    assert_near(recorded("wall", slept), 0.2, 0.001);
    assert_near(recorded("lookup", slept), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_loses_the_share_that_others_had),
        cmocka_unit_test(its_own_work_and_rounding_are_no_loss),
        cmocka_unit_test(a_sleeper_loses_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
