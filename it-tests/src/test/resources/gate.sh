#!/bin/sh
# A task's filter, which copies its input. While the file "closed" lies beside it, only the first
# task on each node may pass, so each node has finished output and a running task.
gate=$(dirname "$0")
if [ -e "$gate/closed" ] && ! mkdir "$gate/passed-$NM_PORT" 2>/dev/null; then
  touch "$gate/waiting-$NM_PORT"
  while [ -e "$gate/closed" ]; do sleep 0.2; done
fi
exec cat
