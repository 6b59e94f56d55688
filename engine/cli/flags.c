#include "cli/flags.h"

Flags flags;

const GOptionEntry notebook_flags[] = {
    {"param", 'P', 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.params, "Set a parameter of the front matter",
     "NAME=VALUE"},
    {"answers", 0, 0, G_OPTION_ARG_FILENAME, &flags.answers, "Take more answer blocks from FILE", "FILE"},
    {"root", 0, 0, G_OPTION_ARG_FILENAME, &flags.root, "Allow files under DIR on the page", "DIR"},
    {0},
};

const GOptionEntry reach_flags[] = {
    {"allow-host", 0, 0, G_OPTION_ARG_STRING_ARRAY, &flags.allowed_hosts, "Let load blocks send to HOST",
     "HOST"},
    {0},
};

const GOptionEntry store_flags[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags.out, "Keep pages and records in DIR, not in out", "DIR"},
    {0},
};

const GOptionEntry record_flags[] = {
    {"record", 0, 0, G_OPTION_ARG_FILENAME, &flags.record, "The record is the folder PATH", "PATH"},
    {0},
};

const GOptionEntry junit_flags[] = {
    {"junit", 0, 0, G_OPTION_ARG_FILENAME, &flags.junit, "Write blocks and checks to FILE, as JUnit XML",
     "FILE"},
    {0},
};

const GOptionEntry page_flags[] = {
    {"solutions", 0, 0, G_OPTION_ARG_NONE, &flags.solutions, "Show the solutions", NULL},
    {"strict", 0, 0, G_OPTION_ARG_NONE, &flags.strict, "Fail when a check is skipped", NULL},
    {"templates", 0, 0, G_OPTION_ARG_FILENAME, &flags.templates, "Prefer the templates in DIR", "DIR"},
    {0},
};

const GOptionEntry pdf_flags[] = {
    {"pdf", 0, 0, G_OPTION_ARG_NONE, &flags.pdf, "Also print the page to a PDF, with Chromium", NULL},
    {0},
};

const char *flags_out_folder(void) {
    return flags.out && *flags.out ? flags.out : "out";
}
