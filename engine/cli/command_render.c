#include "cli/batch.h"
#include "cli/flags.h"
#include "cli/subcommand.h"

static Status perform(char **operands) {
    return batch_publish(operands, JOB_RENDER);
}

const Subcommand command_render = {
    .name = "render",
    .operands = "NOTEBOOK...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "Write the page from the newest record, executing nothing",
    .flags = {store_flags, record_flags, junit_flags, notebook_flags, page_flags, pdf_flags},
    .perform = perform};
