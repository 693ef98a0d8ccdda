"""Installs quia by each route, outside the checkout, and runs a check with what was installed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "build/release"


def run(*command, status=0, cwd=None, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH" and name[:4] != "GIT_"}
    ended = subprocess.run(
        command, cwd=cwd, env=inherited | environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert ended.returncode == status, ended.stdout + ended.stderr
    return ended.stdout


def assert_program_works(prefix):
    program, examples = prefix / "bin/quia", prefix / "share/doc/quia/examples"
    assert "1 holds, 1 fails" in run(program, "check", "locks.smv", status=1, cwd=examples)
    with subprocess.Popen([program, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert "http://127.0.0.1:" in server.stdout.readline()
        finally:
            server.kill()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """It is moved once installed, so nothing in it may name its own place."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "my tools")


def commands_and_options(program):
    for command in re.findall(r"^  ([a-z]+) ", run(program, "--help"), re.MULTILINE):
        names = re.findall(r"^  (-\S+)", run(program, command, "--help"), re.MULTILINE)
        yield command, [option for each in names for option in each.split(",")]


def test_the_installed_program_checks_a_model(prefix):
    assert_program_works(prefix)


def test_the_man_page_has_every_command_and_option(prefix):
    page = run("man", "--manpath", prefix / "share/man", "quia", MANWIDTH="400", MANPAGER="cat", LC_ALL="C")
    common = page[page.index("OPTIONS OF EVERY COMMAND") :]
    for command, options in commands_and_options(prefix / "bin/quia"):
        own = re.search(rf"^   quia {command} .*?(?=^   quia |^[A-Z])", page, re.MULTILINE | re.DOTALL)[0]
        assert set(options) - {"-h", "--help"} <= set(re.findall(r"-[\w-]+", own + common)), command
    assert re.search(r"--all +Draw every valuation", page)
    assert re.search(r"-p, --property FORMULA\s+A formula or a sentence", page)


def test_bash_completes_commands_and_options(prefix):
    def complete(*words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _quia "$1" "${!#}"; echo "${COMPREPLY[@]}"'
        completion = prefix / "share/bash-completion/completions/quia"
        return run("bash", "-c", script, completion, prefix / "bin/quia", *words).split()

    assert complete("co") == ["compare", "convert"]
    assert complete("--v") == ["--version"]
    assert complete("check", "examples/") == []
    for command, options in commands_and_options(prefix / "bin/quia"):
        assert complete(command, "m.smv", "-") == options


def test_the_manual_s_program_builds_on_the_installed_library(prefix, tmp_path):
    page = (ROOT / "docs/install.md").read_text()
    for language, name in [("cmake", "CMakeLists.txt"), ("cpp", "main.cpp")]:
        (tmp_path / name).write_text(re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1])
    # Every header must be whole, and every layer linked, and not only those that the example uses.
    headers = "".join(f"#include <quia/{header.name}>\n" for header in (ROOT / "include/quia").iterdir())
    (tmp_path / "main.cpp").write_text(headers + (tmp_path / "main.cpp").read_text())
    # The other pages show statements. They go at the start of `main`.
    for name in ("architecture", "batch"):
        snippet = re.search(r"```cpp\n(.*?)```", (ROOT / f"docs/{name}.md").read_text(), re.DOTALL)[1]
        statements = re.sub(r"#include.*", "", snippet)
        program = (tmp_path / "main.cpp").read_text()
        (tmp_path / "main.cpp").write_text(program.replace("int main() {", f"int main() {{ {{{statements}}}"))
    with (tmp_path / "CMakeLists.txt").open("a") as lists:
        lists.write("set_property(TARGET lake PROPERTY LINK_LIBRARY_OVERRIDE_quia::quia WHOLE_ARCHIVE)\n")
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "build")
    (tmp_path / "examples").symlink_to(prefix / "share/doc/quia/examples")
    output = run(tmp_path / "build/lake", cwd=tmp_path, PATH=str(prefix / "bin"))
    assert "examples/timed/crossing.xml,,6,3,,A[] Train.Inside imply Gate.Closed,holds," in output
    assert "fails    AG EF a.state = working" in output
    assert "fails    AG Veg+" in output
    assert output.endswith("3 scenarios keep the plants\n")


@pytest.mark.skipif(not shutil.which("dpkg"), reason="only Debian and its kin have dpkg")
def test_the_debian_package_installs(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none")
    (package,) = tmp_path.glob("quia_*.deb")
    assert {"graphviz", "libc6"} <= {each.split()[0] for each in run("dpkg-deb", "-f", package, "Depends").split(",")}
    # This system has what it depends on, and is left as it is. The package goes into a root of its own.
    assert "Inst quia" in run("apt-get", "install", "--simulate", "--reinstall", package, LC_ALL="C")
    database = tmp_path / "root/var/lib/dpkg"
    database.mkdir(parents=True)
    (database / "status").touch()
    options = [
        "--path-include=*",
        f"--root={tmp_path / 'root'}",
        f"--log={tmp_path / 'log'}",
        "--force-depends,not-root,bad-path",
    ]
    run("dpkg", *options, "--install", package)
    assert_program_works(tmp_path / "root/usr")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working files, committed or not, as a repository of their own."""
    pytest.importorskip("scikit_build_core")
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    run("git", *identity, "commit", "-m", "The working files", cwd=folder)
    return folder


class Environment:
    """A new virtual environment. It sees the build tools of this one, so pip needs no index."""

    def __init__(self, folder):
        self.folder = folder
        self.python = folder / "env/bin/python"
        run(sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", folder / "env")

    def pip(self, command, *arguments):
        # With the release build's folder, compiler and flags, the compiler cache has the library's objects.
        release = dict(re.findall(r"^(\w+):\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE))
        werror = release["QUIA_WERROR"]
        cached = {"CMAKE_CXX_COMPILER_LAUNCHER": "ccache"} if shutil.which("ccache") else {}
        run(
            *(self.python, "-m", "pip", "--isolated", command, "--no-index", "--no-build-isolation", "--no-cache-dir"),
            *("--disable-pip-version-check", "-Cbuild-dir=build/release", f"-Ccmake.define.QUIA_WERROR={werror}"),
            *arguments,
            cwd=self.folder,
            CXX=release["CMAKE_CXX_COMPILER"],
            TMPDIR=str(self.folder),
            CCACHE_BASEDIR=str(self.folder.parent),
            **cached,
        )

    def assert_module_works(self):
        script = """
import pathlib, sys, quia
folder = pathlib.Path(quia.__file__).parent
assert folder.is_relative_to(sys.prefix)
assert all((folder / name).exists() for name in ["py.typed", "_core.pyi", "widget.js"])
model = quia.from_text("pond:\\n Fish+: fish\\nrules:\\n [heron] Fish+ >> Fish-", "rr")
print(model.check("AG Fish+")[0].trace.steps[1].event, model.states("EF Fish-").count(), quia.__version__)
"""
        version = run(BUILD / "quia", "--version").split()[1]
        assert run(self.python, "-c", script, cwd=self.folder).split() == ["heron", "2", version]


def test_pip_installs_a_wheel(repository, tmp_path):
    environment = Environment(tmp_path)
    environment.pip("wheel", "--wheel-dir", tmp_path, repository)
    environment.pip("install", *tmp_path.glob("quia-*.whl"))
    environment.assert_module_works()


def test_pip_installs_from_a_git_url(repository, tmp_path):
    environment = Environment(tmp_path)
    environment.pip("install", f"git+{repository.as_uri()}")
    environment.assert_module_works()
