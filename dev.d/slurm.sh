# shellcheck shell=bash disable=SC2154
# The test of `quia batch --slurm`, against a Slurm of its own.
test_packages+=(slurmctld slurmd slurm-client munge iproute2 jq)
more_tests+=(test_slurm)

test_slurm() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" timeout --kill-after=30 600 "$root/tests/batch/slurm_test.sh" "$root/build/release/quia"
}
