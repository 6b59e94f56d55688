/* Values: all that a block can measure and an expression can compute. They are counted by reference, and do
 * not change once they are shared. A constructor returns a new reference; a parameter is borrowed unless the
 * comment says that it is taken. */
#pragma once

#include "model/unit.h"

typedef struct Column Column;
typedef struct Table Table;
typedef struct Profile Profile;

typedef enum {
    VALUE_UNAVAILABLE,
    VALUE_QUANTITY,
    VALUE_TEXT,
    VALUE_TRUTH,
    VALUE_INSTANT,
    VALUE_LIST,
    VALUE_RECORD, /* nothing but fields */
    VALUE_TABLE,
    VALUE_PROFILE,
} ValueType;

typedef enum {
    CAUSE_UNMEASURED, /* this machine or this run could not tell */
    CAUSE_SKIPPED,    /* a block's `needs` were not met */
    CAUSE_PENDING,    /* a stand-in, while a notebook is checked before it runs */
} Cause;

typedef struct {
    char *reason; /* with the remedy, where there is one */
    Cause cause;
    bool has_unit; /* it stands for a quantity in UNIT, so units can still be checked */
    Unit unit;
} Unavailable;

/* Read the uncertainty through model/quantity.h. */
typedef struct {
    double number; /* in base units; never NaN */
    Unit unit;
    GArray *runs;            /* of a repeated measurement: doubles in the order measured; otherwise NULL */
    uint64_t seed;           /* of its own stream of replicates */
    double *replicates;      /* REPLICATES of them, or NULL; those of RUNS are made on demand */
    const char *no_interval; /* interned: why it has none, although it was measured */
    const char *origin;      /* interned: the block and run that timed it, if it rests on a time */
    double drift;            /* above 0 if it mixes origins: how far a machine's drift could move it */
    double crowding; /* with an origin or a drift: the share of its time that other programs may have taken */
} Quantity;

typedef enum { VERDICT_FAILS, VERDICT_HOLDS, VERDICT_INCONCLUSIVE } Verdict;

typedef struct {
    Verdict verdict;
    char *remark; /* why it is inconclusive, or what it lacks; or NULL */
} Truth;

typedef struct Value {
    ValueType type;
    union {
        Unavailable unavailable;
        Quantity quantity;
        char *text;
        Truth truth;
        double instant_s; /* since 1970 UTC */
        Column *list;
        Table *table;
        Profile *profile;
    };
    GArray *fields; /* of Field, or NULL. Any value may have some: a profile's `samples`, a table's `use` */
    GHashTable *field_indexes; /* by name, once there are many */
    bool open;                 /* a stand-in that may gain columns or fields when its block runs */
} Value;

typedef struct {
    char *name;
    Value *value;
} Field;

Value *value_ref(const Value *value);
void value_unref(Value *value);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Value, value_unref)

Value *value_unavailable(Cause cause, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* An unavailable quantity. */
Value *value_unavailable_in(Unit unit, Cause cause, const char *reason);
/* A stand-in for a quantity that a block has yet to measure. */
Value *value_pending(Unit unit);
/* An exact number. NaN gives an unavailable value. */
Value *value_number(double number, Unit unit);
/* TEXT is cleaned (base/text.h). */
Value *value_text(const char *text);
Value *value_truth(Verdict verdict, const char *remark);
Value *value_instant(double seconds);
Value *value_record(void);
/* These take their argument. */
Value *value_list(Column *column);
Value *value_table(Table *table);
Value *value_profile(Profile *profile);

/* Adds or replaces a field, and takes FIELD. */
void value_set(Value *value, const char *name, Value *field);
/* Gives VALUE every field of FROM. */
void value_set_all(Value *value, const Value *from);
/* Borrowed, or NULL. */
const Value *value_get(const Value *value, const char *name);
/* The text of that field, or NULL; its number, or NaN. VALUE may be NULL. */
const char *value_get_text(const Value *value, const char *name);
double value_get_number(const Value *value, const char *name);
/* A flag is a field that is a truth and holds. One that is absent is not set. */
void value_set_flag(Value *value, const char *name);
bool value_get_flag(const Value *value, const char *name);
size_t value_field_count(const Value *value);
const Field *value_field(const Value *value, size_t index);

/* For messages: "a time", "text", "a table". */
const char *value_description(const Value *value);
