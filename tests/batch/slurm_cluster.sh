# shellcheck shell=bash
# A real Slurm of one node, with all its files in one folder. Call it as root, in namespaces of its own for
# the network, the host name and processes: its daemons and jobs end with the last of those.

eventually() {
  local deadline=$((SECONDS + 180))
  until "$@"; do
    ((SECONDS < deadline)) || { echo "gave up waiting for: $*" >&2 && return 1; }
    sleep 0.1
  done
}

node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

start_slurm() {
  local home=$1
  ip link set lo up
  # Slurm looks names up with AI_ADDRCONFIG, for which 127.0.0.1 does not count as an address.
  ip address add 127.0.0.2/8 dev lo
  hostname localhost
  mkdir -p "$home"/{state,spool}
  export SLURM_CONF=$home/slurm.conf
  cat >"$SLURM_CONF" <<TEXT
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$home/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
MessageTimeout=60
MinJobAge=0
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=500
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=4000
PartitionName=main Nodes=localhost Default=YES State=UP
TEXT
  /usr/sbin/mungekey --keyfile="$home/munge.key"
  /usr/sbin/munged --foreground --key-file="$home/munge.key" --socket="$home/munge.socket" \
    --pid-file="$home/munge.pid" --seed-file="$home/munge.seed" 2>"$home/munged.log" &
  eventually test -S "$home/munge.socket"
  /usr/sbin/slurmctld -D >"$home/slurmctld.log" 2>&1 &
  /usr/sbin/slurmd -D >"$home/slurmd.log" 2>&1 &
  eventually node_is_idle
}
