/* The files of a data block, read as one value. */
#pragma once

#include "blocks/execution.h"
#include "readers/reader.h"

typedef struct DataFiles DataFiles;

/* Finds the files that the option `file` names, and starts to note them as RESULT's inputs. Freeing waits
 * until that is done. */
DataFiles *data_files_open(const Value *options, const Execution *execution, Result *result, GError **error);
void data_files_free(DataFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DataFiles, data_files_free)

/* As reader_read. Several files make one table, in the order of their first times, or else of their names. */
Value *data_files_read(const DataFiles *files, const Reader *reader, const Value *options, Value *about,
                       GError **error);
