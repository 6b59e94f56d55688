#!/usr/bin/env bash
# The bash that runs a notebook's sh blocks. The engine's half is engine/os/shell.c.
#
# A request, on descriptor 59, is A if the script is all ASCII or else U, its length in nine digits, and the script.
# The reply is "STATUS LINE" and two NULs. For an empty script, the folder and each export come first, each followed
# by a NUL.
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

__perfnote_next_script() {
    local header
    while :; do
        [[ -z ${__perfnote_status-} ]] || builtin printf '%d %d\0\0' "$__perfnote_status" "$__perfnote_line" >&59
        __perfnote_status=0 __perfnote_line=0
        builtin read -r -u 59 -N 10 header || return
        if [[ $header != A000000000 ]]; then
            # read counts characters, not bytes, and changing the locale costs as much as a short script.
            if [[ $header == A* ]]; then
                builtin read -r -u 59 -N "${header#A}" __perfnote_script
            else
                LC_ALL=C builtin read -r -u 59 -N "${header#U}" __perfnote_script
            fi
            [[ $- != *a* ]] || export -n __perfnote_{script,status,line,next}
            set -e
            return
        fi
        builtin printf '%s\0' "$PWD" >&59
        /usr/bin/env -0 >&59
    done
}

set -E -o pipefail
trap '{ __perfnote_judge "$?" "$LINENO" "${PIPESTATUS[@]}"; eval "$__perfnote_next"; } 2>/dev/null' ERR

# Not a function, because a script's `declare` must outlast its block. Only the script has a standard error, so
# that `set -x` traces nothing else.
__perfnote_loop='while __perfnote_next_script; do eval "$__perfnote_script" 2>&58 58>&- 59<&-; done 58>&2 2>/dev/null'
