/* The module that counts the special offers for a page. It is on while the file offers.conf holds the port
 * from which to fetch the rules. */
#pragma once

/* Makes a document of COUNT rules. */
void offers_init(int count);
const char *offers_rules(void);

/* How many offers apply; 0 while the module is off. */
int offers_apply(void);
