limits:
  batch: 2
  free-percent: 0
  # The rehearsal judges its jobs itself, and goes on to show all that fail.
  failed-applications: 1000
  start: 1m
  health: 3m
  drain: 3m
  restart: 10s
# The sandbox has no start scripts, and some settings that no real cluster should have.
ignore: [nm-port, daemon-start, agent-option, plugin-jar, disk-headroom]
commands:
  stop: bash sandboxctl stop
  switch: bash sandboxctl switch
  start: bash sandboxctl start $args
