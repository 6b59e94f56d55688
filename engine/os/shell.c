/* The other half is templates/shell.bash, which also describes what the two say to each other. */
#include "os/shell.h"

#include "base/template.h"
#include "os/clock.h"
#include "os/file.h"

#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Bash takes seconds to describe a variable that holds a large file. */
enum { ANSWER_PATIENCE_S = 60, EXIT_PATIENCE_S = 5 };

struct Shell {
    char *folder;
    char **environment;
    char **variables; /* exported or not, as NAME=value */
    char *definitions;
    bool state_is_current; /* the fields above are bash's */
    Command model;
    Capture *capture;
    Process *process;
    Fd channel;
    Watch *watch;
    GString *reply;
    bool replied; /* or bash has closed the channel */
};

Shell *shell_new(const char *folder, const char *const *environment) {
    Shell *shell = g_new(Shell, 1);
    *shell = (Shell){g_strdup(folder), g_strdupv((char **)environment), .state_is_current = true,
                     .channel = -1, .reply = g_string_new(NULL)};
    return shell;
}

Shell *shell_new_like(const Command *model) {
    Shell *shell = shell_new(model->folder, model->environment);
    shell->model = *model;
    return shell;
}

Shell *shell_copy(Shell *shell) {
    Command inherited = shell_command(shell);
    Shell *copy = shell_new(inherited.folder, inherited.environment);
    copy->definitions = g_strdup(shell->definitions);
    return copy;
}

pid_t shell_launcher(const Shell *shell) {
    return process_launcher(shell->process);
}

static void stop(Shell *shell) {
    g_clear_pointer(&shell->watch, watch_free);
    g_clear_pointer(&shell->process, process_free);
    fd_clear(&shell->channel);
    shell->state_is_current = true;
}

void shell_free(Shell *shell) {
    if (shell->process) {
        shutdown(shell->channel, SHUT_WR);
        loop_wait(process_ended(shell->process), clock_after_ns(EXIT_PATIENCE_S));
    }
    stop(shell);
    g_clear_pointer(&shell->capture, capture_free);
    g_string_free(shell->reply, TRUE);
    g_strfreev(shell->environment);
    g_strfreev(shell->variables);
    g_free(shell->definitions);
    g_free(shell->folder);
    g_free(shell);
}

static bool reply_is_whole(const GString *reply) {
    return reply->len >= 2 && !reply->str[reply->len - 1] && !reply->str[reply->len - 2];
}

static bool receive(void *data) {
    Shell *shell = data;
    char bytes[1 << 16];
    ssize_t length = recv(shell->channel, bytes, sizeof bytes, 0);
    g_string_append_len(shell->reply, bytes, MAX(length, 0));
    shell->replied = length <= 0 || reply_is_whole(shell->reply);
    return length > 0;
}

static WaitEnd ask(Shell *shell, const char *script, int64_t deadline_ns) {
    g_autofree char *request =
        g_strdup_printf("%c%09zu%s", g_str_is_ascii(script) ? 'A' : 'U', strlen(script), script);
    g_string_truncate(shell->reply, 0);
    shell->replied = send(shell->channel, request, strlen(request), MSG_NOSIGNAL) < 0;
    return loop_wait_either(&shell->replied, process_ended(shell->process), deadline_ns);
}

static bool spawn(Shell *shell, GError **error) {
    int ends[2];
    if (!shell->capture && !(shell->capture = capture_new(CAPTURE_TERMINAL, error)))
        return false;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(error, "cannot start bash");
    g_auto(Fd) theirs = ends[1];
    shell->channel = ends[0];
    /* Evaluated from the first line, so that bash counts a script's lines from 1. */
    const char *argv[] = {
        "bash", "-c", "eval \"$1\"; shift; eval \"$__perfnote_loop\"", "bash", template_text("shell.bash"),
        NULL};
    Command command = shell->model;
    command.argv = argv;
    command.environment = (const char **)shell->environment;
    command.folder = shell->folder;
    command.capture = shell->capture;
    command.channel_fd = theirs;
    if (!(shell->process = process_new(&command, error)))
        return false;
    shell->watch = watch_new(shell->channel, receive, shell);
    process_start(shell->process);
    return true;
}

