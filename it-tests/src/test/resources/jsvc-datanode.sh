#!/usr/bin/env bash
# Starts a DataNode through jsvc, in the foreground. Its first argument is the option for the agent.
set -euo pipefail

agent=$1
shift
class_path=$HADOOP_CONF_DIR
for jar in "$HADOOP_COMMON_HOME"/share/hadoop/{common,hdfs}/{,lib/}*.jar; do
  class_path+=:$jar
done
# Only the java command reads the second variable.
JAVA_TOOL_OPTIONS+=" $JDK_JAVA_OPTIONS"
exec /usr/bin/jsvc -nodetach -home "$JAVA_HOME" -cwd "$PWD" -pidfile "$PWD/jsvc.pid" -outfile '&1' -errfile '&2' \
  -cp "$class_path" -Xmx512m "$agent" \
  org.apache.hadoop.hdfs.server.datanode.SecureDataNodeStarter "$@"
