#include "readers/simulation.h"

#include "base/text.h"
#include "readers/figure.h"
#include "readers/heading.h"

#include <math.h>

char *simulation_event_name(const char *event) {
    static const char *const names[][2] = {
        {"Ir", "instructions"},
        {"I1mr", "i1_misses"},
        {"ILmr", "lli_misses"},
        {"Dr", "reads"},
        {"D1mr", "d1_read_misses"},
        {"DLmr", "lld_read_misses"},
        {"Dw", "writes"},
        {"D1mw", "d1_write_misses"},
        {"DLmw", "lld_write_misses"},
        {"Bc", "conditional_branches"},
        {"Bcm", "conditional_misses"},
        {"Bi", "indirect_branches"},
        {"Bim", "indirect_misses"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(event, names[i][0]))
            return g_strdup(names[i][1]);
    return heading_name(event);
}

void simulation_derive(Value *counts) {
    static const struct {
        const char *name, *left;
        char sign;
        const char *right;
    } formulas[] = {
        {"data_refs", "reads", '+', "writes"},
        {"d1_misses", "d1_read_misses", '+', "d1_write_misses"},
        {"d1_miss_rate", "d1_misses", '/', "data_refs"},
        {"lld_misses", "lld_read_misses", '+', "lld_write_misses"},
        {"lld_miss_rate", "lld_misses", '/', "data_refs"},
        {"ll_misses", "lli_misses", '+', "lld_misses"},
        {"branches", "conditional_branches", '+', "indirect_branches"},
        {"branch_misses", "conditional_misses", '+', "indirect_misses"},
        {"branch_miss_rate", "branch_misses", '/', "branches"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
        double left = value_get_number(counts, formulas[i].left);
        double right = value_get_number(counts, formulas[i].right);
        if (!isnan(left + right))
            value_set(counts, formulas[i].name,
                      formulas[i].sign == '+' ? value_number(left + right, UNIT_NONE)
                                              : value_number(left / right, UNIT_PERCENT));
    }
}

bool simulation_has_summary(const char *head) {
    return strstr(head, " refs:") && text_matches("^==[\\d:. ]+== I +refs:", head);
}

/* A line gives one event, or the sum of two and then each: "D1  misses: 1,585 (1,206 rd + 379 wr)". */
static void read_summary_line(const char *text, Value *counts) {
    static const char *const lines[][3] = {
        {"i_refs", "Ir"},         {"i1_misses", "I1mr"},         {"lli_misses", "ILmr"},
        {"d_refs", "Dr", "Dw"},   {"d1_misses", "D1mr", "D1mw"}, {"lld_misses", "DLmr", "DLmw"},
        {"branches", "Bc", "Bi"}, {"mispredicts", "Bcm", "Bim"},
    };
    const char *numbers = strchrnul(text, ':');
    g_autofree char *words = g_strndup(text, numbers - text);
    g_autofree char *heading = heading_name(words);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        if (!g_str_equal(heading, lines[i][0]))
            continue;
        if (lines[i][2])
            valgrind_take_count(&numbers);
        for (size_t part = 1; part < 3 && lines[i][part]; part++) {
            g_autofree char *name = simulation_event_name(lines[i][part]);
            value_set(counts, name, value_number(valgrind_take_count(&numbers), UNIT_NONE));
        }
    }
}

Value *simulation_read_summary(Input *input, GError **error) {
    g_autoptr(Value) counts = value_record();
    for (Slice line; input_line(input, &line);) {
        const char *text = valgrind_message(line.start);
        if (text && value_get(counts, "instructions") && simulation_has_summary(line.start)) {
            fail_at(error, input_place(input), "a second summary from valgrind; read one process at a time");
            return NULL;
        }
        if (text)
            read_summary_line(text, counts);
    }
    if (!value_get(counts, "instructions")) {
        fail(error, "%s holds neither a profile nor a summary from cachegrind or callgrind", input->name);
        return NULL;
    }
    simulation_derive(counts);
    return g_steal_pointer(&counts);
}
