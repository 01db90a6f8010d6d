#!/usr/bin/env bats
# Reports on several machines, and on several commits. simulate.c has the model.

load ../../helpers
load helpers

@test "machines are ranked per core, per whole machine and per price" {
    for machine in 0 4 5 8; do
        simulate "host$machine.json" "$machine" ladder,threads
    done
    edit host5.json '.benchmarks[].real_time *= 1.5'
    skinlab report host*.json -o out
    says "**Per core.** simulated-00 comes first of 4, with 2000 million vertices a second"
    says "**Per whole machine.** simulated-02 comes first of 4, with 7616 million"
    says "**Per price.** simulated-00 comes first of 4, with 120 trillion"
    says "among the 2 labelled simulated-01: the slowest takes 50% longer than the fastest."
    says "simulated-01 (host5) had 8.0% steal time"
    says "The ranking of kernels differs between machines"
    says "| fma | 2 | 1.60× |"
    [[ -s out/machines.svg && -s out/per-price.png ]]
}

@test "a machine with other data under the same name is left out of the ranking" {
    for machine in 0 1 2 3; do
        # shellcheck disable=SC2016
        simulate "host$machine.json" "$machine" ladder --arg hash "$((machine / 3))" \
            '.context.skinlab.datasets = [{name: .benchmarks[0].dataset, hash: $hash}]'
    done
    skinlab report host*.json -o out
    says "has the best median of 3"
    says "| 1 | simulated-00 (host2) |"
    never_says "comes first"
    says "That leaves out simulated-00 (host3)"
    says "does not differ beyond noise"
    says "Whole machines are not ranked"
}

@test "unlike machines with one label are not merged, and the shares of a split sweep are" {
    simulate a.json 0 ladder '.context.skinlab.survey.split = true'
    simulate b.json 1 none '.context.skinlab.survey.split = true'
    skinlab report a.json b.json -o out
    says "# Skinning on simulated-00"
    edit b.json '.context.skinlab.machine.cpu.model = "another"'
    skinlab report a.json b.json -o out
    says "# Skinning on 2 machines"
}

@test "commits on one machine make a history, in order of date, that blames the right one" {
    for day in 1 2 3; do
        # shellcheck disable=SC2016
        simulate "$day.json" "$day" ladder --argjson day "$day" '
            del(.context.skinlab.survey) | .context.date = "2000-01-0\($day)T00:00:00Z"
            | .context.skinlab.commit = "commit\($day)"
            | .benchmarks[] |= if .kernel == "sse" and $day > 1 then .real_time *= 1.3 else . end'
    done
    skinlab report 3.json 1.json 2.json -o out
    says "from commit commit1 to commit3, 1 of 12 cases got slower beyond noise and 0 faster"
    says "The largest step is at commit2, where the time of sse"
    contains "$(cat out/history.svg)" commit2

    edit 1.json '.context.skinlab.datasets = [{name: .benchmarks[0].dataset, hash: "other"}]'
    skinlab report 1.json 2.json -o out
    says "0 of 0 cases got slower"
    says "leaves out 12 earlier results whose dataset has changed"
}

@test "hostile names of machines and commits stay text" {
    for machine in 0 1 4 8; do
        hostile "$machine.json" "$machine" ladder
    done
    mkdir later
    jq '.context.skinlab.commit += "2"' 0.json >later/0.json
    skinlab report ./*.json later/0.json -o out
    [[ -z $(find . -name run) && -s out/machine1-history.svg ]]
    xmllint --noout out/*.svg
    [[ $(grep -c '<script' out/index.html) == 1 ]]
    never_says "<script"
    # They are long too, and widen the canvas instead of squeezing the bars.
    (($(xmllint --xpath 'string(/*/@viewBox)' out/per-core.svg | cut -d ' ' -f 3) > 960))
}
