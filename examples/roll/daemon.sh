#!/bin/bash
# Stops, switches or starts one daemon on this host, with the scripts of the Hadoop that it runs,
# or tells its status.
# ~/hadoop-ROLE is a symbolic link to that Hadoop. Before the first roll, create it for each role:
#   ln -s /opt/hadoop-2.7.3 ~/hadoop-datanode
set -eu
verb=$1 role=$2
shift 2
link=$HOME/hadoop-$role

if [ "$verb" = switch ]; then
  exec ln -sfn "$1" "$link"
fi
case $role in
  resourcemanager | nodemanager) tool=yarn script=yarn-daemon.sh ;;
  historyserver) tool=mapred script=mr-jobhistory-daemon.sh ;;
  *) tool=hdfs script=hadoop-daemon.sh ;;
esac
export HADOOP_CONF_DIR=${HADOOP_CONF_DIR:-/etc/hadoop/conf}
if [ "$verb" = status ]; then
  # Hadoop 2 has no status command, but both versions mark a daemon's JVM.
  pgrep -f -- "-Dproc_$role |/bin/$tool .* $role( |$)" >/dev/null && exit
  set +eu
  # shellcheck disable=SC1090
  for name in hadoop "$tool"; do . "$HADOOP_CONF_DIR/$name-env.sh"; done &>/dev/null </dev/null
  newest=
  for log in {"$link/logs","$HADOOP_LOG_DIR","$YARN_LOG_DIR","$HADOOP_MAPRED_LOG_DIR"}/*-"$role"-*.{log,out}; do
    [ "$log" -nt "$newest" ] && newest=$log
  done
  [ -z "$newest" ] || tail -v -n 50 "$newest"
  exit 3
fi
if [ -e "$link/libexec/hadoop-functions.sh" ]; then
  if [ "$tool" = yarn ]; then
    # Hadoop 2's yarn-env.sh expects these from yarn-daemon.sh. Without them, it would take the site
    # files and the log file away from Hadoop 3.
    export YARN_CONF_DIR=${YARN_CONF_DIR:-$HADOOP_CONF_DIR} YARN_ROOT_LOGGER=${YARN_ROOT_LOGGER:-INFO,RFA}
    export YARN_LOGFILE=yarn-${USER:-$(id -un)}-$role-$HOSTNAME.log
  fi
  exec "$link/bin/$tool" --daemon "$verb" "$role" "$@" </dev/null
fi
exec "$link/sbin/$script" "$verb" "$role" "$@" </dev/null
