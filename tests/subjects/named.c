/* Spends its time in one function, which -DNAME names. */
#include "burn.h"

#ifndef NAME
#define NAME work
#endif

APART static void NAME(void) {
    burn(200);
}

int main(void) {
    NAME();
    return 0;
}
