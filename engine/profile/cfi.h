/* Call frame information: how to get from the registers of a function to those of its caller. */
#pragma once

#include "profile/arch.h"

#include <elfutils/libdw.h>

/* A thread at one moment, however it was caught. */
typedef struct {
    uint64_t registers[MOST_REGISTERS]; /* by DWARF number */
    uint64_t stack_address;             /* of the first byte of STACK */
    const uint8_t *stack;
    size_t stack_bytes;
} Snapshot;

/* What holds at one instruction. */
typedef struct Rule Rule;

/* The rule that CFI has for ADDRESS, or NULL. CFI may be NULL too. */
Rule *rule_from_cfi(Dwarf_CFI *cfi, uint64_t address);
/* For code that has not touched the stack since it was called. */
Rule *rule_at_entry(void);
/* For code that is assumed to keep a frame pointer. */
Rule *rule_from_frame_pointer(void);
/* For code that nothing called. */
Rule *rule_outermost(void);
void rule_free(Rule *rule);

/* Whether the code is a signal's trampoline, so that its "caller" was interrupted and made no call. */
bool rule_is_signal(const Rule *rule);

typedef enum { STEP_CALLER, STEP_ROOT, STEP_CUT } Step;

/* On STEP_CALLER, SNAPSHOT has the caller's registers. */
Step rule_step(const Rule *rule, Snapshot *snapshot);
