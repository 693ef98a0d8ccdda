# shellcheck shell=bash disable=SC2154
# The tests of each way to install quia.
test_packages+=(ccache dpkg-dev file git man-db)
before_build+=(cache_release_build)
more_tests+=(test_installs)

# pip compiles its own copy of the sources. With the release build's objects in a cache, that takes seconds.
cache_release_build() {
  export CCACHE_BASEDIR=$root
  if [[ $preset == release && $tests == ON ]] && command -v ccache >/dev/null; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache
  fi
}

test_installs() {
  find_python_tools || true
  timeout 3600 "$python" -m pytest -q -rs "$root/tests/packages"
}
