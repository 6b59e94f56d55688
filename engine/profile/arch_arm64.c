/* arm64. DWARF and perf number the registers alike: x0 to x30, sp, pc. */
#include "profile/arch.h"

#if defined(__aarch64__)

#include <elf.h>
#include <string.h>

enum { X29 = 29, X30, SP, PC, INSTRUCTION_BYTES = 4 };

const Architecture architecture = {
    .register_count = PC + 1,
    .stack_pointer = SP,
    .frame_pointer = X29,
    .program_counter = PC,
    .return_address = X30,
    .call_pushes_bytes = 0,
    .code_address_mask = (1ULL << 48) - 1, /* pointer authentication signs the bits above */
    .perf_register_mask = (1ULL << (PC + 1)) - 1,
    .perf_order = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12,  13,  14, 15, 16,
                   17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, X29, X30, SP, PC},
    .indirect_relocation = R_AARCH64_IRELATIVE,
};

static uint32_t instruction_at(Code code, size_t offset) {
    uint32_t instruction = 0;
    if (offset + sizeof instruction <= code.length)
        memcpy(&instruction, code.bytes + offset, sizeof instruction);
    return instruction;
}

static uint32_t field(uint32_t instruction, unsigned lowest_bit, unsigned width) {
    return instruction >> lowest_bit & ((1U << width) - 1);
}

static uint64_t sign_extended(uint64_t value, unsigned width) {
    uint64_t sign = 1ULL << (width - 1);
    return (value ^ sign) - sign;
}

/* The page that an adrp at OFFSET loads, or 0 for another instruction. */
static uint64_t page_loaded(Code code, size_t offset) {
    uint32_t instruction = instruction_at(code, offset);
    if ((instruction & 0x9f000000) != 0x90000000)
        return 0;
    uint64_t pages = sign_extended(field(instruction, 5, 19) << 2 | field(instruction, 29, 2), 21);
    return (((code.address + offset) >> 12) + pages) << 12;
}

CallKind arch_call_target(Code code, uint64_t *target) {
    size_t offset = code.length - INSTRUCTION_BYTES;
    uint32_t instruction = instruction_at(code, offset);
    *target = code.address + offset + sign_extended(field(instruction, 0, 26), 26) * INSTRUCTION_BYTES;
    return field(instruction, 26, 6) == 0x25 ? CALL_DIRECT : CALL_UNKNOWN; /* bl */
}

uint64_t arch_stub_slot(Code code) {
    size_t offset = instruction_at(code, 0) == 0xd503245f ? INSTRUCTION_BYTES : 0; /* bti c */
    uint64_t page = page_loaded(code, offset);
    uint32_t load = instruction_at(code, offset + INSTRUCTION_BYTES);
    return page && (load & 0xffc003ff) == 0xf9400211 ? page + field(load, 10, 12) * 8
                                                     : 0; /* ldr x17, [x16] */
}

void arch_addresses_taken(Code code, GArray *addresses) {
    uint64_t pages[32] = {0};
    for (size_t offset = 0; offset < code.length; offset += INSTRUCTION_BYTES) {
        uint32_t instruction = instruction_at(code, offset);
        uint64_t page = page_loaded(code, offset), base = pages[field(instruction, 5, 5)];
        if (page) {
            pages[field(instruction, 0, 5)] = page;
        } else if (base && (instruction & 0xffc00000) == 0x91000000) { /* add immediate */
            uint64_t address = base + field(instruction, 10, 12);
            g_array_append_val(addresses, address);
        }
    }
}

#endif
