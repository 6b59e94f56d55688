/* libdw turns each rule into a DWARF expression (DWARF 5, sections 2.5 and 6.4). Finding them is slow and
 * evaluating them is quick, so a Rule keeps a copy of those for one instruction. */
#include "profile/cfi.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_EXPRESSION = 16, WORD_BYTES = sizeof(uint64_t) };

typedef struct {
    Dwarf_Op *operations; /* NULL: the register keeps its value */
    size_t count;
} Expression;

struct Rule {
    bool outermost, signal;
    Expression frame_address; /* the CFA: the stack pointer before the call */
    Expression registers[];
};

typedef struct {
    const Snapshot *snapshot;
    uint64_t frame_address;
    uint64_t stack[DEEPEST_EXPRESSION];
    size_t depth;
    bool failed;
} Machine;

static Expression expression_new(const Dwarf_Op *operations, size_t count) {
    return (Expression){g_memdup2(operations, count * sizeof *operations), count};
}

static Rule *rule_new(void) {
    return g_malloc0(sizeof(Rule) + architecture.register_count * sizeof(Expression));
}

void rule_free(Rule *rule) {
    for (unsigned i = 0; i < architecture.register_count; i++)
        g_free(rule->registers[i].operations);
    g_free(rule->frame_address.operations);
    g_free(rule);
}

Rule *rule_from_cfi(Dwarf_CFI *cfi, uint64_t address) {
    g_autofree Dwarf_Frame *frame = NULL;
    Dwarf_Op *operations, room[3];
    size_t count;
    if (dwarf_cfi_addrframe(cfi, address, &frame) != 0 || dwarf_frame_cfa(frame, &operations, &count) != 0)
        return NULL;
    Rule *rule = rule_new();
    rule->frame_address = expression_new(operations, count);
    dwarf_frame_info(frame, NULL, NULL, &rule->signal);
    for (unsigned i = 0; i < architecture.register_count; i++) {
        if (dwarf_frame_register(frame, i, room, &operations, &count) != 0)
            continue;
        rule->registers[i] = expression_new(operations, count);
        if (i == architecture.return_address)
            rule->outermost = count == 0 && operations; /* libdw's way to say "undefined" */
    }
    return rule;
}

static Rule *rule_based_on(unsigned base_register, uint64_t offset) {
    Rule *rule = rule_new();
    Dwarf_Op sum = {.atom = DW_OP_bregx, .number = base_register, .number2 = offset};
    rule->frame_address = expression_new(&sum, 1);
    return rule;
}

static Expression saved_below_frame(uint64_t words) {
    Dwarf_Op slot[] = {{.atom = DW_OP_call_frame_cfa},
                       {.atom = DW_OP_plus_uconst, .number = -words * WORD_BYTES}};
    return expression_new(slot, G_N_ELEMENTS(slot));
}

Rule *rule_at_entry(void) {
    Rule *rule = rule_based_on(architecture.stack_pointer, architecture.call_pushes_bytes);
    if (architecture.call_pushes_bytes)
        rule->registers[architecture.return_address] = saved_below_frame(1);
    return rule;
}

Rule *rule_from_frame_pointer(void) {
    Rule *rule = rule_based_on(architecture.frame_pointer, 2 * WORD_BYTES);
    rule->registers[architecture.return_address] = saved_below_frame(1);
    rule->registers[architecture.frame_pointer] = saved_below_frame(2);
    return rule;
}

Rule *rule_outermost(void) {
    Rule *rule = rule_new();
    rule->outermost = true;
    return rule;
}

bool rule_is_signal(const Rule *rule) {
    return rule->signal;
}

static uint64_t give_up(Machine *machine) {
    machine->failed = true;
    return 0;
}

static void push(Machine *machine, uint64_t value) {
    if (machine->depth < DEEPEST_EXPRESSION)
        machine->stack[machine->depth++] = value;
    else
        give_up(machine);
}

static uint64_t pop(Machine *machine) {
    return machine->depth ? machine->stack[--machine->depth] : give_up(machine);
}

static uint64_t read_register(Machine *machine, uint64_t number) {
    return number < architecture.register_count ? machine->snapshot->registers[number] : give_up(machine);
}

