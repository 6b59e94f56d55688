#include "offers.h"

#include "json.h"
#include "loopback.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { PATIENCE_US = 50000, HEADER_BYTES = 1024 };

static char *rules;
static size_t rules_bytes;

void offers_init(int count) {
    FILE *text = open_memstream(&rules, &rules_bytes);
    for (int i = 0; i < count; i++)
        fprintf(text, "%c{\"item\":%d,\"off\":%d,\"in\":[\"eu\",\"us\"]}", i ? ',' : '[', i, i % 50);
    fputc(']', text);
    fclose(text);
}

const char *offers_rules(void) {
    return rules;
}

static int configured_port(void) {
    char line[16] = "";
    FILE *file = fopen("offers.conf", "r");
    if (!file)
        return 0;
    int port = fgets(line, sizeof line, file) ? (int)strtol(line, NULL, 10) : 0;
    fclose(file);
    return port;
}

/* The whole reply, or NULL if it is late. */
__attribute__((noinline)) static char *fetch_rules(int port) {
    int server = loopback_connect(port);
    if (server < 0)
        return NULL;
    setsockopt(server, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_usec = PATIENCE_US},
               sizeof(struct timeval));
    char *reply = malloc(HEADER_BYTES + rules_bytes + 1);
    ssize_t length = 0;
    if (reply && dprintf(server, "GET /rules HTTP/1.0\r\nUser-Agent: offers\r\n\r\n") > 0)
        length = recv(server, reply, HEADER_BYTES + rules_bytes, MSG_WAITALL);
    close(server);
    if (length > (ssize_t)rules_bytes) {
        reply[length] = '\0';
        return reply;
    }
    free(reply);
    return NULL;
}

int offers_apply(void) {
    int port = configured_port(), count = 0;
    if (!port)
        return 0;
    char *reply = fetch_rules(port);
    const char *fetched = reply ? strchr(reply, '[') : NULL;
    const char *text = fetched ? fetched : rules; /* The built-in copy is the fallback. */
    Json *tree = json_parse(&text);
    for (const Json *rule = tree->child; rule; rule = rule->next)
        count++;
    json_free(tree);
    free(reply);
    return count;
}
