#include "model/profile_file.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char kind_letters[FRAME_KINDS + 1] = "fikjpn";

char *profile_to_text(const Profile *profile, const Mask *mask) {
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < profile->frame_count; i++) {
        g_autofree char *clean = text_clean(profile->frames[i].name, profile->frames[i].length);
        g_autofree char *name = g_strdelimit(mask_apply(mask, clean), "\n", ' ');
        g_string_append_printf(text, "%c %s\n", kind_letters[profile->frames[i].kind], name);
    }
    for (uint32_t i = 1; i < profile->node_count; i++) {
        const StackNode *node = &profile->nodes[i];
        char line[96];
        const char *format = node->weight || node->samples ? "%u %u %.17g %.17g\n" : "%u %u\n";
        g_string_append_len(
            text, line,
            g_snprintf(line, sizeof line, format, node->parent, node->frame, node->weight, node->samples));
    }
    return g_string_free(text, FALSE);
}

/* Masking can make two frames one, so the file's indexes are mapped to the profile's. */
static bool read_node(Profile *profile, const char *line, const GArray *frames, GArray *nodes) {
    char *at;
    unsigned long parent = strtoul(line, &at, 10);
    unsigned long frame = *at == ' ' ? strtoul(at, &at, 10) : frames->len;
    double weight = *at == ' ' ? g_ascii_strtod(at, &at) : 0;
    double samples = *at == ' ' ? g_ascii_strtod(at, &at) : 0;
    if (*at != '\n' || parent >= nodes->len || frame >= frames->len || !isfinite(weight + samples) ||
        weight < 0 || samples < 0)
        return false;
    uint32_t node = profile_child(profile, g_array_index(nodes, uint32_t, parent),
                                  g_array_index(frames, uint32_t, frame));
    profile_add(profile, node, weight, samples);
    g_array_append_val(nodes, node);
    return true;
}

bool profile_from_text(Profile *profile, const char *text, GError **error) {
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_vals(nodes, &(uint32_t){PROFILE_ROOT}, 1);
    for (const char *line = text, *end; *line; line = end + 1) {
        end = strchr(line, '\n');
        const char *letter = strchr(kind_letters, *line);
        if (end && letter && line[1] == ' ') {
            uint32_t frame = profile_frame(profile, line + 2, end - line - 2, letter - kind_letters);
            g_array_append_val(frames, frame);
        } else if (!end || !read_node(profile, line, frames, nodes)) {
            return fail(error, "line %u of a profile is malformed", frames->len + nodes->len);
        }
    }
    return true;
}
