load ../../helpers

SMALL=(--dataset "tube:vertices=10..40" --kernel auto --repetitions 2 --min-time 0.0001)

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    # shellcheck source=tests/harness/survey/scenario.bash
    source "$BATS_TEST_DIRNAME/scenario.bash"
}

copy_fixture() {
    cp -r "$BATS_TEST_DIRNAME/version-1" survey
}

@test "a killed shard is named, and running again does only that one" {
    kill_and_resume --via local
}

@test "labels and prices reach the results as text, and another selection is refused" {
    # shellcheck disable=SC2016
    label='`touch pwned` "$(touch pwned)"'
    printf 'box,"%s",0.25\n' "${label//\"/\"\"}" >hosts.csv
    skinlab survey run "it's here" --hosts hosts.csv --split --shards 1 "${SMALL[@]}"
    jq -e --arg text "$label" '.context.skinlab | .label == $text and .survey.price_per_hour == 0.25' \
        "it's here/results/box.json"
    [ -z "$(find . -name pwned)" ]
    run -0 skinlab survey run "it's here" "${SMALL[@]}"
    run -2 skinlab survey run "it's here" "${SMALL[@]}" --outputs normals
    contains "$output" "another selection"
}

@test "a kernel that crashes is a finding, and its shard is done" {
    CRASH=1 run -1 skinlab survey run survey "${SMALL[@]}" --shards 1 --kernel saboteur \
        --plugin "$BUILD_DIR/tests/harness/survey/saboteur.so"
    contains "$output" "1 of 1 shards done"
    contains "$output" "wrong, crashed or hung"
}

@test "a machine runs one shard at a time, a folder one survey, and an interrupt stops both" {
    mkdir lock
    exec 8<lock
    flock 8
    skinlab survey run survey "${SMALL[@]}" 8<&- 3>&- &
    survey=$!
    eventually grep -qs Waiting survey/shards/all/1.log
    skinlab survey status survey --json | jq -e '.running and all(.shards[]; .state == "pending")'
    run -2 skinlab survey run survey
    contains "$output" "running already"
    kill $survey
    code=0
    wait $survey || code=$?
    [ $code = 143 ]
    [ ! -e survey/shards/all/2.log ]
}

@test "bad usage is refused before anything is made" {
    run -2 skinlab survey run survey --kernel nonsense
    contains "$output" "the kernels are"
    run -2 skinlab survey run survey --dataset absent
    mkdir not-a-rig
    run -2 skinlab survey run survey --dataset not-a-rig
    run -2 skinlab survey run survey --via carrier-pigeon
    run -2 skinlab survey run survey --via parallel
    contains "$output" "needs --hosts"
    run -2 skinlab survey run survey --hosts a,b
    run -2 skinlab survey status survey
    [ ! -e survey ]
    touch precious
    run -2 skinlab survey run .
    contains "$output" "holds other files"
}

@test "a survey folder of version 1 opens" {
    copy_fixture
    run -0 skinlab survey run survey
    contains "$output" "2 of 2 shards done"
    jq -e '[.benchmarks[].vertices] | unique == [10, 40]' survey/results/box.json
    jq -e '.context.skinlab.survey.price_per_hour == 0.25' survey/results/box.json

    sed -i '0,/"format":\s*1/s//"format": 2/' survey/survey.json
    run -2 skinlab survey status survey
}

@test "a partial or damaged result counts as not done" {
    copy_fixture
    truncate -s 100 survey/shards/box/1.box.json
    sed -i 's/"partial":\s*false/"partial": true/' survey/shards/box/2.box.json
    skinlab survey status survey --json | jq -e '[.shards[].state] == ["pending", "pending"]'
}

@test "shards from a host that changed are kept apart" {
    copy_fixture
    jq '.context.skinlab.machine.cpu.model = "other"' survey/shards/box/2.box.json >changed
    mv changed survey/shards/box/2.box.json
    run -0 skinlab survey run survey
    contains "$output" "host box changed"
    jq -e '[.benchmarks[].vertices] | unique == [10]' survey/results/box.json
    jq -e '[.benchmarks[].vertices] | unique == [40]' survey/results/box~2.json
}

@test "cases lost for want of memory are named, and the rest of their shard is kept" {
    copy_fixture
    jq '.skipped = [.benchmarks[0] | .name = "big" | .status = "failed" | .reason = "out of memory"]' \
        survey/shards/box/2.box.json >changed
    mv changed survey/shards/box/2.box.json
    run -1 skinlab survey run survey
    contains "$output" "shard 2 lacks cases in which memory ran out"
    jq -e '[.benchmarks[].vertices] | unique == [10, 40]' survey/results/box.json
    run -1 skinlab survey status survey --json
    jq -e '[.shards[].out_of_memory] == [false, true]' <<<"$output"
}

@test "a survey in which every case is declined has no case to run" {
    copy_fixture
    for shard in survey/shards/box/*.json; do
        jq '.skipped = [.benchmarks[0] | .status = "declined" | .reason = "no"] | .benchmarks = []' \
            "$shard" >changed
        mv changed "$shard"
    done
    run -2 skinlab survey run survey
    contains "$output" "no case to run"
}

@test "a team on a Slurm cluster of 20,000 nodes excludes each other node once" {
    interns_many_strings
    mkdir bin
    cat >bin/sinfo <<'SCRIPT'
#!/bin/sh
seq -f 'compute-%g usual* up idle' 20000
seq -f 'compute-%g long up idle' 20000
SCRIPT
    printf '#!/bin/sh\necho "$*" >arguments\n' >bin/sbatch
    chmod +x bin/*
    ln -s /bin/true bin/scancel
    ln -s /bin/true bin/squeue
    PATH=$PWD/bin:$PATH run -1 skinlab survey run survey --via slurm --hosts compute-1,compute-2 \
        --split "${SMALL[@]}"
    contains "$(cat survey/arguments)" "--partition=usual --exclude=shards/all/excluded-nodes "
    diff <(seq -f compute-%g 3 20000) survey/shards/all/excluded-nodes
}
