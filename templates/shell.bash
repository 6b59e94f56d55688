#!/usr/bin/env bash
# The bash that runs a notebook's sh blocks. The engine's half is engine/os/shell.c.
#
# A request, on descriptor 59, is A if the script is all ASCII or else U, its length in nine digits, and the script.
# The reply is "STATUS LINE" and two NULs. For an empty script, these come first, each followed by a NUL: the folder,
# a script of definitions, each variable as " NAME=value", and each export as "NAME=value".
#
# errexit is on, so `set +e` means what it always does. But it would end the shell and lose its state, so the
# ERR trap turns it off just in time, and unwinds to the loop instead.
# shellcheck disable=SC2016,SC2034

# Sets __perfnote_next to what the trap does next, which must happen outside this function.
__perfnote_judge() {
    local status=$1 line=$2 each broken_pipe=$(($1 == 141))
    shift 2
    for each; do
        [[ $each == 0 || $each == 141 ]] || broken_pipe=0
    done
    __perfnote_next=
    if [[ $- != *e* && $__perfnote_status == 0 ]]; then
        return
    elif ((broken_pipe)); then
        # Off until the next command, which -T extends to one in a subshell.
        __perfnote_next='set +e -T; trap "{ set -e +T; trap - DEBUG; } 2>/dev/null" DEBUG'
    elif ((BASH_SUBSHELL == 0)); then
        __perfnote_status=$status __perfnote_line=$line
        # Outside the script, where the descriptor is open, only its last status is known.
        [[ ! -e /dev/fd/59 ]] || __perfnote_line=0
        __perfnote_next='set +e; continue 9999'
        [[ -z ${FUNCNAME[1]-} ]] || __perfnote_next="set +e; return $status"
    fi
}

# In the definitions, a variable gives way to one that the new bash has already: its own, or a swept one.
__perfnote_describe() (
    set +aeu
    trap - ERR
    IFS=$'\n'
    builtin printf '%s\0shopt -s %s\n' "$PWD" "${BASHOPTS//:/ }"
    shopt -s extglob
    # shellcheck disable=SC2046 # A name a line.
    set -- $(builtin compgen -v -X '@(BASH*|FUNCNAME|IFS|PIPESTATUS|__perfnote_*)')
    for __perfnote_name; do
        builtin printf '[[ -v %s ]] || ' "$__perfnote_name"
        builtin declare -p "$__perfnote_name" || builtin echo :
    done
    builtin declare -f
    for __perfnote_name; do
        builtin printf '\0 %s=%s' "$__perfnote_name" "${!__perfnote_name}"
    done
    builtin printf '\0'
)

__perfnote_next_script() {
    local __perfnote_header
    while :; do
        [[ -z ${__perfnote_status-} ]] || builtin printf '%d %d\0\0' "$__perfnote_status" "$__perfnote_line" >&59
        __perfnote_status=0 __perfnote_line=0
        builtin read -r -u 59 -N 10 __perfnote_header || return
        if [[ $__perfnote_header != A000000000 ]]; then
            # read counts characters, not bytes, and changing the locale costs as much as a short script.
            if [[ $__perfnote_header == A* ]]; then
                builtin read -r -u 59 -N "${__perfnote_header#A}" __perfnote_script
            else
                LC_ALL=C builtin read -r -u 59 -N "${__perfnote_header#U}" __perfnote_script
            fi
            [[ $- != *a* ]] || export -n "${!__perfnote_@}"
            set -e
            return
        fi
        __perfnote_describe >&59
        # `set -a` exports these too, and another bash that inherited a status would reply before it was asked.
        export -n "${!__perfnote_@}"
        /usr/bin/env -0 >&59
    done
}

set -E -o pipefail
trap '{ __perfnote_judge "$?" "$LINENO" "${PIPESTATUS[@]}"; eval "$__perfnote_next"; } 2>/dev/null' ERR

# Not a function, because a script's `declare` must outlast its block. Only the script has a standard error, so
# that `set -x` traces nothing else.
__perfnote_loop='while __perfnote_next_script; do eval "$__perfnote_script" 2>&58 58>&- 59<&-; done 58>&2 2>/dev/null'
