# SPDX-License-Identifier: GPL-3.0-or-later
# Completion for emberline and emberline-cli. Options and their values come from the program; where nothing fits,
# bash offers files.

# The arguments are the command, the option and the program.
_emberline_values() {
  case $1:$2 in
    record:--method) echo exact snapshots polling ;;
    record:* | stackprof:* | tree:--max-depth) ;;
    *:--max-depth | *:-n | *:--limit) echo all ;;
    *:--metric) echo wall cpu samples ;;
    *:-f) "${3%-cli}-cli" --values-of format "$1" 2>/dev/null ;;
    *:--*) "${3%-cli}-cli" --values-of "${2#--}" "$1" 2>/dev/null ;;
  esac
}

_emberline() {
  local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
  local -a help=("${COMP_WORDS[1]}" --help)
  local words

  # bash splits --view=chart into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  [[ $program == *-cli ]] || help=(--help-all)

  if [[ $program == *-cli && $COMP_CWORD == 1 ]]; then
    words='info summary table tree export function diff markers counters labels record stackprof --help --version'
  elif [[ ${COMP_WORDS[1]} == record && $word != -* && $word != */* && $option =~ ^(record|--)$ ]]; then
    words=$(compgen -c -- "$word")
  elif [[ $word == -* ]]; then
    words=$("$program" "${help[@]}" 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
  else
    words=$(_emberline_values "${COMP_WORDS[1]}" "$option" "$program")
  fi

  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _emberline emberline emberline-cli
