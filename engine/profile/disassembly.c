#include "profile/disassembly.h"

#include "os/process.h"
#include "profile/demangle.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* The matches of PATTERN in what objdump prints. TEXT receives that output, which must outlive them. */
static GMatchInfo *objdump(const char *const *argv, const char *pattern, int64_t deadline_ns, char **text,
                           GError **error) {
    g_autofree char *program = g_find_program_in_path(argv[0]);
    if (!program) {
        fail(error, "objdump is not installed; on Debian or Ubuntu: sudo apt install binutils");
        return NULL;
    }
    g_autoptr(Capture) capture = capture_new(CAPTURE_PIPE, error);
    if (!capture || !process_run(&(Command){argv, .capture = capture}, deadline_ns, error)) {
        g_prefix_error(error, "objdump ");
        return NULL;
    }
    const GString *output = capture_stream(capture, STDOUT_FILENO);
    if (!output) {
        fail(error, "objdump printed more than %d MiB", CAPTURE_STREAM_LIMIT >> 20);
        return NULL;
    }
    *text = g_strdup(output->str);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GMatchInfo *match;
    g_regex_match(regex, *text, 0, &match);
    return match;
}

static uint64_t hexadecimal(const GMatchInfo *match, int group) {
    g_autofree char *digits = g_match_info_fetch(match, group);
    return g_ascii_strtoull(digits, NULL, 16);
}

static void routine_clear(void *data) {
    Routine *routine = data;
    g_free(routine->symbol);
    g_free(routine->function);
    g_free(routine->section);
}

GArray *routines_list(const char *path, int64_t deadline_ns, GError **error) {
    g_autofree char *text = NULL;
    g_autoptr(GMatchInfo) match = objdump(
        (const char *[]){"objdump", "--syms", "--", path, NULL},
        "^([0-9a-f]+) .{6}(?:F|.(?= \\*UND)) (\\S+)\\t([0-9a-f]+) .*?(\\S+)$", deadline_ns, &text, error);
    if (!match)
        return NULL;
    GArray *routines = g_array_new(false, false, sizeof(Routine));
    g_array_set_clear_func(routines, routine_clear);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        uint64_t start = hexadecimal(match, 1);
        Routine routine = {{start, start + hexadecimal(match, 3)},
                           .symbol = g_match_info_fetch(match, 4),
                           .section = g_match_info_fetch(match, 2)};
        routine.function = demangle(routine.symbol);
        if (g_str_equal(routine.section, "*UND*"))
            g_clear_pointer(&routine.section, g_free);
        g_array_append_val(routines, routine);
    }
    return routines;
}

static void instruction_clear(void *data) {
    Instruction *instruction = data;
    g_free(instruction->label);
    g_free(instruction->text);
}

/* An instruction as objdump prints it: "call   1030 <strlen@plt>". */
typedef struct {
    char *stem;       /* what comes before the address that it refers to */
    char *target;     /* the name of that address, or "" */
    uint64_t address; /* 0 if the linker has yet to fill it in */
} Printed;

static void printed_clear(void *data) {
    Printed *printed = data;
    g_free(printed->stem);
    g_free(printed->target);
}

static Printed printed_from(const GMatchInfo *match) {
    Printed printed = {.stem = g_match_info_fetch(match, 2), .target = g_match_info_fetch(match, 5)};
    if (!printed.target || !*printed.target) {
        g_free(printed.target);
        printed.target = g_match_info_fetch(match, 4) ?: g_strdup("");
        printed.address = *printed.target ? hexadecimal(match, 3) : 0;
    }
    g_strstrip(g_strdelimit(printed.stem, "\t", ' '));
    printed.target[strcspn(printed.target, "@")] = '\0';
    return printed;
}

/* The instruction of the same function that PRINTED jumps to, or NULL. One that leads to its start recurses.
 */
static Instruction *jump_target(GArray *instructions, const Printed *printed) {
    Instruction *target = printed->address ? spans_find(instructions, printed->address) : NULL;
    return target && target != &g_array_index(instructions, Instruction, 0) ? target : NULL;
}

static char *tidy_text(const Printed *printed, const char *target) {
    int mnemonic = (int)strcspn(printed->stem, " ");
    const char *operands = printed->stem + mnemonic + strspn(printed->stem + mnemonic, " ");
    return g_strchomp(
        g_strdup_printf("%-7.*s %s%s%s", mnemonic, printed->stem, operands, *operands ? " " : "", target));
}

static void write_texts(GArray *instructions, GArray *all_printed) {
    g_autofree bool *is_target = g_new0(bool, instructions->len + 1);
    Instruction *first = &g_array_index(instructions, Instruction, 0);
    for (unsigned i = 0; i < instructions->len; i++) {
        const Instruction *target = jump_target(instructions, &g_array_index(all_printed, Printed, i));
        if (target)
            is_target[target - first] = true;
    }
    for (unsigned i = 0, labels = 0; i < instructions->len; i++)
        first[i].label = is_target[i] ? g_strdup_printf(".L%u", ++labels) : g_strdup("");
    for (unsigned i = 0; i < instructions->len; i++) {
        const Printed *printed = &g_array_index(all_printed, Printed, i);
        const Instruction *target = jump_target(instructions, printed);
        first[i].text = tidy_text(printed, target ? target->label : printed->target);
    }
}

GArray *disassemble(const char *path, const char *section, Span span, int64_t deadline_ns, GError **error) {
    if (span.end - span.start > LONGEST_DISASSEMBLY_BYTES) {
        fail(error, "it has more than %d KiB of machine code", LONGEST_DISASSEMBLY_BYTES >> 10);
        return NULL;
    }
    g_autofree char *start = g_strdup_printf("--start-address=%" PRIu64, span.start);
    g_autofree char *stop = g_strdup_printf("--stop-address=%" PRIu64, span.end);
    g_autofree char *only = section ? g_strconcat("--section=", section, NULL) : NULL;
    const char *argv[] = {"objdump", "-drwC", "--no-show-raw-insn", start, stop, path, only, NULL};
    /* The address, the stem, the address and name referred to, and the symbol of a relocation. */
    const char *pattern = "^ *([0-9a-f]+):\\t(.*?)(?:\\b([0-9a-f]+) <(.*)>)?(?: *// [^\\t\\n]*)?"
                          "(?:\\t[0-9a-f]+: R_\\w+\\t(.*?)(?:[-+]0x[0-9a-f]+)?)?$";
    g_autofree char *text = NULL;
    g_autoptr(GMatchInfo) match = objdump(argv, pattern, deadline_ns, &text, error);
    if (!match)
        return NULL;
    GArray *instructions = g_array_new(false, false, sizeof(Instruction));
    g_array_set_clear_func(instructions, instruction_clear);
    g_autoptr(GArray) all_printed = g_array_new(false, false, sizeof(Printed));
    g_array_set_clear_func(all_printed, printed_clear);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        Instruction instruction = {.span = {hexadecimal(match, 1), span.end}};
        if (instructions->len)
            g_array_index(instructions, Instruction, instructions->len - 1).span.end = instruction.span.start;
        g_array_append_val(instructions, instruction);
        Printed printed = printed_from(match);
        g_array_append_val(all_printed, printed);
    }
    if (instructions->len)
        write_texts(instructions, all_printed);
    return instructions;
}
