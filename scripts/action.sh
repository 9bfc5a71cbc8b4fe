#!/usr/bin/env bash
# The steps of action.yml. Inputs arrive only in INPUT_* variables, so none can become script text.
set -euo pipefail

bin=$RUNNER_TEMP/poolcheck-bin

# plan names the cache entry after the sources, since a branch or a tag can move.
plan() {
  cd "$GITHUB_ACTION_PATH"
  local sources
  sources=$(find go.mod go.sum cmd internal parsers rules -type f -print0 | LC_ALL=C sort -z | xargs -0 cat | git hash-object --stdin)
  {
    echo "key=poolcheck-$RUNNER_OS-$RUNNER_ARCH-$sources"
    echo "bin=$bin"
    echo "go=$(command -v go || true)"
  } >>"$GITHUB_OUTPUT"
}

build() {
  cd "$GITHUB_ACTION_PATH"
  GOTOOLCHAIN=auto GOWORK=off GOOS='' GOARCH='' CGO_ENABLED=0 go build -trimpath -buildvcs=false -o "$bin/" ./cmd/poolcheck
}

# revision prints the revision to compare with, and fetches it where the checkout is too shallow.
revision() {
  local since=$INPUT_SINCE folder=$INPUT_PATH
  [[ -d $folder ]] || folder=$(dirname -- "$folder")
  # The merge commit of a pull request stands on the base branch's tip, which may be newer than the event's base.
  if [[ $since == "${PULL_REQUEST_BASE:-}" && ${GITHUB_REF:-} == refs/pull/*/merge && $(git -C "$folder" rev-parse HEAD) == "${GITHUB_SHA:-}" ]]; then
    since=$(git -C "$folder" cat-file commit HEAD | sed -n '2s/^parent //p')
  fi
  if [[ $since =~ ^[0-9a-f]{40,64}$ ]] && ! git -C "$folder" cat-file -e "$since^{commit}" 2>/dev/null; then
    local fetch=(fetch --quiet --no-tags)
    [[ $(git -C "$folder" rev-parse --is-shallow-repository) == false ]] || fetch+=(--depth=1)
    git -C "$folder" "${fetch[@]}" origin "$since" >&2 || true # poolcheck then says what is missing
  fi
  echo "$since"
}

check() {
  local scratch status=0
  scratch=$(mktemp -d "$RUNNER_TEMP/poolcheck.XXXXXX")
  local flags=(--format=text --format=github "--format=markdown=$scratch/summary.md" "--format=json=$scratch/report.json" "--fail-on=$INPUT_FAIL_ON")
  [[ -z $INPUT_ENV ]] || flags+=("--env=$INPUT_ENV")
  [[ -z $INPUT_SINCE ]] || flags+=("--since=$(revision)")
  [[ -z $INPUT_BASELINE ]] || flags+=("--baseline=$INPUT_BASELINE")
  [[ -z $INPUT_SARIF_FILE ]] || flags+=("--format=sarif=$INPUT_SARIF_FILE")

  "$bin/poolcheck" check "${flags[@]}" -- "$INPUT_PATH" || status=$?
  if ((status > 1)); then
    echo "::error title=poolcheck::poolcheck could not check the repository; the step's log says why"
    return "$status"
  fi
  cat "$scratch/summary.md" >>"$GITHUB_STEP_SUMMARY"
  sed -nE 's/^    "(errors|warnings|notes|unchecked)": ([0-9]+),?$/\1=\2/p' "$scratch/report.json" >>"$GITHUB_OUTPUT"
  return "$status"
}

case ${1:-} in
  plan | build | check) "$1" ;;
  *) echo "usage: action.sh plan|build|check" >&2 && exit 2 ;;
esac
