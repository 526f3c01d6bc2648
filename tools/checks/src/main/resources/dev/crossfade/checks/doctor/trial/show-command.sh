#!/bin/bash
# Runs one of Hadoop's scripts up to the point where it would start a daemon's JVM, and prints that
# JVM's variables and arguments instead, each ended by a NUL.

cat >"$HOME/.bash-env" <<'END'
exec() {
  [[ " $* " == *" -Dproc_$CROSSFADE_DAEMON "* ]] || { builtin exec "$@"; return; }
  printf '\0crossfade-variables\0'
  /usr/bin/env -0
  printf '%s\0' crossfade-arguments "$@"
  exit
}
END

# Hadoop 3 lets this file replace its functions: no other user, no jsvc, and no pid or log file.
cat >"$HOME/.hadooprc" <<'END'
hadoop_need_reexec() { false; }
hadoop_verify_user_perm() { true; }
hadoop_detect_priv_subcmd() { false; }
hadoop_daemon_handler() { hadoop_java_exec "$2" "$3"; }
END

# The last argument names the daemon. The site's files may run other commands of Hadoop's.
CROSSFADE_DAEMON=${!#} BASH_ENV=$HOME/.bash-env exec "$@"