/* The first reply shows that bash is ready, so that its start is no part of a script's time. */
bool shell_start(Shell *shell, GError **error) {
    if (shell->process ||
        (spawn(shell, error) && wait_check(ask(shell, ":", clock_after_ns(ANSWER_PATIENCE_S)), error)))
        return true;
    stop(shell);
    return false;
}

static bool explain_exit(Shell *shell, const char *script, int64_t deadline_ns, ScriptEnd *end,
                         GError **error) {
    Exit exit;
    if (!process_wait(shell->process, deadline_ns, &exit, error))
        return false;
    end->status = exit.status;
    if (exit.signal)
        return exit_check(&exit, error);
    /* A syntax error, or an unset variable under `set -u`, ends bash too, and bash has said so. */
    return fail(error, "ended the shell, with status %d%s", exit.status,
                strstr(script, "exit") ? "; to leave early, put the commands in ( )" : "");
}

bool shell_run(Shell *shell, const char *script, int64_t deadline_ns, ScriptEnd *end, GError **error) {
    *end = (ScriptEnd){.status = -1};
    if (!shell_start(shell, error))
        return false;
    end->capture = shell->capture;
    capture_reset(shell->capture);
    shell->state_is_current = false;
    int64_t start_ns = clock_now_ns();
    WaitEnd waited = ask(shell, *script ? script : ":", deadline_ns);
    end->wall_s = clock_since_s(start_ns);
    if (wait_check(waited, error)) {
        if (reply_is_whole(shell->reply) && sscanf(shell->reply->str, "%d %d", &end->status, &end->line) == 2)
            return exit_check(&(Exit){.status = end->status}, error);
        explain_exit(shell, script, deadline_ns, end, error);
    }
    stop(shell);
    return false;
}

static void fetch_state(Shell *shell) {
    if (ask(shell, "", clock_after_ns(ANSWER_PATIENCE_S)) != WAIT_DONE || !reply_is_whole(shell->reply)) {
        stop(shell);
        return;
    }
    const char *entry = shell->reply->str;
    g_free(shell->folder);
    shell->folder = g_strdup(entry);
    g_free(shell->definitions);
    shell->definitions = g_strdup(entry += strlen(entry) + 1);
    g_autoptr(GStrvBuilder) exports = g_strv_builder_new(), variables = g_strv_builder_new();
    while (*(entry += strlen(entry) + 1))
        if (*entry == ' ')
            g_strv_builder_add(variables, entry + 1);
        else if (strchr(entry, '='))
            g_strv_builder_add(exports, entry);
    g_strfreev(shell->variables);
    shell->variables = g_strv_builder_end(variables);
    g_strfreev(shell->environment);
    shell->environment = g_strv_builder_end(exports);
    shell->state_is_current = true;
}

Command shell_command(Shell *shell) {
    if (!shell->state_is_current)
        fetch_state(shell);
    return (Command){.environment = (const char **)shell->environment, .folder = shell->folder};
}

void shell_export(Shell *shell, const char *name, const char *value) {
    shell_command(shell);
    shell->environment = g_environ_setenv(shell->environment, name, value, TRUE);
    g_autofree char *quoted = g_shell_quote(value);
    g_autofree char *script = g_strdup_printf("builtin export %s=%s", name, quoted);
    if (shell->process && ask(shell, script, clock_after_ns(ANSWER_PATIENCE_S)) != WAIT_DONE)
        stop(shell);
}

const char *shell_variable(Shell *shell, const char *name) {
    const char *exported = g_environ_getenv((char **)shell_command(shell).environment, name);
    return exported ?: g_environ_getenv(shell->variables, name);
}

const char *shell_definitions(Shell *shell) {
    shell_command(shell);
    return shell->definitions ?: "";
}
