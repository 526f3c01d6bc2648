#!/bin/bash
# A container that reports what it was given, then stays until it is killed.
# It names itself by its working folder, as tests forge CONTAINER_ID.
report=$1/$(basename "$(pwd -P)")
mkdir -p "$report"
cp container_tokens "$report/tokens"
cp "$2/crossfade.log" "$report/" 2>/dev/null
env -0 >"$report/environment"
printf '%s\n' "${@:3}" >"$report/arguments"
java -XshowSettings:properties org.apache.hadoop.util.VersionInfo >"$report/java" 2>&1
echo $$ >"$report/pid.tmp" && mv "$report/pid.tmp" "$report/pid"
exec sleep 600
