#include "cli/batch.h"
#include "cli/flags.h"
#include "cli/subcommand.h"

static Status perform(char **operands) {
    g_autoptr(GPtrArray) jobs = batch_load(operands, JOB_CHECK);
    return jobs ? STATUS_WELL : STATUS_INVALID;
}

const Subcommand command_check = {.name = "check",
                                  .operands = "NOTEBOOK...",
                                  .fewest = 1,
                                  .most = ANY_NUMBER,
                                  .summary = "Report every mistake that can be found without running",
                                  .flags = {notebook_flags, reach_flags},
                                  .perform = perform};
