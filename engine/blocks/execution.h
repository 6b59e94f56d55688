/* What a block needs in order to execute. Only run/ makes one. */
#pragma once

#include "blocks/evaluation.h"
#include "blocks/holdings.h"
#include "draw/gnuplot.h"
#include "os/shell.h"

struct Execution {
    const Plan *plan;
    const char *work_folder, *notebook_folder; /* real paths */
    Shell *shell;                              /* shell_command gives the folder and exports to inherit */
    Gnuplot *gnuplot;
    Holdings *holdings;
    const Scope *scope;           /* the values above the block */
    const char *origin;           /* of the block's measurements */
    const Point *point;           /* the first of the block's sweep */
    const Evaluation *evaluation; /* with the outcomes of the blocks above */
    int64_t deadline_ns;
    void (*advance)(double fraction_done);
    void (*begin_work)(void *data); /* or NULL */
    void *begin_work_data;
};

/* A kind that has the option `during` calls this when its measured work starts, and its companions start
 * then. Later calls do nothing. A companion learns of the end from its waits, which give WAIT_STOPPED. */
void execution_begin_work(const Execution *execution);

/* Notes that RESULT rests on the file or folder PATH, which is absolute or relative to the notebook. */
void execution_add_input(const Execution *execution, Result *result, const char *path);
