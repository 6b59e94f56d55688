#include "blocks/profile_annotate.h"

#include "base/suggest.h"
#include "blocks/profile_excerpt.h"
#include "blocks/solutions.h"
#include "draw/heat.h"
#include "model/profile.h"

#include <math.h>
#include <string.h>

/* Lines without code are filled in between two with code, unless these are so far apart as to be unrelated.
 */
enum { LONGEST_GAP_LINES = 40 };

/* The tables of one edition, while they are filled. */
typedef struct {
    bool solutions;
    Excerpts *excerpts;
    double samples; /* in the whole profile */
    Table *lines, *instructions;
} Edition;

static Value *row_new(const char *function, const char *place_name, const char *place, int line) {
    Value *row = value_record();
    value_set(row, "function", value_text(function));
    value_set(row, place_name, value_text(place));
    value_set(row, "line", value_number(line ? line : NAN, UNIT_NONE));
    return row;
}

static void add_row(const Edition *edition, Table *table, Value *row, Hits hits) {
    value_set(row, "self", value_number(hits.self / edition->samples, UNIT_PERCENT));
    value_set(row, "total", value_number(hits.total / edition->samples, UNIT_PERCENT));
    value_set(row, "samples", value_number(hits.self, UNIT_NONE));
    table_add_row(table, row);
}

static void add_line(const Edition *edition, const char *function, HotLine line) {
    g_autofree char *file = line.position.file ? g_path_get_basename(line.position.file) : g_strdup("");
    g_autoptr(Value) row = row_new(function, "file", file, line.position.line);
    const char *source = excerpt_line(edition->excerpts, line.position, edition->solutions);
    value_set(row, "source", value_text(source ? source : ""));
    add_row(edition, edition->lines, row, line.hits);
}

static void add_lines(const Edition *edition, const char *function, const GArray *lines) {
    for (unsigned i = 0; i < lines->len; i++) {
        HotLine line = g_array_index(lines, HotLine, i);
        add_line(edition, function, line);
        Position end = i + 1 < lines->len ? g_array_index(lines, HotLine, i + 1).position : (Position){0};
        if (end.file != line.position.file || end.line - line.position.line > LONGEST_GAP_LINES)
            continue;
        while (++line.position.line < end.line && excerpt_line(edition->excerpts, line.position, true))
            add_line(edition, function, (HotLine){.position = line.position});
    }
}

static void add_instruction(const Edition *edition, const char *function, const HotInstruction *instruction) {
    g_autoptr(Value) row = row_new(function, "symbol", instruction->symbol, instruction->line);
    value_set(row, "offset", value_number((double)instruction->offset, UNIT_NONE));
    value_set(row, "target", value_text(instruction->label));
    value_set(row, "instruction", value_text(instruction->text));
    add_row(edition, edition->instructions, row, instruction->hits);
}

static void add_annotation(const Edition *edition, const char *function, const Annotation *annotation,
                           bool has_solution) {
    add_lines(edition, function, annotation->lines);
    for (unsigned i = 0; (edition->solutions || !has_solution) && i < annotation->instructions->len; i++)
        add_instruction(edition, function, &g_array_index(annotation->instructions, HotInstruction, i));
}

static Edition edition_new(Value *holder, bool solutions, Excerpts *excerpts, double samples) {
    Edition edition = {solutions, excerpts, samples, table_new(), table_new()};
    value_set(holder, "lines", value_table(edition.lines));
    value_set(holder, "instructions", value_table(edition.instructions));
    return edition;
}

/* So that a table without rows has its columns all the same. */
static void give_columns(Value *holder) {
    g_autoptr(Value) model = value_record();
    Edition edition = edition_new(model, false, NULL, 1);
    add_line(&edition, "", (HotLine){.position.line = 1});
    add_instruction(&edition, "", &(HotInstruction){"", 0, "", "", .line = 1});
    for (size_t i = 0; i < value_field_count(model); i++) {
        const Field *field = value_field(model, i);
        const Value *table = value_get(holder, field->name);
        if (table && table_rows(table->table))
            continue;
        Value *empty = value_table(table_pick(field->value->table, NULL, 0));
        empty->open = holder->open;
        value_set(holder, field->name, empty);
    }
}

void profile_annotate_stand_in(Value *profile) {
    give_columns(profile);
}

