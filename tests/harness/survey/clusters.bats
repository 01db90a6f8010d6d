# A real Slurm cluster and real ssh servers, on the loopback of a network that holds nothing else.
load ../../helpers

NAMESPACES=(unshare --net --mount --pid --fork --kill-child --mount-proc)
PATH=$PATH:/usr/sbin

# Runs the commands on stdin. The daemons end with them, since they have their own process tree.
isolated() {
    "${NAMESPACES[@]}" true || skip "a cluster on loopback needs root and namespaces"
    local script
    script="trap 'echo failed: \$BASH_COMMAND' ERR; source \"\$0\"; $(cat)"
    BUILD_DIR=$BUILD_DIR "${NAMESPACES[@]}" bash -Eeo pipefail -c "$script" "$BATS_TEST_DIRNAME/scenario.bash" \
        </dev/null 3>&- || { tail -n 20 daemons.log ./*/shards/*/scheduler.log && false; }
}

@test "Slurm: a killed shard is run again; named nodes each run the whole plan" {
    need_program ip munged sbatch slurmctld slurmd
    isolated <<'EOF2'
start_slurm
kill_and_resume --via slurm
skinlab survey run '100%a' --via slurm --hosts 'n[1-2]' --dataset tube:vertices=9 --kernel auto \
    --repetitions 2 --min-time 0.0001
EOF2
    diff <(jq '.benchmarks[].name' 100%a/results/n1.json) <(jq '.benchmarks[].name' 100%a/results/n2.json)
}

@test "Slurm: nodes outside the default partition run, alone or in a team, and no others do" {
    need_program ip munged sbatch slurmctld slurmd
    isolated <<'EOF2'
start_slurm
small_survey 0 alone --hosts n3
scontrol update nodename=n1 state=drain reason=test
small_survey 0 team --hosts n1,n3 --split
SBATCH_PARTITION=usual small_survey 2 chosen --hosts n3
EOF2
    [ "$(echo {alone,team}/results/*)" = "alone/results/n3.json team/results/n3.json" ]
    [ "$(cat team/shards/all/excluded-nodes)" = n2 ]
    grep "node n1 is drained, and is left out" team.log
    grep "no node n3 in SBATCH_PARTITION=usual" chosen.log
}

@test "Slurm: a node that is down, or goes down while shards are queued, does not hang a survey" {
    need_program ip munged sbatch slurmctld slurmd
    isolated <<'EOF2'
start_slurm
scontrol update nodename=n1 state=down reason=test
sbatch --partition=special --nodelist=n3 --wrap 'sleep 600'
eventually sh -c 'squeue -ht RUNNING | grep .'
small_survey 1 survey --hosts 'n[1-3]' &
eventually sh -c 'squeue -ht PENDING -o %k | grep -x n3'
scontrol update nodename=n3 state=drain reason=test
wait $!
[ -z "$(squeue -ht PENDING)" ]
scontrol update nodename=n2 state=down reason=test
small_survey 1 any
scontrol update nodename='n[1-2]' state=resume
small_survey 0 survey --hosts 'n[1-2]'
EOF2
    grep "node n2 is down, and no other takes jobs" any.log
    grep "node n3 is draining" survey/shards/n3/scheduler.log
    [ "$(echo survey/results/*)" = "survey/results/n1.json survey/results/n2.json" ]
}

@test "GNU Parallel: a killed shard is run again, and a host that is down loses nothing" {
    need_program ip parallel rsync sshd
    printf '%s\n' host,label,price 127.0.0.2,a,0.5 root@127.0.0.3:22,a,0.5 127.0.0.4,a,1 >hosts.csv
    isolated <<'EOF2'
start_sshd
kill_and_resume --via parallel --hosts hosts.csv --split
[ -z "$(find /run/ssh -name kit)" ]
EOF2
    [ "$(echo survey/results/*)" = "survey/results/127.0.0.2.json survey/results/127.0.0.3_22.json" ]
    jq -se 'all(.context.skinlab | .label == "a" and .survey.price_per_hour == 0.5)' survey/results/*
    grep '127.0.0.4.*refused' survey/shards/*/scheduler.log
}

@test "GNU Parallel without ssh takes a glTF file along with its buffer" {
    need_program parallel rsync
    model=/usr/share/assimp/models/glTF2/simple_skin/simple_skin.gltf
    [ -f $model ] || skip "assimp-testmodels is not installed"
    jq -r '.buffers[0].uri | sub(".*,"; "")' $model | base64 -d >"the mesh.bin"
    jq '.buffers[0].uri = "the%20mesh.bin"' $model >skin.gltf
    HOME=$PWD SKINLAB_LOCK=$PWD/lock skinlab survey run survey --via parallel --hosts : \
        --dataset skin.gltf --kernel auto --repetitions 2 --min-time 0.0001
    jq -e '.benchmarks[0].dataset == "skin.gltf"' survey/results/local.json
}
