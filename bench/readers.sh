#!/usr/bin/env bash
# usage: bench/readers.sh [QUIA]
# Times each reader on a generated file of two sizes, and prints a Markdown table. A second one tells how well each keeps
# to limits that it meets in a far larger file. It needs GNU time, and an idle machine.
set -euo pipefail
quia=$(realpath "${1:-$(dirname "$0")/../build/release/quia}")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# Prints the pattern for each number below the count: @ is that number, and ~ the next in a ring.
each() {
  awk -v count="$1" -v pattern="$2" 'BEGIN {
    pieces = split(pattern, parts, /[@~]/)
    for (i = 0; i < count; ++i) {
      at = 0
      for (k = 1; k <= pieces; ++k) {
        at += length(parts[k]) + 1
        printf "%s%s", parts[k], k == pieces ? "\n" : substr(pattern, at, 1) == "@" ? i : (i + 1) % count
      }
    }
  }'
}

write() {
  local count=$2
  case $1 in
    smv)
      echo 'MODULE main'
      each "$count" 'VAR v@ : 0..3; ASSIGN next(v@) := case v~ = 3 : 0; v@ < v~ : v@ + 1; TRUE : v@; esac;'
      ;;
    rr)
      echo 'variables:' && each "$count" '    v@+: a patch'
      echo 'rules:' && each "$count" '    [spread] v@+, v~- >> v~+'
      ;;
    mrr) each "$count" 'location p@[2]:\n  variables:\n    {0..3} n = 0: a herd\n  rules:\n    n < 3 >> n++' ;;
    bnet) each "$count" 'v@, (v~ & !v@) | v0' ;;
    xta)
      echo 'clock x; int n; process P() { state' && each "$count" 'l@ { x <= 5 },'
      echo 'last; init l0; trans' && each "$count" 'l@ -> l~ { guard x > 1 && n < @; assign x = 0, n++; },'
      echo 'last -> last {}; } system P;'
      ;;
    xml)
      echo '<nta><declaration>clock x;</declaration><template><name>P</name>'
      each "$count" '<location id="i@" x="@" y="0"><name>l@</name></location>'
      echo '<init ref="i0"/>'
      each "$count" '<transition><source ref="i@"/><target ref="i~"/><label kind="guard">x &gt; @</label></transition>'
      echo '</template><system>system P;</system></nta>'
      ;;
    tck)
      printf 'system:s\nevent:e\nclock:1:x\nprocess:P\nlocation:P:first{initial:}\n'
      each "$count" 'location:P:l@{invariant: x <= 5}'
      each "$count" 'edge:P:l@:l~:e{provided: x > 1 : do: x = 0}'
      ;;
    aut) echo "des (0, $count, $count)" && each "$count" '(@, "send(1)", ~)' ;;
    dot) echo 'digraph { __start0 -> s0;' && each "$count" 's@ -> s~ [label="in/out"];' && echo '}' ;;
    ccs) each "$count" 'P@ = a@.P~ + tau.(P@ | b.0);' ;;
    caal) printf '{"ccs": "%s"}' "$(write ccs "$count" | tr '\n' ' ')" ;;
  esac
}

# A study times its checks. This one asks for a property that is not there, so it ends once the model is read.
measure() {
  for _ in 1 2 3 4 5; do
    "$quia" batch "m.$1" -n none --redo --json || true
  done | jq -rs --argjson bytes "$(wc -c <"m.$1")" '[.[].checks[0]] | min_by(.seconds) |
    if .reason | startswith("no stored property") | not then error(.reason) else
      "\($bytes / 1e5 | round / 10) | \(.seconds * 1000 | round) | \(.peak_bytes / 1048576 | round)" end'
}

# What a check uses, in a format of GNU time, if a limit ends it.
used() {
  /usr/bin/time -qf "$2" -o used "$quia" check "m.$1" -n none "${@:3}" >said 2>&1 || true
  grep -q 'limit of' said && cat used
}

sizes=(smv:4200 rr:4000 mrr:2500 bnet:6000 xta:2500 xml:2000 tck:2500 aut:130000 dot:20000 ccs:5000 caal:5000)
echo '| format | MB | ms | peak MB | MB | ms | peak MB |'
echo '| --- | ---: | ---: | ---: | ---: | ---: | ---: |'
for row in "${sizes[@]}"; do
  printf '| %s' "\`.${row%:*}\`"
  for count in "${row#*:}" "${row#*:}0"; do
    write "${row%:*}" "$count" >"m.${row%:*}"
    printf ' | %s' "$(measure "${row%:*}")"
  done
  echo ' |'
done

echo
echo "| format | MB | most seconds past \`--timeout\` | highest peak, of \`--memory\` |"
echo '| --- | ---: | ---: | ---: |'
for row in "${sizes[@]}"; do
  format=${row%:*}
  write "$format" "${row#*:}00" >"m.$format"
  late=$(for seconds in 0.3 0.7 1.5 3; do echo "$seconds $(used "$format" %e --timeout "$seconds")"; done |
    awk 'NF == 2 && $2 - $1 > most { most = $2 - $1 } END { printf "%.2f", most }')
  peak=$(for megabytes in {40..200..20}; do echo "$megabytes $(used "$format" %M --memory "${megabytes}M")"; done |
    awk '$2 / $1 > most { most = $2 / $1 } END { printf "%.0f%%", most / 10.24 }')
  echo "| \`.$format\` | $(($(wc -c <"m.$format") / 1000000)) | $late | $peak |"
  rm "m.$format"
done