static uint64_t read_memory(Machine *machine, uint64_t address) {
    const Snapshot *snapshot = machine->snapshot;
    uint64_t offset = address - snapshot->stack_address, word;
    if (snapshot->stack_bytes < WORD_BYTES || offset > snapshot->stack_bytes - WORD_BYTES)
        return give_up(machine);
    memcpy(&word, snapshot->stack + offset, sizeof word);
    return word;
}

static uint64_t combine(Machine *machine, uint8_t atom) {
    uint64_t right = pop(machine), left = pop(machine);
    switch (atom) {
    case DW_OP_plus:
        return left + right;
    case DW_OP_minus:
        return left - right;
    case DW_OP_mul:
        return left * right;
    case DW_OP_and:
        return left & right;
    case DW_OP_shl:
        return right < 64 ? left << right : 0;
    case DW_OP_ge:
        return (int64_t)left >= (int64_t)right;
    default:
        return give_up(machine);
    }
}

/* The operations that compilers, linkers and libc use: for PLT stubs, realigned stacks and signals. */
static uint64_t operate(Machine *machine, const Dwarf_Op *operation) {
    uint8_t atom = operation->atom;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        return atom - DW_OP_lit0;
    if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        return operation->number;
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        return read_register(machine, atom - DW_OP_breg0) + operation->number;
    switch (atom) {
    case DW_OP_call_frame_cfa:
        return machine->frame_address;
    case DW_OP_plus_uconst:
        return pop(machine) + operation->number;
    case DW_OP_bregx:
        return read_register(machine, operation->number) + operation->number2;
    case DW_OP_regx:
        return read_register(machine, operation->number);
    case DW_OP_deref:
        return read_memory(machine, pop(machine));
    case DW_OP_drop:
        pop(machine);
        return pop(machine);
    case DW_OP_stack_value:
        return pop(machine);
    default:
        return combine(machine, atom);
    }
}

static uint64_t evaluate(Machine *machine, Expression expression) {
    machine->depth = 0;
    machine->failed = false;
    for (size_t i = 0; i < expression.count; i++)
        push(machine, operate(machine, &expression.operations[i]));
    return pop(machine);
}

/* A register's expression gives the place where it was saved, unless its last operation says otherwise. */
static uint64_t restore(Machine *machine, Expression expression) {
    uint64_t result = evaluate(machine, expression);
    uint8_t last = expression.operations[expression.count - 1].atom;
    return last == DW_OP_stack_value || last == DW_OP_regx ? result : read_memory(machine, result);
}

/* The stack pointer stays put where the return address is in a register, as in vfork. */
static bool leads_outwards(const Snapshot *callee, const Snapshot *caller) {
    unsigned stack = architecture.stack_pointer, counter = architecture.program_counter;
    if (caller->registers[stack] == callee->registers[stack])
        return caller->registers[counter] != callee->registers[counter];
    return caller->registers[stack] > callee->registers[stack];
}

Step rule_step(const Rule *rule, Snapshot *snapshot) {
    if (rule->outermost)
        return STEP_ROOT;
    Machine machine = {.snapshot = snapshot};
    machine.frame_address = evaluate(&machine, rule->frame_address);
    if (machine.failed)
        return STEP_CUT;
    Snapshot caller = *snapshot;
    caller.registers[architecture.stack_pointer] = machine.frame_address;
    for (unsigned i = 0; i < architecture.register_count; i++) {
        if (!rule->registers[i].count)
            continue;
        /* In an epilogue the rules still name slots that have been popped, which lie below the copy of the
         * stack. Such a register holds the caller's value already. */
        uint64_t value = restore(&machine, rule->registers[i]);
        if (!machine.failed)
            caller.registers[i] = value;
        else if (i == architecture.return_address)
            return STEP_CUT;
    }
    uint64_t *counter = &caller.registers[architecture.program_counter];
    *counter = caller.registers[architecture.return_address] & architecture.code_address_mask;
    if (!rule->signal && !leads_outwards(snapshot, &caller))
        return STEP_CUT;
    *snapshot = caller;
    return STEP_CALLER;
}