static char *explain_absence(const char *function, const Profile *profile) {
    g_auto(Suggester) names = suggester_for(function);
    for (uint32_t i = 0; i < profile->frame_count; i++) {
        const Frame *frame = &profile->frames[i];
        if (frame->kind != FRAME_FUNCTION && frame->kind != FRAME_INLINED)
            continue;
        if (g_str_equal(frame->name, function))
            return g_strdup_printf("%s is known only from the calls to it, so its code cannot be shown; "
                                   "annotate its caller.",
                                   function);
        suggester_offer(&names, frame->name);
    }
    const char *hint = suggester_hint(&names);
    return g_strdup_printf("No sample fell in a function \"%s\"%s%s", function, hint,
                           g_str_has_suffix(hint, "?") ? "" : ".");
}

/* What the reader should know of ANNOTATION, or NULL. */
static char *caveat(const char *function, const Annotation *annotation, Excerpts *excerpts,
                    const Profile *profile) {
    if (!annotation->lines->len)
        return explain_absence(function, profile);
    if (annotation->trouble)
        return g_strdup_printf("Machine code of %s is missing: %s.", function, annotation->trouble->message);
    Position last = g_array_index(annotation->lines, HotLine, annotation->lines->len - 1).position;
    if (!last.file)
        return g_strdup_printf("%s has no line numbers; compile it with -g.", function);
    if (!excerpt_line(excerpts, last, true))
        return g_strdup_printf("The source of %s is not shown: it is not under the project root.", function);
    return NULL;
}

static bool touches_solution(const Annotation *annotation, Excerpts *excerpts) {
    for (unsigned i = 0; i < annotation->sources->len; i++)
        if (excerpt_has_solution(excerpts, g_array_index(annotation->sources, Position, i)))
            return true;
    return false;
}

/* Each once, however often it is named. */
static char **chosen_functions(const Outcome *outcome) {
    char **names = option_words(outcome->options, "annotate");
    size_t count = 0;
    for (char **next = names; *next; next++) {
        g_autofree char *name = g_steal_pointer(next);
        if (!g_strv_contains((const char **)names, name))
            names[count++] = g_steal_pointer(&name);
    }
    return names;
}

void profile_annotate_record(const Outcome *outcome, const Execution *execution, const Hotspots *hotspots,
                             Result *result) {
    const Profile *profile = result->value->profile;
    g_autoptr(Excerpts) excerpts = excerpts_new(execution->plan);
    g_autoptr(Value) full = value_record(), caveats = value_record(), withheld = value_record();
    Edition students =
        edition_new(result->value, false, excerpts, value_get_number(result->value, "samples"));
    Edition teachers = edition_new(full, true, excerpts, students.samples);
    bool rests_on_solution = outcome_rests_on_solution(outcome, execution->evaluation);
    g_auto(GStrv) functions = chosen_functions(outcome);
    for (char **function = functions; *function; function++) {
        g_autoptr(Annotation) annotation = hotspots_annotate(hotspots, *function, execution->deadline_ns);
        bool has_solution =
            annotation->lines->len && (rests_on_solution || touches_solution(annotation, excerpts));
        add_annotation(&students, *function, annotation, has_solution);
        add_annotation(&teachers, *function, annotation, has_solution);
        if (has_solution)
            value_set_flag(withheld, *function);
        g_autofree char *text = caveat(*function, annotation, excerpts, profile);
        if (text)
            value_set(caveats, *function, value_text(text));
    }
    give_columns(result->value);
    value_set(result->details, "caveats", value_ref(caveats));
    value_set(result->details, "withheld", value_ref(withheld));
    if (value_field_count(withheld))
        value_set(result->details, "with_solutions", value_ref(full));
}

static void show_heat(Display *display, const Value *table, const char *function, HeatKind kind) {
    g_autofree char *html =
        table && table->type == VALUE_TABLE ? heat_html(table->table, function, kind) : NULL;
    if (html)
        display_add(display, EXHIBIT_MARKUP, NULL, html);
}

void profile_annotate_present(const Outcome *outcome, Display *display) {
    const Value *details = outcome->result->details;
    const Value *full = display->solutions ? value_get(details, "with_solutions") : NULL;
    const Value *tables = full ? full : outcome->value;
    g_auto(GStrv) functions = chosen_functions(outcome);
    for (char **function = functions; *function; function++) {
        show_heat(display, value_get(tables, "lines"), *function, HEAT_LINES);
        show_heat(display, value_get(tables, "instructions"), *function, HEAT_INSTRUCTIONS);
        if (!full && value_get(value_get(details, "withheld"), *function))
            display_add(display, EXHIBIT_NOTE, NULL, WITHHELD_MACHINE_CODE);
        const char *text = value_get_text(value_get(details, "caveats"), *function);
        if (text)
            display_add(display, EXHIBIT_WARNING, NULL, text);
    }
}
