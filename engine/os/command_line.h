/* A line of bash, as the arguments of a process. */
#pragma once

/* The arguments that run LINE. They are its words, if all its shell syntax is quotes and plain $NAME or
 * ${NAME} from ENVIRONMENT, and bash would make the same words of it. Otherwise they are bash with LINE. */
char **command_line_argv(const char *line, const char *const *environment, const char *folder);
