# For hosts that run each role as the unit hadoop@ROLE of hadoop@.service, beside this file.
conf: /etc/hadoop/conf
old-home: /opt/hadoop-2.7.3
new-home: /opt/hadoop-3.3.6

commands:
  stop: ssh -o BatchMode=yes -- "$host" sudo systemctl stop "hadoop@$role"
  # A link for each role, as the roles of a host do not all move at once.
  switch: ssh -o BatchMode=yes -- "$host" sudo ln -sfn "${home@Q}" "/opt/hadoop/$role"
  start: |
    echo "ARGS=$args" | ssh -o BatchMode=yes -- "$host" sudo tee "/run/hadoop-$role.args"
    ssh -o BatchMode=yes -- "$host" sudo systemctl start "hadoop@$role"
  # Optional. Without it, a NameNode's image is checked on this host, which needs that much memory.
  check-image: |
    ssh -o BatchMode=yes -- hdfs@spare.example.com crossfade check-image --conf /etc/hadoop/conf \
      --namenode "${address@Q}" --from "${from_home@Q}" --to "${home@Q}" --work-dir /data/tmp
  # After each phase, beside the built-in check.
  check: sudo -u smoketest /usr/local/bin/hadoop-smoke-test

limits:
  batch: 20
  failures: 2
