"""Programs that start other programs, or that run a script given as text."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Final, NamedTuple

from codeintel.features.guard.calls import STREAM, Call, Variables, is_option, next_operands, unknown
from codeintel.features.guard.patterns import after_operands
from codeintel.features.guard.printing import found_by

# The operands that come before the command. Options may stand anywhere among them.
_PREFIXES: Final = {
    program: forms.split(", ")
    for programs, forms in {
        "sudo doas env command builtin exec time nice ionice nohup setsid stdbuf caffeinate busybox": "",
        "{ ! coproc source . unbuffer strace xvfb-run cross-env corepack sail": "",
        "npx pnpx bunx uvx python php ruby node": "",
        "timeout gtimeout flock chroot taskset": "*",
        "uv poetry pipenv pdm hatch rye pipx conda mamba micromamba pixi": "run, tool run",
        "doppler op railway heroku dotenvx": "run",
        "bundle npm composer mise asdf rbenv pyenv": "exec|x",
        "yarn pnpm bun": ", exec|dlx|x|run, workspace *, workspaces foreach",
        "dotenv": ", run",
        "aws-vault direnv": "exec *",
        "docker podman nerdctl": "exec|run *, compose|container exec|run *",
        "docker-compose podman-compose": "exec|run *",
        "kubectl oc": "exec|run|rsh *",
    }.items()
    for program in programs.split()
}
_SHELLS: Final = {"sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "shell"}  # the last is $SHELL
_TAKE_A_SCRIPT: Final = {"su", "runuser", "flock", "nix-shell", "script", "vagrant", "gcloud"}
_PRINTERS: Final = {"echo", "printf", "grep", "rg", "man"}  # never taken for an option's value
_SSH_VALUES: Final = "BbcDEeFIiJLlmOopQRSWw"  # its options that take a value
REMOTE: Final = unknown("REMOTE")  # the working folder on another machine
_ELSEWHERE: Final = {"PWD": [REMOTE], "HOME": [unknown("HOME")]}


class Script(NamedTuple):
    text: str
    stdin: str
    variables: Variables


def started_by(call: Call) -> Iterator[Call | Script]:
    program, words = re.sub(r"(?<=^python)[\d.]+$", "", call.program), call.arguments
    if program in _SHELLS:
        yield from _shell(call)
    elif program in ("eval", "watch"):
        yield _script(call, _after_options(words, "n"))
    elif program == "trap":
        yield _script(call, call.operands[:1])
    elif program in _TAKE_A_SCRIPT and (scripts := [*call.values("-c", "--command", "--run")]):
        yield from (_script(call, [text]) for text in scripts)
    elif program == "su" or (program == "sudo" and call.has("-i", "-s") and not _after_options(words, "ug")):
        yield Script(call.stdin, "", call.variables)
    elif program == "ssh":
        command = _after_options(_after_options(words, _SSH_VALUES)[1:], _SSH_VALUES)
        yield _script(call.setting(_ELSEWHERE), command or ["sh"])
    elif program == "git" and "foreach" in words and "submodule" in words:
        yield _script(call, _after_options(words[words.index("foreach") + 1 :], ""))
    elif program in ("xargs", "parallel"):
        yield from _xargs(call)
    elif program == "find":
        for at in (at for at, word in enumerate(words) if word in ("-exec", "-execdir", "-ok", "-okdir")):
            command = list(takewhile(lambda word: word not in (";", "+"), words[at + 1 :]))
            yield from _with_each(call, command, "{}", found_by(call))
    elif program in ("source", ".") and words and words[0].startswith(STREAM):
        yield _script(call, [words[0][1:]])
    elif program in _PREFIXES and not (program == "command" and words[:1] in (["-v"], ["-V"])):
        for form in _PREFIXES[program]:
            for start in sorted(after_operands(form.split(), words)):
                yield from _prefixed(call, words[start:])


def _script(call: Call, words: Sequence[str]) -> Script:
    return Script(" ".join(words), call.stdin, call.variables)


def _after_options(words: list[str], with_values: str) -> list[str]:
    at = 0
    while at < len(words) and is_option(words[at]):
        takes_value = re.fullmatch(f"-[^-{with_values}]*[{with_values}]", words[at]) if with_values else None
        at += 2 if takes_value else 1
    return words[at:]


def _prefixed(call: Call, words: list[str]) -> Iterator[Call | Script]:
    """We don't know which options take a value, so each word that may be the program is tried."""
    if call.program == "env":
        yield from (_script(call, [text]) for text in call.values("-S", "--split-string"))
        own = call._replace(arguments=words[:2])
        for folder in own.values("-C", "--chdir"):
            call = call.setting({"PWD": [os.path.join(here, folder) for here in call.folders]})
    for at in next_operands(words, 0):
        start = at
        while start < len(words) and (assignment := re.fullmatch(r"(?s)(\w+)=(.*)", words[start])):
            call, start = call.setting({assignment[1]: [assignment[2]]}), start + 1
        if start < len(words) and not is_option(words[start]):
            yield (inner := call.starting(words[start:]))
            if inner.program in _PRINTERS:
                return


def _shell(call: Call) -> Iterator[Call | Script]:
    rest = _after_options(call.arguments, "oO")
    options = call._replace(arguments=call.arguments[: len(call.arguments) - len(rest)])
    if options.has("-n", "--version", "--help"):
        return
    if options.has("-c") and rest:
        numbered = {str(at): [word] for at, word in enumerate(rest[1:])} | {"@": rest[2:], "*": rest[2:]}
        yield _script(call.setting(numbered), rest[:1])
    elif options.has("-s") or rest[:1] in ([], ["-"], ["/dev/stdin"]):
        yield Script(call.stdin, "", call.variables)
    else:
        yield _script(call, [rest[0][1:]]) if rest[0].startswith(STREAM) else call.starting(rest)


def _xargs(call: Call) -> Iterator[Call]:
    words = call.arguments
    at = words.index(":::") if ":::" in words else len(words)  # `parallel` takes its input after this
    command = _after_options(words[:at], "adEIjJLnPs")
    options = call._replace(arguments=words[: at - len(command)])
    marker = next(options.values("-I", "-J", "--replace"), "{}")
    inputs = words[at + 1 :] or call.stdin.split() or [unknown()]
    if command and not any(marker in word for word in command):
        command = [*command, marker]
    yield from _with_each(call._replace(stdin=""), command, marker, inputs)


def _with_each(call: Call, command: list[str], marker: str, inputs: list[str]) -> Iterator[Call]:
    if command[-1:] == [marker] and marker not in "".join(command[:-1]):
        yield call.starting([*command[:-1], *inputs])
    elif command:
        yield from (call.starting([word.replace(marker, each) for word in command]) for each in inputs)
