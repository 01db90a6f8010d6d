#!/usr/bin/env bats
# Reports on one machine. simulate.c has the model from which the expected figures follow.

load ../../helpers
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    simulate all.json 0 all
    skinlab report all.json -o out
}

whole_report() {
    cd "$BATS_FILE_TMPDIR" || return
}

@test "every plot is saved as SVG and PNG, and the page needs neither" {
    whole_report
    for name in ladder dual-quaternion size threads-pay threads crowd order max-influences \
        roofline error; do
        xmllint --noout "out/$name.svg"
        [[ $(head -c 4 "out/$name.png" | tail -c 3) == PNG ]]
        grep -qF "$(base64 -w 0 "out/$name.svg" | tail -c 4000)" out/index.html
    done
    run -1 grep -P '(src|href)="(?!data:|#)|url\(|@import' out/index.html
    [[ -z $(find out -type f ! -name '*.svg' ! -name '*.png' ! -name index.html ! -name summary.md) ]]
}

@test "the fastest kernel is named with its margins, and dual quaternions are ranked apart" {
    whole_report
    says "auto is the fastest kernel, at 0.500 ns a vertex. That is 1.20× as fast as block-avx512"
    says "6.00× as fast as ogre"
    says "dq-auto is the fastest kernel, at 0.300 ns a vertex. That is 30.0× as fast as dq."
    run -1 grep -F dq-auto out/ladder.svg
}

@test "the ladder says what each step gained, and which gained nothing" {
    whole_report
    says "from avx512 to block-avx512 gains the most, 2.67×. Steps within noise: naive to aos."
    contains "$(cat out/ladder.svg)" "1.25× padded"
}

@test "steps on different numbers of threads are told apart" {
    skinlab run --kernel auto,threaded --threads 1,2 --dataset tube:vertices=999 --repetitions 1 \
        --min-time 0.001 --no-limits -o measured.json
    jq '.benchmarks[] |= (.real_time = 1000 | .cpu_time = 1000)' measured.json >threads.json
    skinlab report threads.json -o out
    says "Steps within noise: auto to threaded"
    never_says "auto to threaded and auto to threaded."
}

@test "each cache level ends where the working set fills it" {
    whole_report
    says "L1 (48 KiB) ends at about 1.5k vertices, with no slowdown beyond noise."
    says "L3 (32 MiB) ends at about 1M vertices, and the time per vertex rises 2.00×"
    contains "$(cat out/size.svg)" "L2 (1 MiB)"
}

@test "threads pay from the first size with a gain, and scale by pinning policy" {
    whole_report
    says "Threads pay from 8k vertices"
    says "4.00× on 4 workers with --pin cores and 2.00× on 4 workers with --pin compact"
}

@test "a setting's cost is given, and so is the case that the favourite loses" {
    whole_report
    says "3.00 with shuffled order (6.00× the time)"
    says "shuffled order, where avx512 is 1.88× as fast"
}

@test "a kernel has one colour in every plot" {
    whole_report
    for name in ladder size crowd order roofline error threads; do
        grep -qE 'rgb\(213, +94, +0\)' "out/$name.svg"
    done
    run -1 grep -E 'rgb\(213, +94, +0\)' out/dual-quaternion.svg
}

