/* Each number of a box is written as its difference from that of the box before. Most boxes are the only
 * child of their parent, and so cost little more than the index of their name. */
#include "draw/flame_data.h"

#include "base/text.h"
#include "draw/flame_look.h"

#include <jansson.h>
#include <math.h>

enum { DEPTH, FRAME, WEIGHT, SELF, SAMPLES, BEFORE, FIELDS };

/* What the weights of the profile and of the base are multiplied by, to be integers that JavaScript holds
 * exactly. */
typedef struct {
    double now, before;
} Multipliers;

static double multiplier(double whole, bool are_integers) {
    const double largest = 0x1p50;
    return are_integers && whole <= largest
               ? 1
               : ldexp(1, MIN(ilogb(largest) - ilogb(whole) - 1, DBL_MAX_EXP - 1));
}

static Multipliers multipliers_for(const FlameLayout *layout) {
    bool integers_now = true, integers_before = true;
    for (guint i = 0; i < layout->boxes->len; i++) {
        const FlameBox *box = flame_box(layout, i);
        integers_now &= box->tally.weight == rint(box->tally.weight) && box->self == rint(box->self);
        integers_before &= box->before == rint(box->before);
    }
    return (Multipliers){multiplier(layout->whole.weight, integers_now),
                         multiplier(layout->whole_before, integers_before)};
}

/* Appends up to FIELDS numbers, each with a comma. */
static void append_integers(GString *json, const int64_t *numbers, int count) {
    char text[FIELDS * sizeof "-9223372036854775808"], *end = text + sizeof text, *start = end;
    for (int i = count - 1; i >= 0; i--) {
        *--start = ',';
        start = text_integer_before(start, numbers[i]);
    }
    g_string_append_len(json, start, end - start);
}

static char *close_array(GString *json) {
    if (json->str[json->len - 1] == ',')
        g_string_truncate(json, json->len - 1);
    return g_string_free(g_string_append_c(json, ']'), FALSE);
}

static int fields_used(const FlameLayout *layout) {
    return layout->whole_before > 0 ? BEFORE + 1 : layout->whole.samples > 0 ? SAMPLES + 1 : SELF + 1;
}

static char *boxes_json(const FlameLayout *layout, Multipliers multipliers) {
    GString *json = g_string_new("[");
    int fields = fields_used(layout);
    int64_t previous[FIELDS] = {0};
    for (guint i = 0; i < layout->boxes->len; i++) {
        const FlameBox *box = flame_box(layout, i);
        const int64_t numbers[FIELDS] = {[DEPTH] = box->depth,
                                         [FRAME] = box->frame,
                                         [WEIGHT] = ceil(box->tally.weight * multipliers.now),
                                         [SELF] = ceil(box->self * multipliers.now),
                                         [SAMPLES] = box->tally.samples,
                                         [BEFORE] = ceil(box->before * multipliers.before)};
        int64_t changes[FIELDS];
        for (int field = 0; field < FIELDS; field++) {
            changes[field] = numbers[field] - previous[field];
            previous[field] = numbers[field];
        }
        append_integers(json, changes, fields);
    }
    return close_array(json);
}

/* For each function, its frame and its self, total and earlier self weights. */
static char *functions_json(const FlameLayout *layout, Multipliers multipliers) {
    GString *json = g_string_new("[");
    double whole = layout->whole.weight * multipliers.now;
    for (guint i = 0; i < layout->functions->len; i++) {
        const FlameFunction *function = &g_array_index(layout->functions, FlameFunction, i);
        const int64_t numbers[] = {
            function->frame, llround(function->self * whole), llround(function->total * whole),
            llround(function->self_before * layout->whole_before * multipliers.before)};
        append_integers(json, numbers, G_N_ELEMENTS(numbers));
    }
    return close_array(json);
}

/* Every scale that a weight up to LARGEST may be shown in, smallest first. */
static json_t *scales_json(Unit unit, double largest) {
    json_t *scales = json_array();
    const char *previous = NULL;
    for (int power = -40; !previous || ldexp(1, power - 1) <= MIN(largest, 0x1p80); power++) {
        Scale scale = unit_scale(unit, ldexp(1, power));
        if (!previous || !g_str_equal(scale.name, previous))
            json_array_append_new(scales, json_pack("[sf]", scale.name, scale.factor));
        previous = scale.name;
    }
    return scales;
}

static json_t *frames_json(const FlameLayout *layout) {
    json_t *frames = json_array();
    for (guint i = 0; i < layout->frames->len; i++) {
        const Frame *frame = flame_frame(layout, i);
        json_array_append_new(frames, json_string_nocheck(frame->name));
        json_array_append_new(frames, json_string_nocheck(flame_frame_shade(frame)));
    }
    return frames;
}

static json_t *steps_json(void) {
    json_t *steps = json_array();
    for (int i = 0; i < FLAME_CHANGE_STEPS; i++)
        json_array_append_new(steps, json_real(flame_change_steps[i]));
    return steps;
}

FlameData flame_data(const FlameLayout *layout, const Flame *flame, double narrowest) {
    const Profile *profile = flame->profile;
    Multipliers multipliers = multipliers_for(layout);
    json_auto_t *key = json_object();
    json_object_set_new(key, "fields", json_integer(fields_used(layout)));
    json_object_set_new(key, "whole", json_real(layout->whole.weight * multipliers.now));
    json_object_set_new(key, "wholeBefore", json_real(layout->whole_before * multipliers.before));
    json_object_set_new(key, "par", json_real(layout->par * multipliers.before));
    json_object_set_new(key, "absolute", json_boolean(flame->absolute));
    json_object_set_new(key, "icicle", json_boolean(flame->icicle));
    json_object_set_new(key, "reversed", json_boolean(flame->reverse));
    json_object_set_new(key, "focused", json_boolean(flame->focus));
    json_object_set_new(key, "factor", json_real(profile->factor / multipliers.now));
    double largest = MAX(layout->whole.weight * profile->factor,
                         flame->base ? layout->whole_before * flame->base->factor : 0);
    json_object_set_new(key, "scales", scales_json(profile->unit, largest));
    json_object_set_new(key, "steps", steps_json());
    json_object_set_new(key, "narrowest", json_real(narrowest));
    json_object_set_new(key, "mostRows", json_integer(FLAME_MOST_ROWS));
    json_object_set_new(key, "pruned", json_boolean(layout->pruned));
    json_object_set_new(key, "frames", frames_json(layout));
    return (FlameData){json_dumps(key, JSON_COMPACT), boxes_json(layout, multipliers),
                       functions_json(layout, multipliers)};
}

void flame_data_clear(FlameData *data) {
    free(data->key);
    g_free(data->boxes);
    g_free(data->functions);
}
