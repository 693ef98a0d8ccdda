# shellcheck shell=bash disable=SC2154
# The Python module: its tests and its lint. Debian has no ruff, anywidget or scikit-build-core, so the tools are conda-forge's.
test_packages+=(pybind11-dev python3-dev python3-pytest)
more_tests+=(test_python)
more_lints+=(lint_python)

python_tools=$root/build/python-tools
# The module is built for the system's Python, and the tools come with one of the same version.
[[ ! -x /usr/bin/python3 ]] || export Python_ROOT_DIR=/usr

# Sets `python`. Returns 1 if it is only the system's, with which the tests that need more are skipped.
find_python_tools() {
  python=${Python_ROOT_DIR:+$Python_ROOT_DIR/bin/}python3
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is missing, and with it the tools for notebooks, wheels and Python's lint." >&2
    [[ -z ${CI:-} ]] || exit 1
    return 1
  fi
  local tools=("python=$("$python" -c 'import sys; print(*sys.version_info[:2], sep=".")')" anywidget distributed ipykernel
    'mypy=2.3' nbclient pandas pip pybind11 pytest 'ruff=0.16' scikit-build-core)
  if [[ $(cat "$python_tools/tools.txt" 2>/dev/null) != "${tools[*]}" ]]; then
    rm -rf "$python_tools"
    micromamba create --quiet --yes --prefix "$python_tools" --override-channels -c conda-forge "${tools[@]}" >&2 || exit 1
    echo "${tools[*]}" >"$python_tools/tools.txt"
  fi
  python=$python_tools/bin/python
}

test_python() {
  find_python_tools || true
  build release quia_python_site
  PYTHONPATH=$root/build/release/python/site timeout 900 "$python" -m pytest -q -rs "$root/python/tests"
}

lint_python() {
  find_python_tools || exit 1
  sources '*.py' '*.pyi' '*.ipynb' | xargs -0 "$python" -m ruff check --quiet
  sources '*.py' '*.pyi' '*.ipynb' | xargs -0 "$python" -m ruff format --quiet --diff
  "$python" -m mypy --no-error-summary python/quia bench/*.py
}
