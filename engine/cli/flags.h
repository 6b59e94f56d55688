/* The flags that several commands share. A command lists the groups that it takes. */
#pragma once

#include <glib.h>

/* Text is NULL where the flag was not given. */
typedef struct {
    char *out;
    char **params, **allowed_hosts;
    char *answers, *root;
    char *templates;
    char *record, *junit;
    gboolean solutions, strict, changed, pdf, announce;
} Flags;

extern Flags flags;

extern const GOptionEntry notebook_flags[]; /* how a notebook is read */
extern const GOptionEntry reach_flags[];    /* what running it may reach */
extern const GOptionEntry store_flags[];    /* where its records are */
extern const GOptionEntry record_flags[];   /* a record that is kept elsewhere */
extern const GOptionEntry junit_flags[];    /* verdicts for CI */
extern const GOptionEntry page_flags[];     /* how its page is made */
extern const GOptionEntry pdf_flags[];      /* the page on paper */

const char *flags_out_folder(void);
