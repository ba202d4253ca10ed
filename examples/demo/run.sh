#!/usr/bin/env bash
# Finds, confirms and fixes the faults in a copy of train.cpp.
# Usage: run.sh TOOL TORCH_PREFIX WORK_DIR CLANGXX
set -euo pipefail

tool=$1 torch=$2 work=$3 compiler=$4
mkdir -p "$work"
cp "$(dirname "$0")/train.cpp" "$work/train.cpp"
cd "$work"

heading() { printf '\n== %s\n\n' "$1"; }

# expect STATUS COMMAND...
expect() {
  local wanted=$1 status=0
  shift
  "$@" || status=$?
  [[ $status == "$wanted" ]] && return
  echo "demo: '$*' exited with status $status, not $wanted" >&2
  exit 1
}

version=$(cat "$torch"/include/torch/{headeronly,csrc/api/include/torch}/version.h 2>/dev/null |
  awk '/define TORCH_VERSION_MAJOR/ { v += 100 * $3 } /define TORCH_VERSION_MINOR/ { v += $3 } END { print v }' || true)
flags=(-std=c++"$((version >= 210 ? 20 : 17))" -g -w -isystem "$torch/include/torch/csrc/api/include")
[[ $torch == /usr ]] || flags+=(-isystem "$torch/include")
# Older official builds use libstdc++'s old ABI.
abi=$(grep -ohs '\-D_GLIBCXX_USE_CXX11_ABI=[01]' "$torch/share/cmake/Torch/TorchConfig.cmake" | head -n 1 || true)
[[ -z $abi ]] || flags+=("$abi")

compile() {
  echo "compiling train.cpp with $compiler"
  "$compiler" "${flags[@]}" -include-pch torch.pch train.cpp -o train \
    -L"$torch/lib" -Wl,-rpath,"$torch/lib" -ltorch -ltorch_cpu -lc10
}

# Confirms the findings in the running program, where LibTorch is new enough.
confirm() {
  if ((version >= 201)); then
    expect "$1" "$tool" run "${@:2}" -- ./train
  else
    echo "Confirming needs LibTorch 2.1 or newer, so the program just runs."
    ./train
  fi
}

echo "precompiling LibTorch's headers"
echo '#include <torch/torch.h>' >torch.h
"$compiler" "${flags[@]}" -fpch-instantiate-templates -xc++-header torch.h -o torch.pch
trap 'rm -f torch.pch' EXIT
compile

heading "Find: libtorch-tidy train.cpp"
expect 1 "$tool" --torch="$torch" train.cpp --
expect 1 "$tool" --torch="$torch" --format=json --quiet train.cpp -- >findings.json

heading "Explain: libtorch-tidy explain torch-retained-graph"
"$tool" explain torch-retained-graph | sed '/^## Example/,$d'

heading "Confirm: libtorch-tidy run --findings=findings.json -- ./train"
confirm 1 --findings=findings.json

heading "Fix: libtorch-tidy --fix-notes train.cpp"
cp train.cpp before.cpp
expect 1 "$tool" --torch="$torch" --fix-notes --quiet train.cpp -- >/dev/null
expect 1 diff -U0 --label before --label after before.cpp train.cpp
expect 0 "$tool" --torch="$torch" train.cpp --

heading "Run again: libtorch-tidy run --findings=findings.json -- ./train"
compile
# The fixes moved no lines, so the same findings can be judged again.
touch findings.json
confirm 0 --findings=findings.json
