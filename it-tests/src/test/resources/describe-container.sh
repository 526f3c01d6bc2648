#!/bin/bash
# A container that reports how it was started, and then runs its other arguments.
report=$1/$CONTAINER_ID
shift
mkdir -p "$report"
env -0 >"$report/environment"
read -r _ _ _ _ _ group session _ <"/proc/$$/stat"
{
  echo "umask $(umask)"
  ulimit -a
  grep -E '^Sig(Blk|Ign)' /proc/self/status
  echo "niceness $(nice)"
  echo "leads its group: $((group == $$)), and its session: $((session == $$))"
  echo "JVM_PID is its own: $((JVM_PID == $$))"
  echo "PWD is its own: $([ "$PWD" -ef . ] && [ "${PWD##*/}" = "$CONTAINER_ID" ] && echo yes)"
  stat -c '%n %F %a' . tmp container_tokens
  find . -type l | sort | while read -r link; do stat -L -c 'link %n %F %a' "$link"; done
  find -L . -name '*.txt' -o -name '*.MF' 2>/dev/null | sort
} >"$report/process"
trap 'touch "$report/terminated"; exit 7' TERM
echo $$ >"$report/pid"
eval "$*"
