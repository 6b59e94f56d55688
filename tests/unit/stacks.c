#include "stacks.h"

#include <string.h>

static uint32_t add_call(Profile *profile, uint32_t caller, const char *name) {
    FrameKind kind = *name == '@' ? FRAME_PROCESS : *name == '~' ? FRAME_INLINED : FRAME_FUNCTION;
    name += kind != FRAME_FUNCTION;
    return profile_child(profile, caller, profile_frame(profile, name, strlen(name), kind));
}

Profile *stacks_parse(const char *lines) {
    Profile *profile = profile_new("CPU time", UNIT_SECONDS, 1e-3);
    g_auto(GStrv) stacks = g_strsplit(lines, "\n", -1);
    for (char **stack = stacks; *stack; stack++) {
        char *space = strrchr(*stack, ' ');
        *space = '\0';
        uint32_t node = PROFILE_ROOT;
        for (char *rest = *stack; rest;)
            node = add_call(profile, node, strsep(&rest, ";"));
        double weight = g_ascii_strtod(space + 1, NULL);
        profile_add(profile, node, weight, weight);
    }
    return profile;
}

Profile *stacks_deep(uint32_t depth) {
    Profile *profile = stacks_parse("");
    for (uint32_t i = 0, node = PROFILE_ROOT; i < depth; i++) {
        node = add_call(profile, node, "again");
        profile_add(profile, node, 1, 1);
    }
    return profile;
}
