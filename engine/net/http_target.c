#include "net/http_target.h"

#include "net/generator.h"

#include <arpa/inet.h>
#include <string.h>

enum { HTTP_PORT = 80 };

static bool check_uri(GUri *uri, const char *url, GError **error) {
    if (uri && g_str_equal(g_uri_get_scheme(uri), "https"))
        return fail(error, "load does not speak TLS; give it an http:// URL");
    if (!uri || !g_str_equal(g_uri_get_scheme(uri), "http") || !g_uri_get_host(uri) ||
        !*g_uri_get_host(uri) || strlen(g_uri_get_host(uri)) > LONGEST_HOST || g_uri_get_port(uri) == 0)
        return fail(error, "\"%s\" is not a URL like http://localhost:8080/path", url);
    return !g_uri_get_userinfo(uri) ||
           fail(error, "a URL cannot hold a user or a password; put Authorization in `headers`");
}

HttpTarget *http_target_parse(const char *url, GError **error) {
    g_autofree char *escaped = g_uri_escape_string(url, "%:/?#[]@!$&'()*+,;=", FALSE);
    g_autoptr(GUri) uri = g_uri_parse(escaped, G_URI_FLAGS_ENCODED, NULL);
    if (!check_uri(uri, url, error))
        return NULL;
    const char *host = g_uri_get_host(uri), *path = g_uri_get_path(uri), *query = g_uri_get_query(uri);
    const char *authority = escaped + strlen("http://");
    HttpTarget *target = g_new(HttpTarget, 1);
    *target = (HttpTarget){g_ascii_strdown(g_ascii_strcasecmp(host, "localhost") ? host : "127.0.0.1", -1),
                           g_uri_get_port(uri) < 0 ? HTTP_PORT : g_uri_get_port(uri),
                           g_strndup(authority, strcspn(authority, "/?#")),
                           g_strconcat(*path ? path : "/", query ? "?" : NULL, query, NULL)};
    return target;
}

void http_target_free(HttpTarget *target) {
    g_free(target->host);
    g_free(target->authority);
    g_free(target->path);
    g_free(target);
}

bool http_target_check(const HttpTarget *target, bool on_link, const char *const *allowed_hosts,
                       GError **error) {
    struct in_addr v4;
    struct in6_addr v6;
    if (inet_pton(AF_INET, target->host, &v4) == 1 && (on_link || ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET))
        return true;
    if (inet_pton(AF_INET6, target->host, &v6) == 1 && (on_link || IN6_IS_ADDR_LOOPBACK(&v6)))
        return true;
    for (const char *const *allowed = allowed_hosts; *allowed; allowed++)
        if (g_ascii_strcasecmp(*allowed, target->host) == 0)
            return true;
    return fail(error,
                "load sends only to loopback, and with on= to a link; if %s is yours to load, add "
                "--allow-host %s to the command line",
                target->host, target->host);
}

/* RFC 9110, section 5.6.2. */
static bool is_token(const char *text) {
    return *text && !text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "!#$%&'*+-.^_`|~")];
}

bool http_check_method(const char *method, GError **error) {
    return is_token(method) || fail(error, "a method is one word, such as GET or POST");
}

static bool has_header(const Value *headers, const char *name) {
    for (size_t i = 0; headers && i < value_field_count(headers); i++)
        if (g_ascii_strcasecmp(value_field(headers, i)->name, name) == 0)
            return true;
    return false;
}

bool http_check_headers(const Value *headers, GError **error) {
    for (size_t i = 0; headers && i < value_field_count(headers); i++) {
        const char *name = value_field(headers, i)->name, *text = value_get_text(headers, name);
        if (!is_token(name) || !text || strpbrk(text, "\r\n"))
            return fail(error, "the header \"%s\" must be one word, with one line of text", name);
    }
    if (has_header(headers, "Content-Length") || has_header(headers, "Transfer-Encoding"))
        return fail(error,
                    "the length is worked out from `body`; leave out Content-Length and Transfer-Encoding");
    return !has_header(headers, "Connection") || fail(error, "the header Connection is set by `keep-alive`");
}

GString *http_request_format(const HttpRequest *request, const HttpTarget *target) {
    GString *bytes = g_string_new(NULL);
    g_string_printf(bytes, "%s %s HTTP/1.1\r\n", request->method, target->path);
    if (!has_header(request->headers, "Host"))
        g_string_append_printf(bytes, "Host: %s\r\n", target->authority);
    for (size_t i = 0; request->headers && i < value_field_count(request->headers); i++) {
        const Field *header = value_field(request->headers, i);
        g_string_append_printf(bytes, "%s: %s\r\n", header->name, header->value->text);
    }
    if (!request->keep_alive)
        g_string_append(bytes, "Connection: close\r\n");
    if (request->body || g_strv_contains((const char *[]){"POST", "PUT", "PATCH", NULL}, request->method))
        g_string_append_printf(bytes, "Content-Length: %zu\r\n", strlen(request->body ?: ""));
    g_string_append_printf(bytes, "\r\n%s", request->body ?: "");
    return bytes;
}
