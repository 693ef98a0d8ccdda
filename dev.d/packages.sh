# shellcheck shell=bash disable=SC2154
# The tests of each way to install quia.
test_packages+=(dpkg-dev file git man-db)
more_tests+=(test_installs)

test_installs() {
  find_python_tools || true
  timeout 3600 "$python" -m pytest -q -rs "$root/tests/packages"
}
