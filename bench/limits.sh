#!/usr/bin/env bash
# usage: bench/limits.sh [QUIA]
# Gives each engine a model that it cannot finish, once with --timeout and once with --memory, and prints a Markdown
# table of how well it kept to them. It needs GNU time, and an idle machine.
set -euo pipefail
quia=$(realpath "${1:-$(dirname "$0")/../build/release/quia}")
seconds=3
megabytes=60
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# Products defeat the diagrams, and the long count defeats the others.
cat >products.smv <<'END'
MODULE main
IVAR i : word[2];
VAR t : word[48]; x : word[32]; y : word[32];
ASSIGN
  init(t) := 0ud48_0; next(t) := t + 0ud48_1;
  init(x) := 0ud32_3; next(x) := x * y + extend(i, 30);
  init(y) := 0ud32_5; next(y) := y * 0ud32_69069 + x;
DEFINE late := t = 0ud48_200000000000000 & x = y;
END

awk 'BEGIN {
  for (i = 0; i < 24; ++i) printf "P%d = a%d.b%d.c%d.P%d;\n", i, i, i, i, i
  printf "Few = P0"
  for (i = 1; i < 9; ++i) printf " | P%d", i
  printf ";\nAll = Few"
  for (; i < 24; ++i) printf " | P%d", i
  print ";"
}' >cycles.ccs

cat >fischer.xta <<'END'
int[0, 16] id;
process P(const int[1, 16] pid) {
  clock x;
  state idle, asking { x <= 2 }, waiting, inside;
  init idle;
  trans idle -> asking { guard id == 0; assign x = 0; }, asking -> waiting { assign x = 0, id = pid; },
    waiting -> asking { guard id == 0; assign x = 0; }, waiting -> inside { guard x > 2 && id == pid; },
    inside -> idle { assign id = 0; };
}
system P;
END

# Leaves the seconds and the peak kilobytes in the file `used`, and the report in `said`.
check() { /usr/bin/time -qf '%e %M' -o used "$quia" check "$@" >said 2>&1 || true; }

# An engine that stays small meets the time limit first, and one that gives up leaves the question to the diagrams.
row() {
  local name=$1 late=answered
  shift
  check "$@" --timeout "$seconds"
  if grep -q 'time limit' said; then late=$(awk -v limit="$seconds" '{ printf "%.2f", $1 - limit }' used); fi
  check "$@" --timeout "$((seconds + 1))" --memory "${megabytes}M"
  printf '| %s | %s | %s | %s |\n' "$name" "$late" \
    "$(awk -v limit="$megabytes" '{ printf "%.0f%%", $2 / 1024 / limit * 100 }' used)" \
    "$(grep -om1 'time limit\|memory limit' said || echo answer)"
}

echo "| engine | seconds past \`--timeout $seconds\` | peak, of \`--memory ${megabytes}M\` | ended by |"
echo '| --- | ---: | ---: | --- |'
for engine in auto bdd bmc induction ic3 explicit simulation; do
  row "\`$engine\`" products.smv -p 'G !late' --engine "$engine"
done
for engine in k-liveness explicit; do
  row "\`$engine\`, liveness" products.smv -p 'F G !late' --engine "$engine"
done
row 'graph, CTL' cycles.ccs --process All -p 'AG EF <a0>tt'
row 'graph, LTL' cycles.ccs --process Few -p "G (a0 -> $(printf 'X %.0s' {1..14})!deadlock) -> G F !deadlock"
row 'graph, mu-calculus' cycles.ccs --process Few -p "nu X. mu Y. $(printf '[-]%.0s' {1..1500})X and (<a0>tt or <->Y)"
row 'zones' fischer.xta -p 'A[] not (P(1).inside and P(2).inside)'
row 'zones, liveness' fischer.xta -p 'P(1).asking --> P(1).waiting'
row 'zones, LTL' fischer.xta -p 'G (P(1).inside -> F !P(2).inside)'
