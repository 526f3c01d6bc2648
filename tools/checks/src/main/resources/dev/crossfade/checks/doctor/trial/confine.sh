#!/bin/bash
# The first process of new mount, network, IPC and process namespaces. It closes every way out of
# them, and then runs a command. When it ends, Linux ends the rest and frees the scratch space.
# Arguments: lines for /etc/hosts, the number of sockets, their paths, and the command.
set -eu
[ $$ = 1 ]
hosts=$1 sockets=("${@:3:$2}")
shift $((2 + $2))
own_path=$PATH
PATH=/usr/sbin:/usr/bin:/sbin:/bin:$PATH

# If the host runs out of memory, Linux ends these processes before any other.
echo 1000 >/proc/self/oom_score_adj

# Every address is this network's own loopback, so a daemon can bind the one that the site gives it.
ip link set lo up
ip route add local 0.0.0.0/0 dev lo

mapfile -t mounts </proc/self/mountinfo
for mount in "${mounts[@]}"; do
  [[ $mount =~ ^([^ ]+ ){4}([^ ]+)\ rw([^ ]*) ]] || continue
  printf -v point %b "${BASH_REMATCH[2]//\\/\\0}"
  # What this user cannot reach, the command cannot reach either.
  mount -nc -o "remount,bind,ro${BASH_REMATCH[3]}" "$point" 2>/dev/null || [ ! -e "$point" ] || {
    echo "cannot make $point read-only"
    exit 1
  }
done
mount -n -t proc -o ro,nosuid,nodev,noexec proc /proc

# A read-only mount still lets a process use its sockets and devices.
for socket in ${sockets[@]+"${sockets[@]}"}; do
  [ ! -S "$socket" ] || mount -n --bind /dev/null "$socket"
done
mount -n -t tmpfs -o size=512m,mode=755 scratch /tmp
for device in null zero random urandom; do
  : >"/tmp/$device"
  mount -n --bind "/dev/$device" "/tmp/$device"
done
mount -n --move /tmp /dev
mkdir /dev/shm /dev/scratch
ln -s /proc/self/fd /dev/fd
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr

printf '%s\n' "$(</etc/hosts)" "127.0.0.1 $HOSTNAME" "$hosts" >/dev/hosts
mount -n --bind /dev/hosts /etc/hosts
cd /dev/scratch
echo crossfade-confined

# A signal to the command's process group stays inside, and it cannot undo the mounts.
dropped=-sys_admin,-sys_module,-sys_rawio,-sys_boot,-sys_time,-sys_ptrace,-mknod
setsid setpriv --no-new-privs --bounding-set "$dropped" --inh-caps "$dropped" \
  nice -n 10 env "PATH=$own_path" "$@" </dev/null &
command=$!
# The input ends when doctor closes it, or is killed.
{
  read -r || kill -KILL "$command"
} <&0 &
wait "$command"
