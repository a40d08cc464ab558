"""Run projectl from a checkout, installing first whatever is missing. It needs Python and pip.

    python scripts/run.py dashboard    or any other projectl command, with its options
    python scripts/run.py test         the tests; further arguments go to pytest
    python scripts/run.py install      only set up .venv, with the development tools
    python scripts/run.py lock         pin new dependencies in constraints.txt; takes --upgrade
    python scripts/run.py wheels       check that every supported system installs without a compiler
    python scripts/run.py uv ...       the checkout's own uv

Nothing is installed outside the checkout: uv goes in .uv, and the rest in .venv.
"""

import ast
import hashlib
import os
import platform
import signal
import subprocess
import sys
import sysconfig
import tempfile
from functools import lru_cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UV_VERSION = "0.13.15"
UV_HOME = ROOT / ".uv"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = "3.11"
USUAL_PYTHON = "3.13"  # works on every system below
# Where every dependency has a wheel: uv's name for the system, and the minor versions of Python 3.
SYSTEMS = {
    ("Linux", "x86_64"): ("x86_64-manylinux_2_28", range(11, 15)),
    ("Linux", "aarch64"): ("aarch64-manylinux_2_28", range(11, 15)),
    ("Darwin", "arm64"): ("aarch64-apple-darwin", range(11, 15)),
    ("Darwin", "x86_64"): ("x86_64-apple-darwin", range(11, 14)),
    ("Windows", "AMD64"): ("x86_64-pc-windows-msvc", range(11, 15)),
    ("Windows", "ARM64"): ("aarch64-pc-windows-msvc", range(12, 15)),
}
NEEDS = (
    "projectl needs 64-bit Windows, macOS 13 or later, or Linux with glibc 2.28 or later, "
    "on an Intel, AMD or Arm processor."
)
# A build from source would need compilers, and fail only after minutes.
PINNED_WHEELS = ("-c", "constraints.txt", "--only-binary", ":all:")
IN_PARALLEL = (
    f"--numprocesses={min((os.cpu_count() or 1) + 1, 4)}",  # one more, as browser tests often wait
    "--dist=loadgroup",
    "--no-loadscope-reorder",
)
# uv does not read pip's settings, so a company's package index would otherwise be passed over.
PIP_SETTINGS = {"index-url": "UV_DEFAULT_INDEX", "cert": "SSL_CERT_FILE"}


def call(*command, env=None, advice=""):
    """Run a set-up step in the checkout. Standard output is kept for the command itself."""
    words = [str(word) for word in command]
    if subprocess.call(words, cwd=ROOT, stdout=sys.stderr, env=env):
        sys.exit(f"Set-up failed at: {' '.join(words)}\n{advice}".strip())


def pip():
    """The command that runs pip. Debian and others ship Python without it."""
    command = [sys.executable, "-m", "pip"]
    if subprocess.run([*command, "--version"], capture_output=True).returncode == 0:
        return command
    call(sys.executable, "-m", "venv", UV_HOME / "pip")
    return [str(UV_HOME / "pip" / PYTHON.relative_to(VENV)), "-m", "pip"]


@lru_cache(None)
def uv_environment():
    environment = dict(os.environ)
    listing = subprocess.run([*pip(), "config", "list"], capture_output=True, text=True).stdout
    settings = dict(line.split("=", 1) for line in listing.splitlines() if "=" in line)
    for name, variable in PIP_SETTINGS.items():
        for section in (":env:", "install", "global"):
            if value := settings.get(f"{section}.{name}"):
                environment.setdefault(variable, ast.literal_eval(value))
    return environment


def uv(*arguments, advice=""):
    home = UV_HOME / UV_VERSION
    if not home.exists():
        # With --target, pip also works where the system's Python is externally managed.
        plain = {**os.environ, "PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0"}
        call(*pip(), "install", "-qq", "--target", home, f"uv=={UV_VERSION}", env=plain)
    program = next(home.glob("*/uv.exe" if os.name == "nt" else "bin/uv"))
    call(program, *arguments, env=uv_environment(), advice=advice)


def suitable_python():
    """This Python if the dependencies have wheels for it. Otherwise a version for uv to fetch."""
    system = SYSTEMS.get((platform.system(), platform.machine()))
    if system is None:
        sys.exit(f"{NEEDS} This is {platform.system()} on {platform.machine()}.")
    is_usual = (
        sys.implementation.name == "cpython"
        and sys.maxsize > 2**32
        and not sysconfig.get_config_var("Py_GIL_DISABLED")
    )
    return sys.executable if is_usual and sys.version_info[1] in system[1] else USUAL_PYTHON


def install(*, development):
    """Bring .venv up to date. This does nothing, and needs no network, if it already is."""
    sources = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    wanted = hashlib.sha256(b"".join([*sources, os.fsencode(ROOT)])).hexdigest()
    stamp = VENV / ("installed-development" if development else "installed")
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    python = None if PYTHON.exists() else suitable_python()
    print("Installing projectl into .venv. This happens once.", file=sys.stderr, flush=True)
    if python:
        advice = (
            f"projectl cannot use Python {platform.python_version()} on this computer. "
            f"Install Python {USUAL_PYTHON}, and run this again."
        )
        uv(
            "venv",
            "--quiet",
            "--clear",
            "--python",
            python,
            advice=advice * (python == USUAL_PYTHON),
        )
    # Bytecode made ahead speeds up a designer's first page. Tests import too little of it to gain.
    tools = ["--group", "dev"] if development else ["--compile-bytecode"]
    options = ["--quiet", "--python", PYTHON, *PINNED_WHEELS]
    advice = f"If a wheel is missing, delete .venv and run this again. {NEEDS}"
    uv("pip", "install", *options, "-e", ".", *tools, advice=advice)
    for done in {stamp, VENV / "installed"}:
        done.write_text(wanted)


def lock(*options):
    uv(
        *("pip", "compile", "pyproject.toml", "--all-extras", "--group", "dev", "--universal"),
        *("--python-version", OLDEST_PYTHON, "--no-annotate", "--quiet", "-o", "constraints.txt"),
        *("--custom-compile-command", "python scripts/run.py lock", *options),
    )


def check_wheels():
    with tempfile.TemporaryDirectory() as scratch:
        for system, minors in SYSTEMS.values():
            for minor in (minors[0], minors[-1]):
                target = ("--python-platform", system, "--python-version", f"3.{minor}")
                answer = ("--quiet", "-o", Path(scratch, f"{system}-{minor}.txt"))
                uv("pip", "compile", "pyproject.toml", *PINNED_WHEELS, *target, *answer)
            print(f"{system}: wheels for Python 3.{minors[0]} and 3.{minors[-1]}")


def become(*arguments):
    """Hand over to the environment's Python, which then gets Ctrl-C and sets the exit code."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main(command="--help", *arguments):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # every kernel and job would start slowly
    if command in ("-h", "--help"):
        print(__doc__)
    elif command == "lock":
        lock(*arguments)
    elif command == "wheels":
        check_wheels()
    elif command == "uv":
        uv(*arguments)
    elif command == "install":
        install(development=True)
    elif command == "test":
        install(development=True)
        call(PYTHON, "-m", "projectl.app.warmup")  # or each test process would compile for itself
        os.chdir(ROOT)
        become("-m", "pytest", *IN_PARALLEL, *arguments)
    else:
        install(development=False)
        become("-m", "projectl", command, *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
