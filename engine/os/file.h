/* Reading and writing files so that nothing is lost. */
#pragma once

#include "base/error.h"

#include <sys/stat.h>

/* A descriptor that is closed at the end of its scope: `g_auto(Fd) fd = open(...)`. */
typedef int Fd;
void fd_clear(Fd *fd);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fd, fd_clear)

/* Opens the regular file PATH for reading, and fills in STATUS. -1 if it cannot. */
Fd file_open(const char *path, struct stat *status, GError **error);
/* The bytes of the regular file PATH, followed by a NUL that their size does not count. Refuses more than
 * LIMIT bytes before reading any. */
GBytes *file_read(const char *path, size_t limit, GError **error);
/* A UTF-8 text file as people save it: a BOM is dropped and every line ends in LF alone. */
char *file_read_text(const char *path, size_t limit, GError **error);
/* A small file of /proc or /sys without its trailing space, or NULL. */
char *file_read_kernel(const char *path);
/* The number that follows the first KEY in such a TEXT after SKIPPED words. NaN if there is none, or no TEXT.
 */
double kernel_number(const char *text, const char *key, size_t skipped);

/* From now on OBSERVER, unless it is NULL, hears of each file and folder that is about to be read or hashed.
 */
void file_observe_reads(void (*observer)(const char *path));
/* Tells the observer of a PATH that is looked for in some other way. */
void file_note_read(const char *path);

/* Creates PATH, which must not exist. */
bool file_create(const char *path, const char *bytes, size_t length, GError **error);
/* Replaces PATH at once or not at all. A link at PATH is replaced, not followed. */
bool file_replace(const char *path, const char *bytes, size_t length, GError **error);

bool folder_create(const char *path, GError **error);
/* The sorted names in the folder PATH. */
GPtrArray *folder_list(const char *path, GError **error);
/* Returns when the folder PATH and the files directly in it would outlast a power cut. */
bool folder_sync(const char *path, GError **error);
/* Removes PATH and all below it, never following a link. It is no failure if PATH does not exist. */
bool tree_remove(const char *path, GError **error);
/* Copies the file or folder FROM to TO. Links within it are followed, and left out if they lead nowhere. */
bool tree_copy(const char *from, const char *to, GError **error);

/* A hash of the names and contents in the file or folder PATH, or NULL if it cannot be read. */
char *tree_hash(const char *path);
/* A hash of bytes, as 32 hexadecimal digits. For noticing changes, not for secrecy. */
char *bytes_hash(const void *bytes, size_t length);
