#include "cli/batch.h"
#include "cli/flags.h"
#include "cli/subcommand.h"

static const GOptionEntry run_flags[] = {
    {"changed", 0, 0, G_OPTION_ARG_NONE, &flags.changed, "Keep the measurements that are not stale", NULL},
    {"announce", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &flags.announce,
     "Print a line as each block starts", NULL},
    {0},
};

static Status perform(char **operands) {
    return batch_publish(operands, JOB_RUN);
}

const Subcommand command_run = {.name = "run",
                                .operands = "NOTEBOOK...",
                                .fewest = 1,
                                .most = ANY_NUMBER,
                                .summary = "Execute a notebook, record the results and write its page",
                                .flags = {store_flags, record_flags, junit_flags, notebook_flags, page_flags,
                                          pdf_flags, reach_flags, run_flags},
                                .perform = perform};
