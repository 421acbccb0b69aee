# shellcheck shell=bash
# Completion for stipple. Commands and flags come from its --help, so they are never out of date.

_stipple_commands() {
    "$@" --help 2>/dev/null | sed -n '/^Subcommands:/I,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p'
}

_stipple() {
    local typed=${COMP_WORDS[COMP_CWORD]} command=("${1/#\~/$HOME}") word words
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        _stipple_commands "${command[@]}" | grep -qxF -- "$word" || break
        command+=("$word")
    done
    if [[ $typed == -* ]]; then
        words=$("${command[@]}" --help 2>/dev/null | sed -n 's/^ \{2,10\}\(-., *\)\?\(--[a-z-]*\).*/\2/p')
    elif ((COMP_CWORD == ${#command[@]})); then
        words=$(_stipple_commands "${command[@]}")
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$typed")
}

complete -o default -F _stipple stipple
