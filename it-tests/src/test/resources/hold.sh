#!/bin/bash
# Stands before chmod and nice on a NodeManager's PATH. The first call that matches the pattern in a
# file NAME.wanted renames that to NAME.held, and waits until the test deletes it.
name=${0##*/}
program=$(command -pv "$name")
shopt -s nullglob
for wanted in "${0%/*}"/../holds/*.wanted; do
  hold=${wanted%.wanted}
  # shellcheck disable=SC2053 # It is a pattern.
  if { [[ "$name $*" == $(<"$wanted") ]] && mv "$wanted" "$hold.held"; } 2>/dev/null; then
    # With no output to read, the NodeManager's thread waits where a stop can interrupt it.
    [[ $name == chmod ]] && exec >&- 2>&-
    while [[ -e $hold.held ]]; do sleep 0.1; done
    "$program" "$@"
    touch "$hold.done"
    exit
  fi
done
exec "$program" "$@"
