# What must hold however a survey is scheduled, and the clusters to try it on.
# shellcheck shell=bash

export SKINLAB_LOCK=$PWD/lock KILL_ONCE=$PWD/kill-once

# Three groups: of a generator, of a rig folder, and of that rig tiled.
select_three_groups() {
    skinlab generate tube:vertices=64 -o "my rig" >/dev/null
    cp "$BUILD_DIR/tests/harness/survey/saboteur.so" .
    selection=(--dataset tube:vertices=100 --dataset "my rig" --dataset "tile:my rig,vertices=200"
        --plugin ./saboteur.so --kernel "padded,auto,saboteur" --repetitions 2 --min-time 0.0001)
}

# cases FILE...: every case, measured or declined, and every dataset's hash.
cases() {
    jq -r '(.benchmarks + .skipped)[].name' "$@" | sort
    jq -r '.context.skinlab.datasets[] | .name + " " + .hash' "$@" | sort -u
}

# kill_and_resume FLAG...
kill_and_resume() {
    local status=0
    select_three_groups
    skinlab run "${selection[@]}" -o direct.json
    touch "$KILL_ONCE"
    skinlab survey run survey "$@" "${selection[@]}" >printed || status=$?
    cat printed
    [ $status = 1 ]
    grep '2 of 3 shards done' printed
    grep '^Shard' "$(sed -n 's/.*was killed; see //p' printed)"
    jq -e .context.skinlab.partial survey/results/*.json

    # From here on the survey needs nothing outside its folder.
    rm -r "my rig" saboteur.so
    sha256sum survey/shards/*/*.json >first-shards
    skinlab survey run survey
    sha256sum -c first-shards
    diff <(cases direct.json) <(cases survey/results/*.json)
    jq -se 'all(.context.skinlab.partial == false)' survey/results/*.json
}

# eventually COMMAND...
eventually() {
    for _ in {1..300}; do
        "$@" && return
        sleep 0.1
    done
    return 1
}

# The rest runs in namespaces of its own: see `isolated` in clusters.bats.

start_slurm() {
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo
    mount -t tmpfs none /run
    mkdir -p /run/slurm/{state,n1,n2,n3}
    export SLURM_CONF=/run/slurm/slurm.conf
    cat >$SLURM_CONF <<'CONF'
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=/run/slurm/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
SchedulerParameters=batch_sched_delay=0,sched_interval=1
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/%n
SlurmctldPidFile=/run/slurm/controller.pid
SlurmdPidFile=/run/slurm/%n.pid
NodeName=n[1-3] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[17001-17003] CPUs=1
PartitionName=usual Nodes=n[1-2] Default=YES
PartitionName=special Nodes=n[2-3]
CONF
    mungekey -c -k /run/slurm/munge.key
    munged -F --{key-file=/run/slurm/munge.key,socket=/run/slurm/munge.socket} \
        --{pid-file=/run/slurm/munge.pid,seed-file=/run/slurm/munge.seed} &>>daemons.log &
    eventually test -S /run/slurm/munge.socket
    slurmctld -D &>>daemons.log &
    eventually grep -q 'Running as primary' daemons.log
    for node in n1 n2 n3; do
        slurmd -D -N $node &>>daemons.log &
    done
    eventually all_nodes_are_idle
}

all_nodes_are_idle() {
    [[ $(sinfo -ho '%t %D') == "idle 3" ]]
}

# small_survey STATUS FOLDER FLAG...: of two shards, through Slurm. All it says goes to FOLDER.log.
small_survey() {
    local status=0
    timeout 200 skinlab survey run "${@:2}" --via slurm --dataset tube:vertices=10..40 --kernel auto \
        --repetitions 2 --min-time 0.0001 &>"$2.log" || status=$?
    cat "$2.log"
    [ $status = "$1" ]
}

# A host with an empty home, which sees neither the build, nor this folder's files, nor hwloc.
be_ssh_host() {
    local hwloc
    hwloc=$(ldd "$BUILD_DIR/skinlab" | awk '/libhwloc/ {print $3}')
    mount --bind /dev/null "$hwloc"
    mount -t tmpfs none "$BUILD_DIR"
    mount -t tmpfs none "$PWD"
    mount --bind "/run/ssh/$1" ~root
    exec /usr/sbin/sshd -De -f /dev/null -h /run/ssh/host -o "ListenAddress $1" \
        -o "AuthorizedKeysFile /run/ssh/user.pub" -o "StrictModes no" -o "PidFile none" \
        -o "SetEnv KILL_ONCE=$KILL_ONCE SKINLAB_LOCK=/run/ssh/lock"
}

# Serves 127.0.0.2 and 127.0.0.3, with keys made for the purpose.
start_sshd() {
    local address
    ip link set lo up
    mount -t tmpfs none /run
    mkdir -p /run/sshd /run/ssh/127.0.0.{2,3}
    ssh-keygen -qt ed25519 -N '' -f /run/ssh/host
    ssh-keygen -qt ed25519 -N '' -f /run/ssh/user
    echo "127.0.0.* $(cat /run/ssh/host.pub)" >/run/ssh/known
    printf '%s\n' 'IdentityFile /run/ssh/user' 'UserKnownHostsFile /run/ssh/known' \
        'KexAlgorithms curve25519-sha256' >/run/ssh/config
    export PARALLEL_SSH='ssh -F /run/ssh/config' PARALLEL_HOME=/run/ssh KILL_ONCE=/run/ssh/kill-once
    export -f be_ssh_host
    for address in 127.0.0.{2,3}; do
        unshare --mount bash -ec "be_ssh_host $address" &>>daemons.log &
        eventually grep -q "listening on $address" daemons.log
    done
}
