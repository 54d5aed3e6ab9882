# shellcheck shell=bash
# Bash completion for papiinstr. Commands and options come from its --help; the rest are file names.

_papiinstr_commands() {
  "$1" --help | sed -n '/^ *Commands:/,/^$/s/^ \{1,6\}\([a-z][a-z-]*\)  .*/\1/p'
}

_papiinstr_options() {
  "$@" --help 2>/dev/null | sed -n 's/^ *\(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p'
}

_papiinstr() {
  local program=$1 word=$2 previous=$3 choices=''
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word != = ]] || word=''
  if [[ $word == -* ]]; then
    choices=$(_papiinstr_options "$program" "${COMP_WORDS[@]:1:COMP_CWORD > 1}")
  elif ((COMP_CWORD == 1)); then
    choices=$(_papiinstr_commands "$program")
  elif ((COMP_CWORD == 2)) && [[ $previous == ctl ]]; then
    choices='pause resume snapshot'
  elif [[ $previous == --format && ${COMP_WORDS[1]} == export ]]; then
    choices='folded callgrind chrome dot'
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _papiinstr papiinstr
