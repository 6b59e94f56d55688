#include "model/folded.h"

#include "base/text.h"
#include "model/profile_ops.h"

#include <string.h>

enum { BATCH_BYTES = 64 << 10, LOOK_AHEAD = 32 };

/* Side by side in TEXTS, and each after a semicolon. */
static Frame *printable_frames(const Profile *profile, GStringChunk *texts) {
    Frame *frames = g_new(Frame, profile->frame_count);
    for (uint32_t i = 0; i < profile->frame_count; i++) {
        g_autofree char *name = text_clean(profile->frames[i].name, profile->frames[i].length);
        g_autofree char *text = g_strconcat(";", g_strdelimit(g_strdelimit(name, ";", ':'), "\n", ' '), NULL);
        frames[i] = (Frame){.name = g_string_chunk_insert(texts, text), .length = strlen(text)};
    }
    return frames;
}

/* Never with an exponent, which flamegraph.pl does not read. */
static void append_line(GString *text, const char *stack, size_t length, double weight) {
    char digits[400], *start = digits + 1, *end = digits + sizeof digits - 1;
    if (weight < 1e18 && weight == (double)(int64_t)weight)
        start = text_integer_before(end, (int64_t)weight);
    else
        for (end = start + snprintf(start, end - start, "%.9f", weight); end[-1] == '0' && end[-2] != '.';)
            end--;
    *--start = ' ';
    *end++ = '\n';
    g_string_append_len(g_string_append_len(text, stack, (gssize)length), start, end - start);
}

void folded_write(FILE *out, const Profile *profile) {
    g_autoptr(GStringChunk) texts = g_string_chunk_new(BATCH_BYTES);
    g_autofree Frame *frames = printable_frames(profile, texts);
    g_autofree Visit *visits = profile_walk(profile, NULL);
    g_autofree size_t *lengths = g_new0(size_t, visits[0].size); /* of STACK, at each depth */
    g_autoptr(GString) stack = g_string_new(NULL);
    g_autoptr(GString) batch = g_string_new(NULL);
    if (profile->nodes[PROFILE_ROOT].weight > 0)
        append_line(batch, "[unknown]", strlen("[unknown]"), profile->nodes[PROFILE_ROOT].weight);
    for (uint32_t i = 1; i < visits[0].size; i++) {
        const StackNode *node = &profile->nodes[visits[i].node];
        __builtin_prefetch(&profile->nodes[visits[MIN(i + LOOK_AHEAD, visits[0].size - 1)].node]);
        const Frame *frame = &frames[node->frame];
        size_t length = lengths[visits[i].depth] = lengths[visits[i].depth - 1] + frame->length;
        if (length > stack->len)
            g_string_set_size(stack, length);
        memcpy(stack->str + length - frame->length, frame->name, frame->length);
        if (node->weight > 0)
            append_line(batch, stack->str + 1, length - 1, node->weight);
        if (batch->len > BATCH_BYTES) {
            fwrite(batch->str, 1, batch->len, out);
            g_string_truncate(batch, 0);
        }
    }
    fwrite(batch->str, 1, batch->len, out);
}
