# shellcheck shell=bash
# Completes commands and options from the program's own help, so it is never out of date. All else is a file.
_quia() {
  local program=${1/#\~\//$HOME/} word=$2 choices
  if [[ $word == -* ]]; then
    choices=$("$program" "${COMP_WORDS[@]:1:COMP_CWORD > 1}" --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\).*/\1/p' | tr , '\n')
  elif ((COMP_CWORD == 1)); then
    choices=$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}
complete -o bashdefault -o default -F _quia quia
