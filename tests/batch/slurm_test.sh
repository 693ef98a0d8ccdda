#!/usr/bin/env bash
# usage: slurm_test.sh QUIA
# Runs studies on a real Slurm, which lives in namespaces of its own, and so can neither reach nor signal any other.
set -euo pipefail
[[ ${2:-} == inside ]] || exec unshare --net --uts --pid --mount-proc --kill-child "$0" "$(realpath "$1")" inside
quia=$1
# shellcheck source=tests/batch/slurm_cluster.sh
source "$(dirname "$0")/slurm_cluster.sh"

home=$(mktemp -d /tmp/quia-slurm.XXXXXX)
# munged wants everyone to be able to reach its socket.
chmod 755 "$home"
finish() {
  (($? == 0)) || tail -n 20 "$home"/*.log notices summary.json quia-results/slurm/*.log >&2 || true
  rm -rf "$home" || true
}
trap finish EXIT
trap 'exit 1' INT TERM

expect() {
  [[ $2 == "$3" ]] || { printf '%s: expected\n%s\nbut found\n%s\n' "$1" "$3" "$2" >&2 && exit 1; }
}

# The names hold what a shell, or Slurm's patterns for file names, would take for something else.
mkdir "$home/it's 100%j \\ \$HOME"
cd "$home/it's 100%j \\ \$HOME"
start_slurm "$home"

# The checks for N = 2 and N = 4 read a pipe. Opening its other end waits until they run, and closing it lets them end.
mkfifo gate2 gate4
cat >'my model.smv' <<'TEXT'
#if N == 2
#include "gate2"
#elif N == 4
#include "gate4"
#endif
MODULE main VAR x : 0..N;
ASSIGN init(x) := 0; next(x) := (x + 1) mod (N + 1);
INVARSPEC x < 5
TEXT

submit() {
  "$quia" batch 'my model.smv' --slurm --json "$@" >summary.json 2>notices 3>&- 4>&- &
  submitter=$!
}
await() {
  status=0
  wait "$submitter" 2>/dev/null || status=$?
}
has_submitted() { grep -q Submitted notices; }
job() { sed -n 's/^Submitted .* job //p' notices; }
column() { jq -r "[.checks[] | $1] | join(\" \")" summary.json; }
tasks_in() { squeue --noheader --array --states="$1" | wc -l; }
tasks_are() { (($(tasks_in "$1") == $2)); }

echo "Slurm: a task and the submitter are killed midway"
submit -D N=1..6 --jobs 2
exec 3>gate2 4>gate4
eventually has_submitted
kill -KILL "$submitter"
await
expect "results before the kills" "$(find quia-results -name '*.result.json' | wc -l)" 2
scancel --signal=KILL --full "$(job)_1"
eventually tasks_are COMPLETED 4
exec 3>&-

submit -D N=1..6 --jobs 2
eventually has_submitted
: >gate2
exec 4>&-
await
expect "what was sent again" "$(cut -d' ' -f1-3 notices)" "Submitted 1 check"
expect "the exit status" "$status" 1
expect "the checks" "$(column .parameters.N)" "1 2 3 4 5 6"
expect "the verdicts" "$(column .result)" "holds holds holds holds fails fails"
expect "the stages" "$(column .stage)" "reused checked reused checked reused reused"
eventually queue_is_empty
expect "the tasks that Slurm completed" "$(tasks_in COMPLETED)" 6
expect "all its tasks" "$(tasks_in all)" 7
"$quia" replay 'my model.smv' -D N=6 "$(jq -r '.checks[5].report' summary.json)" >/dev/null

echo "Slurm: a finished study submits nothing"
submit -D N=1..6
await
expect "the stages" "$(column .stage)" "reused reused reused reused reused reused"
expect "all tasks" "$(tasks_in all)" 7

echo "Slurm: a cancelled task is reported as lost, and is not sent for ever"
submit -D N=1,2 --redo
exec 3>gate2
eventually has_submitted
scancel "$(job)_1"
await
exec 3>&-
expect "the exit status" "$status" 3
expect "the results" "$(column .result)" "holds lost"
expect "the reason" "$(jq -r '.checks[1].reason' summary.json | cut -d';' -f1)" "its Slurm task ended as CANCELLED"

echo "Slurm: checks share tasks, which get their limits; a detached study is collected later"
study=(-D N=7..11 --tasks 2 --timeout 570 --memory 1000M --threads 2)
submit "${study[@]}" --detach --sbatch=--hold
await
held=$(job)
expect "the results" "$(column .result)" "pending pending pending pending pending"
expect "what Slurm grants" "$(squeue --noheader --array --jobs="$held" --format='%K %l %m %C')" \
  $'0 31:00 1357M 2\n1 31:00 1357M 2'
scontrol release "$held"
submit "${study[@]}"
await
expect "what was sent again" "$(cat notices)" ""
expect "the results" "$(column .result)" "fails fails fails fails fails"

echo "Slurm: its refusal is passed on"
submit -D N=12 --sbatch=--partition=none
await
expect "the exit status" "$status" 2
expect "the error" "$(jq '.errors[0].message | test("invalid partition")' summary.json)" true
