/* x86-64. Register numbers and stubs are those of the System V AMD64 ABI. */
#include "profile/arch.h"

#if defined(__x86_64__)

#include <asm/perf_regs.h>
#include <elf.h>
#include <string.h>

enum { RAX, RDX, RCX, RBX, RSI, RDI, RBP, RSP, R8, R9, R10, R11, R12, R13, R14, R15, RIP };

const Architecture architecture = {
    .register_count = RIP + 1,
    .stack_pointer = RSP,
    .frame_pointer = RBP,
    .program_counter = RIP,
    .return_address = RIP,
    .call_pushes_bytes = 8,
    .code_address_mask = UINT64_MAX,
    .perf_register_mask = 0x1ffULL << PERF_REG_X86_AX | 0xffULL << PERF_REG_X86_R8,
    .perf_order = {RAX, RBX, RCX, RDX, RSI, RDI, RBP, RSP, RIP, R8, R9, R10, R11, R12, R13, R14, R15},
    .indirect_relocation = R_X86_64_IRELATIVE,
};

/* Whether OPCODE stands at *OFFSET, which then moves past it. */
static bool take(Code code, size_t *offset, const char *opcode) {
    size_t length = strlen(opcode);
    if (*offset + length > code.length || memcmp(code.bytes + *offset, opcode, length) != 0)
        return false;
    *offset += length;
    return true;
}

/* The address meant by the displacement at OFFSET, which counts from its own end. */
static uint64_t displaced(Code code, size_t offset) {
    int32_t displacement;
    if (offset + sizeof displacement > code.length)
        return 0;
    memcpy(&displacement, code.bytes + offset, sizeof displacement);
    return code.address + offset + sizeof displacement + displacement;
}

CallKind arch_call_target(Code code, uint64_t *target) {
    *target = displaced(code, 2);
    if (code.bytes[1] == 0xe8) /* call rel32 */
        return CALL_DIRECT;
    return take(code, &(size_t){0}, "\xff\x15") ? CALL_THROUGH_SLOT : CALL_UNKNOWN; /* call *rel32(%rip) */
}

uint64_t arch_stub_slot(Code code) {
    size_t offset = 0;
    take(code, &offset, "\xf3\x0f\x1e\xfa");                              /* endbr64 */
    take(code, &offset, "\xf2");                                          /* bnd */
    return take(code, &offset, "\xff\x25") ? displaced(code, offset) : 0; /* jmp *rel32(%rip) */
}

void arch_addresses_taken(Code code, GArray *addresses) {
    for (size_t i = 0; i + 7 <= code.length; i++) {
        const uint8_t *at = code.bytes + i;
        if ((at[0] & 0xfb) == 0x48 && at[1] == 0x8d && (at[2] & 0xc7) == 0x05) { /* lea rel32(%rip), %r */
            uint64_t address = displaced(code, i + 3);
            g_array_append_val(addresses, address);
        }
    }
}

#endif
