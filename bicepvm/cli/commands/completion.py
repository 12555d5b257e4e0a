"""`bicepvm completion`: print the completion script for a shell.

It is generated from the declarations of the commands. Both shells share a table of what may follow
each command, option and position, and a function that walks the typed words through it.
"""

import argparse
import shlex
from collections.abc import Iterable, Iterator

from bicepvm.arm.local.codes import ARM_CODES
from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.catalog.settings import BUILT_IN
from bicepvm.check.codes import CODES
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options, build_parser
from bicepvm.cli.output import Output

_FILES = "<files>"
_FILE_METAVARS = {"FILE", "PATH", "PLAN", "DIR"}

_WALK = """\
# Takes the word being typed, then those before it. Sets candidates, and prefix for --name=value.
_bicepvm_candidates() {
  local current="$1" at=bicepvm position=1 option= word
  shift
  for word in "$@"; do
    if [[ -n $option ]]; then
      option=
    elif [[ $word == -?* ]]; then
      _bicepvm_table "$at $word" && option=$word
    elif _bicepvm_table "$at $word -"; then
      at="$at $word"
    else
      position=$((position + 1))
    fi
  done
  if [[ -z $option && $current == --*=* ]]; then
    option=${current%%=*}
    prefix="$option="
  fi
  if [[ -n $option ]]; then
    _bicepvm_table "$at $option"
  elif [[ $current == -* ]]; then
    _bicepvm_table "$at -"
  else
    _bicepvm_table "$at #$position" || _bicepvm_table "$at #rest"
  fi
}
"""
_BASH = """\
_bicepvm() {
  local candidates prefix= word last=0 is_joined= typed=("${COMP_WORDS[0]}")
  # Bash parts words at = and :, so they are joined again.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    if [[ $word == = || $word == :* ]]; then
      is_joined=yes
    elif [[ -n $is_joined && -n $word ]]; then
      is_joined=
    else
      last=$((last + 1))
    fi
    typed[last]+=$word
  done
  local current=${typed[last]}
  _bicepvm_candidates "$current" "${typed[@]:1:last-1}"
  COMPREPLY=()
  if [[ $candidates != '<files>' ]]; then
    compopt +o default 2>/dev/null
    for word in $candidates; do
      [[ $prefix$word == "$current"* ]] && COMPREPLY+=("$word")
    done
  fi
  return 0
}

complete -o default -F _bicepvm bicepvm
"""
_ZSH = """\
_bicepvm() {
  local candidates prefix=
  _bicepvm_candidates "${words[CURRENT]}" "${(@)words[2,CURRENT-1]}"
  [[ -n $prefix ]] && compset -P 1 '*='
  if [[ $candidates == '<files>' ]]; then
    _files
  else
    compadd -- ${=candidates}
  fi
}

# From a folder of fpath, this file is itself run as the function.
if [[ ${funcstack[1]} == _bicepvm ]]; then
  _bicepvm "$@"
else
  compdef _bicepvm bicepvm
fi
"""


def run(options: Options, output: Output) -> int:
    rows = "".join(
        f"    {shlex.quote(key)}) candidates={shlex.quote(' '.join(candidates))} ;;\n"
        for key, candidates in _rows("bicepvm", build_parser())
    )
    table = (
        f'_bicepvm_table() {{\n  case "$1" in\n{rows}    *) candidates=; return 1 ;;\n  esac\n}}\n'
    )
    if options.shell == "zsh":
        output.raw("\n".join(["#compdef bicepvm\n", table, _WALK, _ZSH]))
    else:
        output.raw("\n".join([table, _WALK, _BASH]))
    return exit_codes.OK


def _rows(at: str, parser: argparse.ArgumentParser) -> Iterator[tuple[str, Iterable[str]]]:
    """The table's rows for a command and its subcommands: a place, and what may stand there."""
    actions = [each for each in parser._actions if each.help != argparse.SUPPRESS]
    yield f"{at} -", [option for each in actions for option in each.option_strings]
    for action in actions:
        if action.nargs != 0:
            yield from ((f"{at} {each}", _candidates(at, action)) for each in action.option_strings)
    for position, action in enumerate((each for each in actions if not each.option_strings), 1):
        yield f"{at} #{'rest' if action.nargs in ('*', '+') else position}", _candidates(at, action)
        if isinstance(action, argparse._SubParsersAction):
            for name, command in action.choices.items():
                yield from _rows(f"{at} {name}", command)


def _candidates(at: str, action: argparse.Action) -> Iterable[str]:
    if action.choices:
        return [str(each) for each in action.choices]
    metavars = set(str(action.metavar).split("|"))
    if metavars & _FILE_METAVARS:
        return [_FILES]
    if "CODE" in metavars:
        return [*CODES, *ARM_CODES]
    if "KIND" in metavars:
        return sorted({*BUILT_IN.type_names("devices"), *BUILT_IN.type_names("targets")})
    if "TYPE" in metavars:
        short_names = [each.short_name for each in RESOURCE_TYPES.values()]
        return ["project", *short_names] if at == "bicepvm new" else short_names
    return []
