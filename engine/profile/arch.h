/* All that the profiler knows of a processor. Each arch_NAME.c implements this for one. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MOST_REGISTERS = 33, LONGEST_CALL_BYTES = 6, STUB_BYTES = 16, STUB_ALIGNMENT = 8 };

/* Registers go by their DWARF numbers. */
typedef struct {
    unsigned register_count;
    unsigned stack_pointer, frame_pointer, program_counter;
    unsigned return_address;            /* the column of the call frame information that holds it */
    unsigned call_pushes_bytes;         /* 0 where a call leaves the return address in a register */
    uint64_t code_address_mask;         /* clears what else a return address may carry */
    uint64_t perf_register_mask;        /* for sample_regs_user */
    uint8_t perf_order[MOST_REGISTERS]; /* the registers as a sample lists them */
    unsigned indirect_relocation;       /* the type that fills a slot by calling an IFUNC resolver */
} Architecture;

extern const Architecture architecture;

/* Machine code, and the address of its first byte. */
typedef struct {
    const uint8_t *bytes;
    size_t length;
    uint64_t address;
} Code;

typedef enum { CALL_UNKNOWN, CALL_DIRECT, CALL_THROUGH_SLOT } CallKind;

/* Decodes the call with which CODE, of LONGEST_CALL_BYTES, ends. TARGET is the function or the GOT slot. */
CallKind arch_call_target(Code code, uint64_t *target);
/* If CODE, of at least STUB_ALIGNMENT bytes, begins with a PLT stub: the slot it jumps through. Else 0. */
uint64_t arch_stub_slot(Code code);
/* Appends the addresses (uint64_t) that CODE loads into registers. Some may be no addresses at all. */
void arch_addresses_taken(Code code, GArray *addresses);
