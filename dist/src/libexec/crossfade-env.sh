#!/bin/bash
# Gives Hadoop's daemons Crossfade's agent, and lets Hadoop 3 use *-env.sh files that were written
# for Hadoop 2. Make this the last line of hadoop-env.sh, yarn-env.sh and mapred-env.sh:
#   . /opt/crossfade/libexec/crossfade-env.sh
# Hadoop reads those files several times, so reading this one again must change nothing.

# Puts the agent first in the variable $1, once. An option that the site gave the agent is kept.
crossfade_add_agent() {
  local options=${!1:-} agent='' word='(.*)(-javaagent:[^[:space:]]*crossfade-agent[^[:space:]]*) *(.*)'
  while [[ $options =~ $word ]]; do
    options=${BASH_REMATCH[1]}${BASH_REMATCH[3]}
    [[ $agent == *=* ]] || agent=${BASH_REMATCH[2]}
  done
  export "$1=${agent:--javaagent:$crossfade_home/lib/crossfade-agent.jar}${options:+ $options}"
}

# Hadoop 3 would take Hadoop 2's variable $1 in place of its own variable $2. This joins them.
crossfade_rename() {
  if [[ -n ${!1:-} ]]; then
    export "$2=${!1}${!2:+ ${!2}}"
    unset "$1"
  fi
}

# Hadoop 3 turns on the security log only where the variable $1 is empty.
crossfade_keep_security_log() {
  if [[ "${HADOOP_OPTS:-} ${!1:-}" != *-Dhadoop.security.logger=* ]]; then
    export "$1=-Dhadoop.security.logger=${HADOOP_SECURITY_LOGGER:-$2}${!1:+ ${!1}}"
  fi
}

# Hadoop 2's yarn-env.sh has fallbacks that its own start scripts never let apply. On Hadoop 3 they
# would hide the site files, the log files and the native libraries.
crossfade_drop_yarn_fallbacks() {
  local option options=" ${YARN_OPTS:-} "
  [[ ${YARN_CONF_DIR:-} != "${HADOOP_YARN_HOME:-}/conf" ]] || unset YARN_CONF_DIR
  [[ ${YARN_LOGFILE:-} != yarn.log ]] || unset YARN_LOGFILE
  for option in -D{hadoop,yarn}.{root.logger=INFO\,console,log.file=yarn.log} \
    "-Djava.library.path=${JAVA_LIBRARY_PATH:-}"; do
    options=${options//" $option "/ }
  done
  options=${options# }
  YARN_OPTS=${options% }
}

crossfade_set_up_hadoop2() {
  local name
  for name in HADOOP_{NAMENODE,SECONDARYNAMENODE,DATANODE,JOURNALNODE,BALANCER,MOVER}_OPTS \
    HADOOP_JOB_HISTORYSERVER_OPTS YARN_{RESOURCEMANAGER,NODEMANAGER}_OPTS; do
    crossfade_add_agent "$name"
  done
}

crossfade_set_up_hadoop3() {
  local daemon name
  for daemon in NAMENODE SECONDARYNAMENODE DATANODE JOURNALNODE BALANCER MOVER; do
    crossfade_rename "HADOOP_${daemon}_OPTS" "HDFS_${daemon}_OPTS"
  done
  crossfade_rename HADOOP_JOB_HISTORYSERVER_OPTS MAPRED_HISTORYSERVER_OPTS
  crossfade_keep_security_log HDFS_NAMENODE_OPTS INFO,RFAS
  crossfade_keep_security_log HDFS_SECONDARYNAMENODE_OPTS INFO,RFAS
  crossfade_keep_security_log HDFS_DATANODE_OPTS ERROR,RFAS

  crossfade_drop_yarn_fallbacks
  # Hadoop 3 ignores YARN_HEAPSIZE, and takes YARN_USER_CLASSPATH in place of HADOOP_CLASSPATH.
  if [[ -n ${YARN_HEAPSIZE:-} ]]; then
    : "${YARN_RESOURCEMANAGER_HEAPSIZE:=$YARN_HEAPSIZE}" "${YARN_NODEMANAGER_HEAPSIZE:=$YARN_HEAPSIZE}"
  fi
  if [[ -n ${YARN_USER_CLASSPATH:-} && $YARN_USER_CLASSPATH != *"${HADOOP_CLASSPATH:-}"* ]]; then
    YARN_USER_CLASSPATH=$HADOOP_CLASSPATH:$YARN_USER_CLASSPATH
  fi

  for name in HDFS_{NAMENODE,SECONDARYNAMENODE,DATANODE,JOURNALNODE,BALANCER,MOVER}_OPTS \
    MAPRED_HISTORYSERVER_OPTS YARN_{RESOURCEMANAGER,NODEMANAGER}_OPTS; do
    crossfade_add_agent "$name"
  done
}

crossfade_home=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
# Only Hadoop 3's scripts have a library of functions.
if declare -F hadoop_deprecate_envvar >/dev/null; then
  crossfade_set_up_hadoop3
else
  crossfade_set_up_hadoop2
fi
unset crossfade_home
unset -f crossfade_{add_agent,rename,keep_security_log,drop_yarn_fallbacks,set_up_hadoop{2,3}}
