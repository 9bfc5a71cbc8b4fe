#!/usr/bin/env bash
# Writes the licences of everything that is linked into poolcheck for GOOS and GOARCH to the file $1.
set -euo pipefail
shopt -s nullglob nocaseglob

notice() {
  local title=$1 folder=$2
  local files=("$folder"/{LICEN[CS]E,COPYING,NOTICE,PATENTS}*)
  if ((${#files[@]} == 0)); then
    echo "no licence found for $title" >&2
    return 1
  fi
  printf '\n======== %s ========\n\n' "$title"
  cat "${files[@]}"
}

{
  echo "poolcheck includes the software below, unchanged. \"go mod download MODULE@VERSION\" fetches the source of each module."
  notice "The Go standard library" "$(go env GOROOT)"
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/poolcheck | sort -u |
    while read -r module folder; do notice "$module" "$folder"; done
} >"$1"
