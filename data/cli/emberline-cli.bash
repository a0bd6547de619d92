# SPDX-License-Identifier: GPL-3.0-or-later
# Completion for emberline and emberline-cli. Options and their values come from the program; where nothing fits,
# bash offers files.

_emberline_values() {
  case $2 in
    -f | --format)
      case $1 in
        export) echo svg png pdf html csv folded hotcold callgrind graphviz pprof speedscope trace-event ;;
        diff) echo text csv json svg png pdf html ;;
        info | summary) echo text json ;;
        *) echo text csv json ;;
      esac ;;
    --max-depth) [[ $1 == tree ]] || echo all ;;
    --method) echo exact snapshots polling ;;
    --metric) echo wall cpu samples ;;
    --*) "${3%-cli}-cli" --values-of "${2#--}" 2>/dev/null ;;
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
