/* libexec/perfnote/generator: one run of a load. The engine passes a LoadSheet as its channel. */
#include "net/generator.h"
#include "os/process.h"

#include <stdlib.h>
#include <sys/mman.h>

int main(void) {
    LoadSheet *sheet = mmap(NULL, sizeof *sheet, PROT_READ | PROT_WRITE, MAP_SHARED, PROCESS_CHANNEL_FD, 0);
    if (sheet == MAP_FAILED)
        return EXIT_FAILURE;
    g_autoptr(GError) error = NULL;
    if (!generator_run(sheet, &error))
        g_strlcpy(sheet->failure, error->message, sizeof sheet->failure);
    sheet->finished = true;
    return EXIT_SUCCESS;
}
