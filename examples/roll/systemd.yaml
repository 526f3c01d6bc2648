# A cluster file for hosts that run each daemon as the systemd unit hadoop@ROLE. The unit's template
# is hadoop@.service, in this directory. docs/roll.md explains each field.
conf: /etc/hadoop/conf
old-home: /opt/hadoop-2.7.3
new-home: /opt/hadoop-3.3.6

commands:
  stop: ssh -o BatchMode=yes -- "$host" sudo systemctl stop "hadoop@$role"
  # Each role has its own link, because the daemons on a host change versions at different times.
  switch: ssh -o BatchMode=yes -- "$host" sudo ln -sfn "${home@Q}" "/opt/hadoop/$role"
  start: |
    echo "ARGS=$args" | ssh -o BatchMode=yes -- "$host" sudo tee "/run/hadoop-$role.args"
    ssh -o BatchMode=yes -- "$host" sudo systemctl start "hadoop@$role"
  # Optional. With it, the roll notices at once that a daemon has died while starting.
  status: ssh -o BatchMode=yes -- "$host" sudo systemctl status -l -n 50 "hadoop@$role"
  # Optional. Without it, images are checked on this host, which needs as much memory as a NameNode.
  check-image: |
    ssh -o BatchMode=yes -- hdfs@spare.example.com crossfade check-image --conf /etc/hadoop/conf \
      --namenode "${address@Q}" --from "${from_home@Q}" --to "${home@Q}" --work-dir /data/tmp
  # Optional. It runs after each phase, in addition to the built-in check.
  check: sudo -u smoketest /usr/local/bin/hadoop-smoke-test

limits:
  batch: 20
  failures: 2
