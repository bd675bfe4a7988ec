#!/usr/bin/env bash
# usage: lint.sh [--fix-format] [FILE...]
# Runs every linter, even after one has failed. With --fix-format, only rewrites the files' layout.
source "$(dirname "$0")/checkout.sh"

fix_format=false
if [[ ${1:-} == --fix-format ]]; then
    fix_format=true
    shift
fi
for file in "$@"; do
    [[ -f $file ]] || fail "$file is not a file" "name source files, or none to take them all"
done
mapfile -t cpp < <("$root/scripts/sources.sh" cpp "$@")
mapfile -t web < <("$root/scripts/sources.sh" web "$@")
mapfile -t shell < <("$root/scripts/sources.sh" shell "$@")
cd "$root"
export PATH=$env/bin:$root/node_modules/.bin:$PATH

if $fix_format; then
    if ((${#cpp[@]})); then clang-format -i "${cpp[@]}"; fi
    if ((${#web[@]})); then prettier --log-level warn --write "${web[@]}"; fi
    exit
fi

failed=()
check() {
    say "$1"
    "${@:2}" || failed+=("$1")
}

tidy() { cmake --preset lint --log-level=NOTICE >/dev/null && node scripts/tidy/run.ts "$@"; }

if ((${#shell[@]})); then
    check shellcheck shellcheck --external-sources --source-path=SCRIPTDIR --source-path=SCRIPTDIR/.. "${shell[@]}"
fi
if ((${#web[@]})); then
    check prettier prettier --log-level warn --check "${web[@]}"
    check tsc tsc
    check import-cycles node scripts/import-cycles.ts "${web[@]}"
    check eslint eslint --max-warnings 0 "${web[@]}"
fi
if ((${#cpp[@]})); then
    check clang-format clang-format --dry-run --Werror "${cpp[@]}"
    check clang-tidy tidy "${cpp[@]}"
fi
if ((${#failed[@]})); then
    echo "dev: lint failed: ${failed[*]} (./dev format fixes clang-format and prettier)" >&2
    exit 1
fi
