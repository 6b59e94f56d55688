#include "report/pdf.h"

#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"

#include <string.h>
#include <unistd.h>

enum { LARGEST_PDF_BYTES = 1 << 30, PATIENCE_S = 300, QUOTED_BYTES = 1000 };

/* Chromium writes its user agent into the PDF, which is how a later run knows the file as its own. */
#define CREATOR "perfnote"

static const char *const fixed_arguments[] = {
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-extensions",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    /* Not the older ~NOTFOUND, which now reaches the resolver as a name, and makes it probe for IPv6. */
    "--host-resolver-rules=MAP * ^NOTFOUND",
    "--no-pdf-header-footer",
    "--generate-pdf-document-outline",
    ("--user-agent=" CREATOR),
    NULL,
};

char *pdf_path(const Store *store) {
    const char *page = store_page(store);
    return g_strdup_printf("%.*s.pdf", (int)(strrchr(page, '.') - page), page);
}

static char *find_chromium(GError **error) {
    static const char *const names[] = {"chromium", "chromium-browser", "google-chrome"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        char *program = program_find(names[i], NULL, NULL);
        if (program)
            return program;
    }
    fail(error, "--pdf needs chromium, chromium-browser or google-chrome on PATH; install one, or print the "
                "page from a browser");
    return NULL;
}

static bool contains(GBytes *bytes, const char *text) {
    return bytes && memmem(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), text, strlen(text));
}

static bool check_replaceable(const char *path, GError **error) {
    g_autoptr(GBytes) there = file_read(path, LARGEST_PDF_BYTES, NULL);
    return access(path, F_OK) != 0 || contains(there, "/Creator (" CREATOR ")") ||
           fail(error, "%s was not made by perfnote; move it, or choose another folder with -o", path);
}

bool pdf_check_possible(const Store *store, GError **error) {
    g_autofree char *path = pdf_path(store), *chromium = find_chromium(error);
    return chromium && check_replaceable(path, error);
}

static char **command_line(const char *chromium, const char *page, const char *scratch, const char *draft) {
    g_autofree char *absolute = g_canonicalize_filename(page, NULL);
    g_autofree char *address = g_filename_to_uri(absolute, NULL, NULL);
    g_autofree char *profile = g_strconcat("--user-data-dir=", scratch, "/profile", NULL);
    g_autofree char *target = g_strconcat("--print-to-pdf=", draft, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, chromium);
    g_strv_builder_addv(builder, (const char **)fixed_arguments);
    /* Chromium refuses to start as root with its sandbox. Everyone else keeps it. */
    if (geteuid() == 0)
        g_strv_builder_add(builder, "--no-sandbox");
    g_strv_builder_add_many(builder, profile, target, address, NULL);
    return g_strv_builder_end(builder);
}

static bool is_whole(GBytes *pdf) {
    size_t size = 0;
    const char *bytes = pdf ? g_bytes_get_data(pdf, &size) : "";
    size_t tail = MIN(size, sizeof "%%EOF\r\n");
    return g_str_has_prefix(bytes, "%PDF-") && strstr(bytes + size - tail, "%%EOF");
}

/* Chromium's status can be 0 when it has printed nothing, so the file has the last word. */
static GBytes *print_in(const char *scratch, const char *page, GError **error) {
    g_autofree char *chromium = find_chromium(error);
    g_autoptr(Capture) capture = chromium ? capture_new(CAPTURE_PIPE, error) : NULL;
    if (!capture)
        return NULL;
    g_autofree char *draft = g_build_filename(scratch, "draft.pdf", NULL);
    g_auto(GStrv) argv = command_line(chromium, page, scratch, draft);
    /* Its crash reports go there whatever the profile, and it will not start if they cannot. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "XDG_CONFIG_HOME", scratch, TRUE);
    Command command = {(const char **)argv, (const char **)environment, .capture = capture};
    g_autoptr(GError) cause = NULL;
    bool ended_well = process_run(&command, clock_after_ns(PATIENCE_S), &cause);
    g_autoptr(GBytes) pdf = ended_well ? file_read(draft, LARGEST_PDF_BYTES, NULL) : NULL;
    if (is_whole(pdf))
        return g_steal_pointer(&pdf);
    g_autofree char *said = g_strchomp(capture_transcript(capture));
    fail(error, "%s: %s%s%.*s", chromium, cause ? cause->message : "left no whole PDF", *said ? "\n" : "",
         QUOTED_BYTES, said);
    return NULL;
}

static bool print_to(const char *path, const Store *store, GError **error) {
    if (!check_replaceable(path, error) || !tree_remove(path, error))
        return false;
    /* Not under /tmp, which a confined Chromium does not share. */
    g_autofree char *folder = store_folder(store, "cache", error);
    if (!folder)
        return false;
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *scratch = g_build_filename(absolute, "print-XXXXXX", NULL);
    if (!g_mkdtemp(scratch))
        return fail_errno(error, "cannot create a folder in %s", folder);
    g_autoptr(GBytes) pdf = print_in(scratch, store_page(store), error);
    tree_remove(scratch, NULL);
    return pdf && file_replace(path, g_bytes_get_data(pdf, NULL), g_bytes_get_size(pdf), error);
}

bool pdf_print(const Store *store, GError **error) {
    g_autofree char *path = pdf_path(store);
    if (print_to(path, store, error))
        return true;
    g_prefix_error(error, "%s was not written: ", path);
    return false;
}
