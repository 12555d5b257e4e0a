"""Projects that are past a limit of the build, or that multiply as they are built."""

from tests.benchmarks.stress import FAR, used

_LEVELS = 40


def _module(symbol, path):
    return f"module {symbol} '{path}.bicep' = {{ name: '{symbol}' }}\n"


def write_parts(folder):
    """The configuration, and the chains of files that the cases start."""
    files = {"bicepvm.toml": "[build]\nenabled = true\n", "large.txt": "x" * (2 << 20)}
    files["aliases.yml"] = "a0: &a0 [x, x]\n" + "".join(
        f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(_LEVELS)
    )
    for level in range(_LEVELS + 1):
        below = level - 1
        last, rest = "output o int = 1\n", _module("m", f"deep{below}")
        files[f"deep{level}.bicep"] = rest if level else last
        twice = _module("a", f"twice{below}") + _module("b", f"twice{below}")
        files[f"twice{level}.bicep"] = twice if level else last
        base = f"extends 'base{below}.bicepparam'\n" if level else ""
        files[f"base{level}.bicepparam"] = f"using none\n{base}"
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)


def cases():
    """A file, its content, the command that reads it, and words of its refusal."""
    calls = "".join(f"func f{i + 1}(s string) string => f{i}(f{i}(s))\n" for i in range(_LEVELS))
    spreads = "".join(f"var v{i + 1} = [...v{i}, ...v{i}]\n" for i in range(_LEVELS))
    found = {
        "deep_modules.bicep": (_module("m", f"deep{_LEVELS}"), "32 deep"),
        "doubling_modules.bicep": (_module("m", "twice30"), "50,000"),
        "own_module.bicep": (_module("m", "own_module"), "own_module.bicep → "),
        "doubling_calls.bicep": (
            f"param p string\nfunc f0(s string) string => '${{s}}${{s}}'\n{calls}"
            f"output o string = f{_LEVELS}(p)\n",
            "1 MiB",
        ),
        "doubling_spread.bicep": (
            f"var v0 = [1]\n{spreads}{used(f'length(v{_LEVELS})')}",
            "too much work",
        ),
        "deep_spread.bicep": (f"output o array = {'[...' * FAR}[]{']' * FAR}\n", "VM013"),
        "large_load.bicep": ("output o string = loadTextContent('large.txt')\n", "1 MiB"),
        "alias_load.bicep": ("output o object = loadYamlContent('aliases.yml')\n", "BCP186"),
        "deep_bases.bicepparam": (
            f"using 'main.bicep'\nextends 'base{_LEVELS}.bicepparam'\n",
            "32 deep",
        ),
    }
    for name, (content, refusal) in found.items():
        yield name, content, "check {}", refusal
