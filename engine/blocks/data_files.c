#include "blocks/data_files.h"

#include "model/table.h"
#include "os/path.h"
#include "readers/sheet.h"

#include <math.h>

typedef struct {
    char *name, *path;
    bool is_made;
} File;

struct DataFiles {
    GArray *all; /* of File */
    const Execution *execution;
    Result *result;
    GThread *hashing;
};

static void file_clear(void *data) {
    File *file = data;
    g_free(file->name);
    g_free(file->path);
}

/* What a block above has just made comes before what lies beside the notebook. A file counts once, however
 * many globs match it. */
static bool add_matches(DataFiles *files, const char *glob, GHashTable *seen, GError **error) {
    const char *work = shell_command(files->execution->shell).folder,
               *beside = files->execution->notebook_folder;
    g_autoptr(GPtrArray) made = path_matches(work, glob);
    bool is_made = made->len && !g_path_is_absolute(glob) && !g_str_equal(work, beside);
    g_autoptr(GPtrArray) names = is_made ? g_ptr_array_ref(made) : path_matches(beside, glob);
    for (size_t i = 0; i < names->len; i++) {
        g_autofree char *path = path_from(is_made ? work : beside, names->pdata[i]);
        if (g_hash_table_add(seen, path_real(path) ?: g_strdup(path)))
            g_array_append_vals(files->all,
                                &(File){g_strdup(names->pdata[i]), g_steal_pointer(&path), is_made}, 1);
    }
    return names->len || fail(error, "there is no %s, in the work folder or beside the notebook", glob);
}

static void *note_inputs(void *data) {
    const DataFiles *files = data;
    for (size_t i = 0; i < files->all->len; i++) {
        const File *file = &g_array_index(files->all, File, i);
        execution_add_input(files->execution, files->result, file->is_made ? file->path : file->name);
    }
    return NULL;
}

DataFiles *data_files_open(const Value *options, const Execution *execution, Result *result, GError **error) {
    g_autoptr(DataFiles) files = g_new(DataFiles, 1);
    *files = (DataFiles){g_array_new(FALSE, FALSE, sizeof(File)), execution, .result = result};
    g_array_set_clear_func(files->all, file_clear);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) globs = option_words(options, "file");
    for (char **glob = globs; *glob; glob++)
        if (!add_matches(files, *glob, seen, error))
            return NULL;
    bool from_beside = true;
    for (size_t i = 0; i < files->all->len; i++) {
        const File *file = &g_array_index(files->all, File, i);
        from_beside &= !file->is_made && !path_is_within(file->path, execution->work_folder);
    }
    if (from_beside)
        value_set_flag(result->details, "from_beside");
    files->hashing = g_thread_new("hashing", note_inputs, files);
    return g_steal_pointer(&files);
}

void data_files_free(DataFiles *files) {
    if (files->hashing)
        g_thread_join(files->hashing);
    g_array_unref(files->all);
    g_free(files);
}

static Input *open_file(const File *file, const Value *options, GError **error) {
    g_autoptr(Input) input = input_open(file->path, file->name, error);
    const char *encoding = value_get_text(options, "encoding");
    return input && (!encoding || input_decode(input, encoding, error)) ? g_steal_pointer(&input) : NULL;
}

static void merge_about(Value *about, const Value *more) {
    g_autoptr(Value) earlier = value_record();
    value_set_all(earlier, about);
    value_set_all(about, more);
    if (value_get(earlier, "unreadable") && value_get(more, "unreadable")) {
        double count = value_get_number(earlier, "unreadable") + value_get_number(more, "unreadable");
        value_set(about, "unreadable", value_number(count, UNIT_NONE));
        value_set(about, "first_unreadable", value_ref(value_get(earlier, "first_unreadable")));
    }
    const char *old = value_get_text(earlier, "remarks"), *new = value_get_text(more, "remarks");
    if (old && new) {
        g_autofree char *both = strstr(old, new) ? g_strdup(old) : g_strconcat(old, " ", new, NULL);
        value_set(about, "remarks", value_text(both));
    }
}

static double first_time_s(const Table *table) {
    for (size_t i = 0; i < table_width(table); i++) {
        const Column *column = table_column(table, i);
        for (size_t row = 0; column->type == COLUMN_INSTANTS && row < column->length; row++)
            if (!isnan(column_number(column, row)))
                return column_number(column, row);
    }
    return INFINITY;
}

static int by_first_time(const void *a, const void *b) {
    double x = first_time_s((*(Value *const *)a)->table), y = first_time_s((*(Value *const *)b)->table);
    return (x > y) - (x < y);
}

/* A record is a row. */
static Value *as_rows(const Value *value, const char *name, GError **error) {
    if (value->type != VALUE_TABLE && value->type != VALUE_RECORD) {
        fail(error, "%s holds %s, and only tables can be put together; use a block for each file", name,
             value_description(value));
        return NULL;
    }
    if (value->type == VALUE_TABLE)
        return value_ref(value);
    Table *table = table_new();
    table_add_row(table, value);
    return value_table(table);
}

/* Every row has a cell under every name, so files with unlike columns could make a table far larger than they
 * are. NAMES and *ROWS are those of the tables before MORE. */
static bool check_size(GHashTable *names, size_t *rows, const Table *more, GError **error) {
    for (size_t i = 0; i < table_width(more); i++)
        g_hash_table_add(names, (char *)table_name(more, i));
    *rows += table_rows(more);
    size_t width = g_hash_table_size(names);
    return (width <= SHEET_MOST_COLUMNS && width * *rows <= READER_MOST_CELLS) ||
           fail(error,
                "its files together have more than %d columns or %d million cells; read fewer at a time",
                SHEET_MOST_COLUMNS, READER_MOST_CELLS / 1000000);
}

static Value *read_several(const DataFiles *files, const Reader *reader, const Value *options, Value *about,
                           GError **error) {
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)value_unref);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0, count = 0; i < files->all->len; i++) {
        g_autoptr(Input) input = open_file(&g_array_index(files->all, File, i), options, error);
        if (!input)
            return NULL;
        /* A log that has just been rotated is empty. */
        if (!input_has_more(input) && input_check(input, NULL))
            continue;
        g_autoptr(Value) more = value_record();
        g_autoptr(Value) value = reader_read(reader, input, options, more, error);
        Value *rows = value ? as_rows(value, input->name, error) : NULL;
        if (!rows)
            return NULL;
        g_ptr_array_add(tables, rows);
        merge_about(about, more);
        if (!check_size(names, &count, rows->table, error))
            return NULL;
    }
    if (!tables->len) {
        fail(error, "all of its files are empty");
        return NULL;
    }
    g_ptr_array_sort(tables, by_first_time);
    Table *whole = table_new();
    for (size_t i = 0; i < tables->len; i++) {
        g_autoptr(Value) part = g_steal_pointer(&tables->pdata[i]);
        table_append(whole, part->table);
    }
    return value_table(whole);
}

Value *data_files_read(const DataFiles *files, const Reader *reader, const Value *options, Value *about,
                       GError **error) {
    if (files->all->len > 1)
        return read_several(files, reader, options, about, error);
    g_autoptr(Input) input = open_file(&g_array_index(files->all, File, 0), options, error);
    return input ? reader_read(reader, input, options, about, error) : NULL;
}
