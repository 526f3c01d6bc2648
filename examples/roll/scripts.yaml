# A cluster file for hosts that use Hadoop's own scripts. Keep daemon.sh in the same directory.
# docs/roll.md explains each field.
conf: /etc/hadoop/conf
old-home: /opt/hadoop-2.7.3
new-home: /opt/hadoop-3.3.6

commands:
  stop: ssh -o BatchMode=yes -- "hdfs@$host" bash -s stop "$role" < daemon.sh
  switch: ssh -o BatchMode=yes -- "hdfs@$host" bash -s switch "$role" "${home@Q}" < daemon.sh
  start: ssh -o BatchMode=yes -- "hdfs@$host" bash -s start "$role" $args < daemon.sh
  # Optional. With it, the roll notices at once that a daemon has died while starting.
  status: ssh -o BatchMode=yes -- "hdfs@$host" bash -s status "$role" < daemon.sh

roles:
  resourcemanager: &yarn
    stop: ssh -o BatchMode=yes -- "yarn@$host" bash -s stop "$role" < daemon.sh
    switch: ssh -o BatchMode=yes -- "yarn@$host" bash -s switch "$role" "${home@Q}" < daemon.sh
    start: ssh -o BatchMode=yes -- "yarn@$host" bash -s start "$role" < daemon.sh
    status: ssh -o BatchMode=yes -- "yarn@$host" bash -s status "$role" < daemon.sh
  nodemanager: *yarn
  historyserver: *yarn
  # With this role, the roll also finds and restarts HDFS Routers.
  # dfsrouter: {}
  # Only root can stop and start DataNodes that have privileged ports. Their link is then
  # /root/hadoop-datanode, and hadoop-env.sh must set JSVC_HOME and HADOOP_SECURE_DN_USER.
  # datanode:
  #   stop: ssh -o BatchMode=yes -- "$host" sudo -H bash -s stop "$role" < daemon.sh
  #   switch: ssh -o BatchMode=yes -- "$host" sudo -H bash -s switch "$role" "${home@Q}" < daemon.sh
  #   start: ssh -o BatchMode=yes -- "$host" sudo -H bash -s start "$role" $args < daemon.sh

# An upgrade restarts these services after Hadoop's daemons, and a downgrade before them.
# For the KMS, HttpFS, the timeline server or Oozie, copy the entry for HiveServer2.
services:
  - name: hiveserver2
    hosts: [hive1.example.com, hive2.example.com]
    # It restarts on the same host and port, so that no client needs a new address.
    restart: ssh -o BatchMode=yes -- "$host" sudo systemctl restart hiveserver2
    probe: beeline -u "jdbc:hive2://$host:10000" -e 'show databases'

  - name: regionserver
    hosts: [hbase1.example.com, hbase2.example.com, hbase3.example.com]
    drain: hbase org.jruby.Main /opt/hbase/bin/region_mover.rb -f "regions-$host" unload "$host"
    restart: ssh -o BatchMode=yes -- "hbase@$host" /opt/hbase/bin/hbase-daemon.sh restart regionserver
    # This fails until the server is up again, and then moves its regions back to it.
    probe: hbase org.jruby.Main /opt/hbase/bin/region_mover.rb -f "regions-$host" load "$host"

  - name: storm
    hosts: [nimbus.example.com]
    # Saves the list of topologies, so that you can submit them again, and then kills each one.
    drain: |
      api="http://$host:8080/api/v1/topology"
      curl -fsS "$api/summary" | tee -a storm-topologies.json | jq -r '.topologies[].id | @uri' |
        while read -r id; do curl -fsS -X POST "$api/$id/kill/30"; done
      until [ "$(curl -fsS "$api/summary" | jq '.topologies | length')" = 0 ]; do sleep 5; done
    restart: ssh -o BatchMode=yes -- "$host" sudo systemctl restart storm-nimbus storm-ui
    probe: curl -fsS "http://$host:8080/api/v1/cluster/summary"

# `crossfade roll clients` moves these hosts to the new Hadoop, and a downgrade takes them back.
clients:
  hosts: [edge1.example.com, edge2.example.com]
  refresh: ssh -o BatchMode=yes -- "$host" sudo ln -sfn "${home@Q}" /opt/hadoop/client
  probe: ssh -o BatchMode=yes -- "$host" /opt/hadoop/client/bin/hadoop fs -ls /