@test "a lead smaller than the noise is not called a win" {
    simulate noisy.json 0 ladder '.benchmarks[] |= if .kernel == "auto"
        then .real_time *= [0.6, 0.8, 0.9, 1, 1.5, 1.7, 2][.repetition_index // 3] else . end'
    skinlab report noisy.json -o out
    says "auto has the fastest median, 0.500 ns a vertex, but block-avx512 is within noise of it"
    never_says "is the fastest kernel"
    says "| 1 | auto |"
    says "| 1 | block-avx512 |"
    never_says "too noisy"
    edit noisy.json '.benchmarks[] |= if .kernel == "sse" or .kernel == "fma"
        then .real_time *= 1 + (.repetition_index // 3) else . end'
    skinlab report noisy.json -o out
    says "too noisy to rely on, with a spread over 20% in 3 of 12 cases"
}

@test "a lead that the CPU times do not share is not called a win" {
    simulate busy.json 0 ladder '.benchmarks[] |= (.cpu_time = .real_time
        | if .kernel == "auto" then . else .real_time *= 6 end)'
    skinlab report busy.json -o out
    never_says "is the fastest kernel"
    never_says "as fast as"
    says "| 1 | block-avx512 |"
    says "other programs slowing some kernels more than others in 1 of 1 comparison"
    contains "$(cat out/ladder.svg)" "* 36.0×"
}

@test "spread is the distance between the quartiles, over the median" {
    simulate wide.json 0 ladder '.benchmarks |= map(select(.kernel == "sse" and .run_type == "iteration"))
        | .benchmarks |= (.[:5] | to_entries | map(.value + {real_time: ([6, 8, 10, 13, 90][.key] * 2e4)}))'
    skinlab report wide.json -o out
    says "| sse | 10.0 | 50% |"
    says "A typical case has a spread of 50%"
}

@test "rigs are averaged geometrically, over those that every kernel ran" {
    # shellcheck disable=SC2016
    simulate rigs.json 0 ladder '
        def rig($name; $factor): .benchmarks[] | .dataset = $name | .group = $name
            | .run_name += $name | .real_time *= $factor;
        .benchmarks = [rig("a"; 1), rig("b"; 4), (rig("c"; 100) | select(.kernel != "ogre"))]'
    skinlab report rigs.json -o out
    says "On 2 rigs (geometric mean), auto is the fastest kernel, at 1.00 ns a vertex"
    says "leaves out 1 rig (c)"
}

@test "a partial file, skipped cases, too few repetitions and stolen time are all shown" {
    simulate cut.json 0 ladder '.context.skinlab.partial = true
        | .context.skinlab.noise.steal_fraction = 0.07
        | .skipped = [.benchmarks[0] | (.kernel = "bad" | .status = "wrong" | .reason = "vertex 7"),
                                       (.kernel = "shy" | .status = "declined" | .reason = "no")]
        | .benchmarks |= map(select(.repetition_index == 0))'
    skinlab report cut.json -o out
    says "Partial results, from a run that did not finish: cut.json. skinlab survey run DIR"
    says "bad (wrong in 1 case)"
    says "| shy | declined | no |"
    says "fewer than 4 repetitions"
    says "7.0% steal time"
}

@test "a file with no case, or with little but its cases, still gives a page" {
    simulate empty.json 0 none
    skinlab report empty.json -o out
    says "No case was measured in empty.json"
    simulate bare.json 0 ladder '.context = {skinlab: {format: 1, machine: 3, limits: [7]}}
        | .benchmarks |= map(select(.kernel == "sse") | del(.max_error, .flops, .group))'
    skinlab report bare.json -o out
    says "sse takes 4.00 ns a vertex"
}

@test "hostile names stay text in plots, the page and the summary" {
    hostile "it's.json" 0 ladder,settings
    skinlab report "it's.json" -o out
    [[ -z $(find . -name run) ]]
    xmllint --noout out/*.svg
    contains "$(xmllint --xpath 'string(/)' out/ladder.svg)" "\`touch run\`\$(touch run)\"'<script>"
    [[ $(grep -c '<script' out/index.html) == 1 ]]
    contains "$(cat out/index.html)" '&lt;script&gt;document.title=1&lt;/script&gt;&amp;#x;|%s%n'
    # shellcheck disable=SC2016
    says '=\`touch run\`\$(touch run)"'\''&lt;script\>document.title=1&lt;/script\>\&\#x;\|%s%n'
    says "skinlab run --repeat ../results/'it'\\''s.json'"
}

@test "bad input or a missing gnuplot is named, and leaves an earlier report as it was" {
    simulate good.json 0 ladder
    mkdir out
    echo earlier >out/index.html
    head -c 3000 good.json >cut.json
    run -2 skinlab report good.json cut.json -o out
    contains "$output" cut.json
    run -2 env PATH="$BUILD_DIR" skinlab report good.json -o out
    contains "$output" gnuplot-nox
    run -2 skinlab report good.json
    contains "$output" "-o DIR"
    [[ $(ls -A out) == index.html && $(cat out/index.html) == earlier ]]
}

@test "a report removes the plots of the one before, and nothing that it did not write" {
    simulate more.json 0 ladder,settings
    simulate less.json 0 ladder
    skinlab report more.json -o out
    echo mine | tee out/mine.svg out/size.png out/order.png >>out/max-influences.svg
    # As on a page that has no checksums.
    sed -zEi 's/ data-png=[0-9a-f]*(>.<figcaption>crowd)/\1/' out/index.html
    [[ -s out/crowd.svg && -s out/crowd.png ]]
    skinlab report less.json -o out
    [[ $(cd out && echo *) == "error.png error.svg index.html ladder.png ladder.svg \
max-influences.svg mine.svg order.png roofline.png roofline.svg size.png summary.md" ]]
}

@test "a plot comes before the warnings and findings" {
    whole_report
    [[ $(grep -oE -m 1 '<figure>|<ul|<li' out/index.html) == "<figure>" ]]
    [[ $(grep -oE -m 1 '^(!|- |## )' out/summary.md) == "!" ]]
}

@test "a real run is reported" {
    skinlab run --kernel naive,auto --dataset tube:vertices=1k..4k --min-time 0.001 --no-limits \
        -o real.json
    skinlab report real.json -o out
    says "| naive |"
    says "skinlab run --repeat real.json -o again.json"
    says "| Compiler | $(jq -r .context.skinlab.compiler real.json) |"
    [[ -s out/ladder.png && -s out/size.svg ]]
}

@test "a separate pass is marked, and what an axis costs is said" {
    simulate run.json 0 ladder '.benchmarks += [.benchmarks[] | .bounds = true |
        (.name, .run_name, .group) += "/bounds:on" | .real_time *= 2 |
        .separate_pass = (if .kernel == "auto" then 1 else 0 end)]'
    skinlab report run.json -o out
    says "with bounds on (2.00× the time, in a separate pass)"
    grep -q 'auto †' out/bounds.svg
    run -1 grep -q '†' out/ladder.svg
    edit run.json '.benchmarks |= map(select(.bounds))'
    skinlab report run.json -o out
    says "which is timed with them: auto."
    grep -q 'auto †' out/ladder.svg
    run -1 grep -q 'naive †' out/ladder.svg
}

@test "the error of each attribute is shown, and a lossy one is named" {
    simulate run.json 0 ladder '.benchmarks[] |= . + {position_error: 0.25, normal_error: 0.5} |
        (.benchmarks[] | select(.kernel == "sse")) += {normal_error: 40, max_error: 40}'
    skinlab report run.json -o out
    says "40.0× the standard tolerance in its normals"
    says "| sse | 0.250 | 40.0 |  |"
    says "| naive | 0.250 | 0.500 |  |"
}
