# shellcheck shell=bash disable=SC2154

# usage: fuzz [SECONDS [EXTENSION...]]
# Runs libFuzzer on each reader, under the sanitizers. What it learns, and any input that fails, stay in build/fuzz.
fuzz() {
  local seconds=${1:-600} formats=("${@:2}") folder=$root/build/fuzz format failed=()
  ((${#formats[@]})) || formats=(smv rr mrr bnet xml xta tck aut dot ccs caal txt csv mcf q)
  install "${build_packages[@]}" "${test_packages[@]}" "${clang_packages[@]}"
  [[ -f $folder/build.ninja ]] || cmake -S "$root" -B "$folder" -G Ninja -DCMAKE_CXX_COMPILER=clang++-22 -DQUIA_WORKBENCH=OFF \
    -DCMAKE_CXX_FLAGS='-O1 -g1 -w -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' \
    >&2 || name_packages
  build fuzz quia_fuzzer
  # The readers count on a deep stack. Mapping one for each input, as the library does, would take most of the time.
  ulimit -S -s 1000000
  for format in "${formats[@]}"; do
    mkdir -p "$folder/corpus/$format"
    find "$root/examples" "$root/fuzz/seeds" -name "*.$format" -exec cp {} "$folder/corpus/$format" \;
    QUIA_FUZZ_FORMAT=$format "$folder/fuzz/quia_fuzzer" \
      -max_total_time="$seconds" -timeout=30 -rss_limit_mb=6000 -max_len=4096 -artifact_prefix="$folder/$format-" \
      "$folder/corpus/$format" >"$folder/$format.log" 2>&1 || failed+=("$format")
    echo "$format: $(tail -n 1 "$folder/$format.log")"
  done
  ((${#failed[@]} == 0)) || { echo "Faults in ${failed[*]}: see their logs in $folder" >&2 && return 1; }
}
