#!/usr/bin/env bats
# What `run` says of results. It resumes a finished file, so the times are the test's own.
# shellcheck disable=SC2016 # jq has its own variables

load run

# answer TIMES [FLAG...]: TIMES gives each kernel's [wall, CPU] nanoseconds per vertex.
answer() {
    local times=$1
    shift
    brief --dataset tube:vertices=1000 --kernel naive,aos,padded --repetitions 8 -o measured.json 2>/dev/null >&2
    jq --argjson times "$times" '.context.skinlab.noise = {seconds: 1e6} | .benchmarks[] |=
        ((1000 + (.repetition_index // 0)) as $scale | $times[.kernel] as $own |
        .real_time = $own[0] * $scale | .cpu_time = $own[1] * $scale)' measured.json >r.json
    skinlab run --no-limits --resume -o r.json "$@" 2>/dev/null | tr -s ' '
}

@test "the verdict names the winner, and ties share a rank" {
    run -0 answer '{"naive": [8, 8], "aos": [8.05, 8.05], "padded": [2, 2]}'
    [[ ${lines[0]} == "Fastest on tube of 1k vertices: padded, at 2.01 ns/vertex, 4.00x as fast as naive." ]]
    [[ ${lines[1]} == "Trust: good."* ]]
    contains "$output" " 1 padded 2.007 2.01 0.3% 4.00x"
    contains "$output" " 2= naive "
    contains "$output" " 2= aos 8.078 8.08 0.3% tie 0.99x"
}

@test "a tie for first place is no win" {
    run -0 answer '{"naive": [8, 8], "aos": [2.01, 2.01], "padded": [2, 2]}'
    contains "${lines[0]}" ": padded and aos tie, at"
    run -0 answer '{"naive": [2, 2], "aos": [2.01, 2.01], "padded": [2, 2]}'
    [[ ${lines[0]} == "No winner"* && ${lines[0]} != *"as fast as"* ]]
}

@test "a kernel that only escaped preemption wins nothing" {
    run -0 answer '{"naive": [48, 8], "aos": [7.4, 7.4], "padded": [48, 8]}'
    contains "$output" "No winner"
    contains "$output" "Trust: low. The run had other programs slowing some kernels more than others"
    [[ $(grep '= aos ' <<<"$output") == *" disturbed" && $output != *"6.49x"* ]]
    run -0 answer '{"naive": [48, 8], "aos": [2, 2], "padded": [48, 8]}'
    [[ ${lines[0]} == "Fastest on tube of 1k vertices: aos, at 2.01 ns/vertex." ]]
}

@test "times that other programs inflated alike are ranked, but not trusted" {
    run -0 answer '{"naive": [24, 8], "aos": [12, 4], "padded": [6, 2]}'
    contains "${lines[0]}" "4.00x as fast as naive"
    contains "$output" "Trust: low. The run had much of the time spent waiting for a CPU in 3 of 3"
}

@test "quiet jobs do not vouch for a noisy main ranking" {
    brief --dataset tube:vertices=1000 --kernel naive,padded --outputs positions,normals,tangents \
        --repetitions 8 -o measured.json
    jq '.context.skinlab.noise = {seconds: 1e6} | .benchmarks[] |=
        (.real_time = (if .kernel == "naive" then 8 else 2 end) *
            (1000 + (.repetition_index // 0) * (if .outputs == "positions" then 40 else 1 end))
         | .cpu_time = .real_time)' measured.json >r.json
    run -0 --separate-stderr skinlab run --no-limits --resume -o r.json
    [[ ${lines[1]} == "Trust: fair. Samples spread by 12.3%"* ]]
}

@test "a large sweep fits one screen, with each decline once" {
    local sweep=(--dataset humanoid:vertices=100..1600 --outputs "positions,normals" --max-isa sse)
    run -0 --separate-stderr brief "${sweep[@]}"
    ((${#lines[@]} <= 24))
    [[ $(grep declined <<<"$output" | sort | uniq -d) == "" && $output == *declined* ]]
    contains "$output" "also run"
    run -0 --separate-stderr brief "${sweep[@]}" --tables
    [[ $(grep -c 'vertices)$' <<<"$output") == 6 ]]
}
