/* libFuzzer's way into the target that $FUZZ_TARGET names. */
#include "targets.h"

#include "model/value_json.h"

#include <stdint.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t most, unsigned seed);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* These stand in for GLib's, which leak their table on purpose each time that it grows by 2,048 strings. */
const char *g_intern_string(const char *string) {
    static GMutex lock;
    static GStringChunk *strings;
    g_mutex_lock(&lock);
    strings = strings ?: g_string_chunk_new(BUFSIZ);
    const char *interned = string ? g_string_chunk_insert_const(strings, string) : NULL;
    g_mutex_unlock(&lock);
    return interned;
}

const char *g_intern_static_string(const char *string) {
    return g_intern_string(string);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const FuzzTarget *target = fuzz_target_choose(g_getenv("FUZZ_TARGET"));
    if (!target)
        g_error("FUZZ_TARGET names no target");
    /* Of the exact size, so that reading past the NUL is caught. */
    g_autofree char *copy = g_malloc0(length + 1);
    memcpy(copy, bytes, length);
    target->feed(copy, length);
    return 0;
}

/* A field of an object, or without a KEY an item of an array. */
typedef struct {
    json_t *parent, *value;
    const char *key;
    size_t index;
} Slot;

static void gather_slots(json_t *parent, GArray *slots) {
    Slot slot = {.parent = parent};
    json_array_foreach(parent, slot.index, slot.value) {
        g_array_append_val(slots, slot);
        gather_slots(slot.value, slots);
    }
    json_object_foreach(parent, slot.key, slot.value) {
        g_array_append_val(slots, slot);
        gather_slots(slot.value, slots);
    }
}

static json_t *mutated_text(const char *text) {
    enum { ROOM_BYTES = 32 };
    size_t length = strlen(text);
    g_autoptr(GString) copy = g_string_set_size(g_string_new(text), length + ROOM_BYTES);
    return json_stringn(copy->str, LLVMFuzzerMutate((uint8_t *)copy->str, length, copy->len));
}

/* NULL to remove it. */
static json_t *replacement(const json_t *value, const json_t *other, GRand *dice) {
    static const char *const odd[] = {
        "null",    "0",    "-1", "0.5", "1e308", "-1e308", "5e-324", "4294967296", "9223372036854775807",
        "\"inf\"", "\"\"", "[]", "{}",  "true",  "remove"};
    if (json_is_string(value) && g_rand_boolean(dice))
        return mutated_text(json_string_value(value));
    return g_rand_boolean(dice)
               ? json_deep_copy(other)
               : json_loads(odd[g_rand_int(dice) % G_N_ELEMENTS(odd)], JSON_DECODE_ANY, NULL);
}

static void mutate_json(json_t *json, GRand *dice) {
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(Slot));
    gather_slots(json, slots);
    if (!slots->len)
        return;
    Slot slot = g_array_index(slots, Slot, g_rand_int(dice) % slots->len);
    json_t *other = g_array_index(slots, Slot, g_rand_int(dice) % slots->len).value;
    json_t *value = replacement(slot.value, other, dice);
    if (slot.key)
        value ? json_object_set_new(slot.parent, slot.key, value) : json_object_del(slot.parent, slot.key);
    else
        value ? json_array_set_new(slot.parent, slot.index, value)
              : json_array_remove(slot.parent, slot.index);
}

/* A changed byte seldom leaves JSON that parses, so JSON that ends the input is mostly changed by the field.
 */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t most, unsigned seed) {
    char *brace = seed % 8 ? memchr(bytes, '{', length) : NULL;
    size_t before = brace ? brace - (char *)bytes : 0;
    g_autoptr(json_t) json = brace ? json_loadb(brace, length - before, 0, NULL) : NULL;
    if (!json || before >= most)
        return LLVMFuzzerMutate(bytes, length, most);
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    mutate_json(json, dice);
    return MIN(most, before + json_dumpb(json, brace, most - before, JSON_COMPACT));
}
