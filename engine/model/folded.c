#include "model/folded.h"

#include "base/text.h"
#include "model/profile_ops.h"

#include <string.h>

enum { BATCH_BYTES = 64 << 10, LOOK_AHEAD = 32 };

/* Side by side in TEXTS, and each after a semicolon. */
static Frame *printable_frames(const Profile *profile, GStringChunk *texts) {
    Frame *frames = g_new0(Frame, profile->frame_count + 1);
    for (uint32_t i = 0; i < profile->frame_count; i++) {
        g_autofree char *name = text_clean(profile->frames[i].name, profile->frames[i].length);
        g_autofree char *text = g_strconcat(";", g_strdelimit(g_strdelimit(name, ";", ':'), "\n", ' '), NULL);
        frames[i] = (Frame){.name = g_string_chunk_insert(texts, text), .length = strlen(text)};
    }
    return frames;
}

/* Never with an exponent, which flamegraph.pl does not read. */
static void append_weight(GString *text, double weight) {
    char digits[400];
    bool is_whole = weight < 1e18 && weight == (double)(int64_t)weight;
    int length = is_whole ? snprintf(digits, sizeof digits, " %" G_GINT64_FORMAT, (int64_t)weight)
                          : snprintf(digits, sizeof digits, " %.9f", weight);
    while (!is_whole && digits[length - 1] == '0' && digits[length - 2] != '.')
        length--;
    g_string_append_c(g_string_append_len(text, digits, length), '\n');
}

void folded_write(FILE *out, const Profile *profile) {
    g_autoptr(GStringChunk) texts = g_string_chunk_new(BATCH_BYTES);
    g_autofree Frame *frames = printable_frames(profile, texts);
    g_autofree Visit *visits = profile_walk(profile, NULL);
    g_autofree size_t *lengths = g_new0(size_t, visits[0].size); /* of STACK, at each depth */
    g_autoptr(GString) stack = g_string_new(NULL);
    g_autoptr(GString) batch = g_string_new(NULL);
    for (uint32_t i = 0; i < visits[0].size; i++) {
        const StackNode *node = &profile->nodes[visits[i].node];
        uint32_t depth = visits[i].depth;
        __builtin_prefetch(&profile->nodes[visits[MIN(i + LOOK_AHEAD, visits[0].size - 1)].node]);
        const Frame *frame = &frames[node->frame];
        if (depth)
            lengths[depth] =
                g_string_append_len(g_string_truncate(stack, lengths[depth - 1]), frame->name, frame->length)
                    ->len;
        if (node->weight > 0)
            append_weight(g_string_append(batch, depth ? stack->str + 1 : "[unknown]"), node->weight);
        if (batch->len > BATCH_BYTES || i + 1 == visits[0].size) {
            fwrite(batch->str, 1, batch->len, out);
            g_string_truncate(batch, 0);
        }
    }
}
