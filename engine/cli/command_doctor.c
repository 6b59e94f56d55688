#include "blocks/needs.h"
#include "cli/subcommand.h"
#include "os/machine.h"

#include <stdio.h>

typedef struct {
    const char *name, *summary;
} Tool;

static const Tool engine_tools[] = {
    {"bash", "sh blocks"},
    {"cc", "c blocks"},
    {"objdump", "the assembly of a function"},
    {"gnuplot", "charts"},
    {"katex", "$maths$ in prose"},
    {0},
};

static const Tool lab_tools[] = {
    {"perf", "the kernel's own profiler"},
    {"valgrind", "simulated caches and heap profiles"},
    {"strace", "traces of system calls"},
    {"iperf3", "network throughput"},
    {0},
};

static void print_need(const char *name, const char *summary) {
    g_autoptr(GError) error = NULL;
    bool met = need_is_met(name, &(Command){0}, &error);
    printf("  %-3s  %-11s %s\n", met ? "yes" : "no", name, summary);
    if (!met)
        printf("%19s%s\n", "", error->message);
}

static void print_tools(const char *heading, const Tool *tools) {
    printf("\n%s:\n", heading);
    for (; tools->name; tools++)
        print_need(tools->name, tools->summary);
}

static Status perform(char **operands) {
    (void)operands;
    g_auto(Machine) machine = machine_describe();
    printf("%s, %d CPUs%s, %s\n\nAbilities:\n", machine.processor ?: machine.architecture, machine.cpus,
           machine.virtual ? " (virtual)" : "", machine.kernel);
    for (const Ability *ability = abilities; ability->name; ability++)
        print_need(ability->name, ability->summary);
    print_tools("Programs that perfnote calls", engine_tools);
    print_tools("Programs that some labs use", lab_tools);
    return STATUS_WELL;
}

const Subcommand command_doctor = {.name = "doctor",
                                   .summary =
                                       "Say what this machine can measure, and the remedy for each gap",
                                   .perform = perform};
