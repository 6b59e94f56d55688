#include "cli/batch.h"
#include "cli/flags.h"
#include "cli/subcommand.h"

static Status perform(char **operands) {
    return batch_publish(operands, JOB_RUN);
}

const Subcommand command_run = {.name = "run",
                                .operands = "NOTEBOOK...",
                                .fewest = 1,
                                .most = ANY_NUMBER,
                                .summary = "Execute a notebook, record the results and write its page",
                                .flags = {store_flags, notebook_flags, page_flags},
                                .perform = perform};
