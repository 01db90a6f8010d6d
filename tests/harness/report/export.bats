#!/usr/bin/env bats

load ../../helpers
load helpers

@test "CSV has a row for each case, measured or skipped, of each file" {
    simulate a.json 0 ladder '.skipped = [.benchmarks[0] | .status = "declined" | .reason = "no"]'
    simulate b.json 4 ladder
    skinlab export a.json b.json >out.csv
    [[ $(wc -l <out.csv) == 26 ]]
    run awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
        $at["kernel"] == "\"auto\"" || $at["reason"] == "\"no\"" {
            print $at["file"], $at["status"], $at["ns_per_vertex"] }' out.csv
    [[ $output == '"a.json" "measured" 0.5'$'\n''"a.json" "declined" '$'\n''"b.json" "measured" 0.6' ]]
}

@test "the CSV has a column for every key of a case, after those that it always had" {
    skinlab run --dataset tube:vertices=100 --kernel naive --no-limits --min-time 0.0001 -o run.json
    header=$(skinlab export run.json | sed -n 1p)
    [[ $header == name,kernel,method,*,cache_misses,choice,label,file,commit,date,partial* ]]
    keys=$(jq -er '.benchmarks[0] | keys_unsorted | .[index("vertices"):index("workers")][]' run.json)
    contains "$keys" max_isa
    for key in $keys; do
        contains ",$header," ",$key,"
    done
}

@test "no text in the CSV is a formula or a number to a spreadsheet" {
    for label in '=1+1' '+1' '-1' '@SUM(A1)' ' =1' $'\t=1' 1234e56 007; do
        # shellcheck disable=SC2016
        simulate a.json 0 ladder --arg text "$label" '.context.skinlab.label = $text'
        contains "$(skinlab export a.json)" ",\"'$label\","
    done
    edit a.json '.context.skinlab.label = "a \"b\",\nc"'
    contains "$(skinlab export a.json)" $',"a ""b"",\nc",'
}

@test "github-action-benchmark gets one row for each name" {
    simulate a.json 0 ladder
    skinlab export a.json --format github-action-benchmark -o out.json
    jq -e '(map(.name) | unique | length) == 12 and length == 12
        and all(keys == ["extra", "name", "range", "unit", "value"])
        and (.[] | select(.name | startswith("sse/")) | .value == 4 and .unit == "ns/vertex")' out.json
}

@test "Bencher gets the latency of each case in nanoseconds, between its quartiles" {
    simulate a.json 0 ladder '.context.skinlab.partial = true'
    run --separate-stderr -0 skinlab export a.json --format bencher
    contains "${stderr:?}" "is partial"
    jq -e 'length == 12 and all(.latency | .lower_value < .value and .value < .upper_value)
        and (to_entries[] | select(.key | startswith("sse/")) | .value.latency.value == 80000)' \
        <<<"$output"
    skinlab export a.json --format bencher-v1 -o v1.json
    [[ $(jq 'map_values(.[0].measures)' v1.json) == "$(jq . <<<"$output")" ]]
}

@test "export refuses an unknown format, its own input as output, and a full disk" {
    simulate a.json 0 ladder
    run -2 skinlab export a.json --format xml
    contains "$output" "csv, github-action-benchmark, bencher"
    run -2 skinlab export a.json a.json --format bencher
    run -2 skinlab export a.json -o ./a.json
    jq -e .benchmarks a.json >/dev/null
    run -2 bash -c 'skinlab export a.json >/dev/full'
}
