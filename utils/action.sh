#!/usr/bin/env bash
# The steps of action.yml. Inputs arrive in variables, so the shell never evaluates them.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=utils/setup.sh
source "$root/utils/setup.sh"

# The wheel holds no Python, so it is only unpacked.
unpack() {
  local prefix=$RUNNER_TEMP/libtorch-tidy-wheel
  python3 -m zipfile -e "$1" "$prefix.unpacked"
  rm -rf "$prefix"
  mv "$prefix.unpacked"/*.data/data "$prefix"
  rm -r "$prefix.unpacked"
  chmod +x "$prefix"/bin/*
  echo "$prefix/bin" >>"$GITHUB_PATH"
}

# Names the cache entry of a build, unless libtorch-tidy is already installed or there is a wheel.
locate() {
  [[ -n ${LIBTORCH_TIDY_WHEEL:-} ]] || ! have libtorch-tidy || return 0
  local wheel
  wheel=$(python3 "$root/utils/prebuilt.py" "$RUNNER_TEMP/libtorch-tidy-download")
  if [[ -n $wheel ]]; then
    unpack "$wheel"
    return
  fi
  setup_build_tools
  local hash
  hash=$(cd "$root" && {
    find CMakeLists.txt cmake docs include lib tools -type f -print0 | sort -z | xargs -0 sha256sum
    "$llvm/bin/llvm-config" --version
    cat /etc/os-release
  } | sha256sum)
  echo "key=libtorch-tidy-$(uname -m)-${hash%% *}" >>"$GITHUB_OUTPUT"
}

install() {
  local prefix=$RUNNER_TEMP/libtorch-tidy
  if [[ ! -x $prefix/bin/libtorch-tidy ]]; then
    BUILD_DIR=$prefix-build "$root/dev" build
    cmake --install "$prefix-build" --prefix "$prefix" --strip >/dev/null
  fi
  echo "$prefix/bin" >>"$GITHUB_PATH"
}

check() {
  local line args=() status=0 second=0
  [[ ${INPUT_FAIL_ON_FINDINGS:=true} =~ ^(true|false)$ ]] ||
    die "fail-on-findings is true or false, not '$INPUT_FAIL_ON_FINDINGS'"
  [[ -z ${PARSE_CACHE:-} ]] || args+=(--cache-dir="$PARSE_CACHE")
  [[ -z ${INPUT_TORCH:-} ]] || args+=(--torch="$INPUT_TORCH")
  [[ -z ${INPUT_BUILD_DIR:-} ]] || args+=(-p "$INPUT_BUILD_DIR")
  [[ -z ${INPUT_BASELINE:-} ]] || args+=(--baseline="$INPUT_BASELINE")
  [[ -z ${INPUT_DIFF:-} ]] || args+=(--diff="$INPUT_DIFF")
  while IFS= read -r line; do
    [[ -z $line ]] || args+=("$line")
  done <<<"${INPUT_PATHS:-.}"$'\n'"${INPUT_ARGS:-}"

  libtorch-tidy --format=github "${args[@]}" || status=$?
  if [[ -n ${INPUT_SARIF_FILE:-} ]]; then
    # The cache makes the second pass cheap.
    mkdir -p "$(dirname "$INPUT_SARIF_FILE")"
    rm -f "$INPUT_SARIF_FILE"
    libtorch-tidy --format=sarif "${args[@]}" >"$INPUT_SARIF_FILE.new" 2>/dev/null || second=$?
    if [[ -s $INPUT_SARIF_FILE.new ]]; then
      mv "$INPUT_SARIF_FILE.new" "$INPUT_SARIF_FILE"
    else
      rm -f "$INPUT_SARIF_FILE.new"
      second=2
    fi
    ((second <= status)) || status=$second
  fi
  echo "status=$status" >>"$GITHUB_OUTPUT"
  [[ $status == 1 && $INPUT_FAIL_ON_FINDINGS == false ]] || exit "$status"
}

case ${1:-} in
locate) locate ;;
install) install ;;
check) check ;;
*) die "usage: action.sh locate|install|check" ;;
esac
