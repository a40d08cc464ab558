"""Run projectl from a checkout, installing first whatever is missing. It needs Python and pip.

    python scripts/run.py dashboard    or any other projectl command, with its options
    python scripts/run.py test         the tests; further arguments go to pytest
    python scripts/run.py install      only set up .venv, with the development tools
    python scripts/run.py lock         pin new dependencies in constraints.txt; takes --upgrade
    python scripts/run.py uv ...       the checkout's own uv

Nothing is installed outside the checkout: uv goes in .uv, and the rest in .venv.
"""

import ast
import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UV_VERSION = "0.13.15"
UV_HOME = ROOT / ".uv"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = "3.11"
IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=4", "--dist=loadgroup")
# uv does not read pip's settings, so a company's package index would otherwise be passed over.
PIP_SETTINGS = {"index-url": "UV_DEFAULT_INDEX", "cert": "SSL_CERT_FILE"}


def call(*command, env=None):
    """Run a set-up step in the checkout. Standard output is kept for the command itself."""
    words = [str(word) for word in command]
    if subprocess.call(words, cwd=ROOT, stdout=sys.stderr, env=env):
        sys.exit(f"Set-up failed at: {' '.join(words)}")


def pip():
    """The command that runs pip. Debian and others ship Python without it."""
    command = [sys.executable, "-m", "pip"]
    if subprocess.run([*command, "--version"], capture_output=True).returncode == 0:
        return command
    call(sys.executable, "-m", "venv", UV_HOME / "pip")
    return [str(UV_HOME / "pip" / PYTHON.relative_to(VENV)), "-m", "pip"]


def uv_environment():
    environment = dict(os.environ)
    listing = subprocess.run([*pip(), "config", "list"], capture_output=True, text=True).stdout
    settings = dict(line.split("=", 1) for line in listing.splitlines() if "=" in line)
    for name, variable in PIP_SETTINGS.items():
        for section in (":env:", "install", "global"):
            if value := settings.get(f"{section}.{name}"):
                environment.setdefault(variable, ast.literal_eval(value))
    return environment


def uv(*arguments):
    home = UV_HOME / UV_VERSION
    if not home.exists():
        # With --target, pip also works where the system's Python is externally managed.
        plain = {**os.environ, "PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0"}
        call(*pip(), "install", "-qq", "--target", home, f"uv=={UV_VERSION}", env=plain)
    program = next(home.glob("*/uv.exe" if os.name == "nt" else "bin/uv"))
    call(program, *arguments, env=uv_environment())


def install(*, development):
    """Bring .venv up to date. This does nothing, and needs no network, if it already is."""
    sources = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    wanted = hashlib.sha256(b"".join([*sources, os.fsencode(ROOT)])).hexdigest()
    stamp = VENV / ("installed-development" if development else "installed")
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing projectl into .venv. This happens once.", file=sys.stderr, flush=True)
    if not PYTHON.exists():
        # Given a version instead of a program, uv finds or fetches that Python.
        too_old = sys.version_info < tuple(map(int, OLDEST_PYTHON.split(".")))
        uv("venv", "--quiet", "--clear", "--python", OLDEST_PYTHON if too_old else sys.executable)
    tools = ["--group", "dev"] if development else []
    options = ["--quiet", "--compile-bytecode", "--python", PYTHON, "-c", "constraints.txt"]
    uv("pip", "install", *options, "-e", ".", *tools)
    for done in {stamp, VENV / "installed"}:
        done.write_text(wanted)


def lock(*options):
    uv(
        *("pip", "compile", "pyproject.toml", "--all-extras", "--group", "dev", "--universal"),
        *("--python-version", OLDEST_PYTHON, "--no-annotate", "--quiet", "-o", "constraints.txt"),
        *("--custom-compile-command", "python scripts/run.py lock", *options),
    )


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
