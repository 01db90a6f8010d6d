# shellcheck disable=SC2154 # plugins.bash sets `coarse`
load ../../helpers
load plugins

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cc -O1 -fPIC -c -I "$SOURCE_DIR" "$BATS_TEST_DIRNAME/variant_plugin.c"
    for name in right slow wrong crash decline absent unloadable hiccup stall tired dawdle large \
        hoard fickle; do
        variant_source $name | cc -fPIC -c -xc -o $name.o -
        cc -shared -Wl,-soname,libsame.so.1 -o $name.so variant_plugin.o $name.o
    done
}

setup() {
    cd "$BATS_TEST_TMPDIR" && ln -s "$BATS_FILE_TMPDIR"/*.{so,o} .
}

@test "a slower kernel fails the gate, and its neighbour is not blamed" {
    run -1 skinlab compare right.so slow.so "${coarse[@]}" -o out.json
    [ "$(verdicts out.json)" = "steady=same varied=slower" ]
    jq -e '.paired and .outcome == "fail" and (.cases[1] | .vertices == 200 and .workers == 1
        and .outputs == "positions" and .processes > 1 and .calls >= 1000 and .low_percent > 75
        and .low_percent <= .change_percent and .change_percent <= .high_percent)' out.json
}

@test "a cost that falls on every 50th or 500th call is slower, and its removal faster" {
    for name in hiccup stall; do
        run -1 skinlab compare right.so $name.so "${coarse[@]}" --kernel varied -o out.json
        jq -e '.cases[0] | .verdict == "slower" and .calls >= 1000' out.json
    done
    run -0 skinlab compare stall.so right.so "${coarse[@]}" --threshold 50 --kernel varied -o out.json
    [ "$(verdicts out.json)" = "varied=faster" ]
}

@test "a kernel that stops writing after 100 calls is wrong, however slow its calls" {
    run -1 skinlab compare right.so tired.so "${coarse[@]}" --kernel varied -o out.json \
        --dataset random:vertices=20k,joints=1,influences=1
    [ "$(verdicts out.json)" = "varied=wrong varied=wrong" ]
}

@test "a kernel that is right only in the first process is wrong in the second" {
    run -1 skinlab compare right.so fickle.so --kernel varied --budget 100 -o out.json \
        --dataset random:vertices=3,joints=1,influences=1
    jq -e '.cases[0] | .verdict == "wrong" and .processes == 2' out.json
}

@test "a slow bind fails by a threshold of its own" {
    run -1 skinlab compare right.so dawdle.so "${coarse[@]}" --kernel varied -o out.json
    contains "$output" "slower: bind takes"
    jq -e '.cases[0] | .new_bind_ns > 5e7 and .bind_low_percent > 50' out.json
    run -0 skinlab compare dawdle.so right.so "${coarse[@]}" --kernel varied
}

@test "a larger bound mesh fails, unless it is allowed" {
    run -1 skinlab compare right.so large.so "${coarse[@]}" -o out.json
    [ "$(verdicts out.json)" = "steady=same varied=larger" ]
    jq -e '.cases[1].new_bound_bytes >= 8388608' out.json
    run -0 skinlab compare right.so large.so "${coarse[@]}" --allow varied
}

@test "memory that a kernel takes by itself, and does not declare, is larger too" {
    run -1 skinlab compare right.so hoard.so "${coarse[@]}" --bind-threshold 1e6 -o out.json
    [ "$(verdicts out.json)" = "steady=same varied=larger" ]
    jq -e '.cases[1].new_bound_bytes | . > 7e6 and . < 1e7' out.json
    run -0 skinlab compare hoard.so hoard.so "${coarse[@]}" --kernel varied
}

@test "--precision goes on after the verdict is known" {
    run -0 skinlab compare slow.so right.so "${coarse[@]}" --kernel varied --precision 0.5 -o out.json
    jq -e '.cases[0] | .high_percent - .low_percent <= 0.5' out.json
    run skinlab compare slow.so right.so "${coarse[@]}" --kernel varied --precision 0 --budget 1
    contains "$output" "before --precision was reached"
}

@test "a faster kernel passes" {
    run -0 skinlab compare slow.so right.so "${coarse[@]}" --kernel 'v*' -o out.json
    [ "$(verdicts out.json)" = "varied=faster" ]
}

@test "each side runs its own code although symbols and sonames are equal" {
    run -1 skinlab compare right.so wrong.so "${coarse[@]}" --kernel varied
    contains "$output" "wrong: NEW wrong"
    run -1 skinlab compare wrong.so right.so "${coarse[@]}" --kernel varied
    contains "$output" "wrong: BASE wrong"
}

@test "each side has its own copy of a library that both need" {
    if [[ $(ldd "$BUILD_DIR/skinlab") == *libasan* ]]; then
        skip "AddressSanitizer allows one link namespace"
    fi
    for name in right slow; do
        mkdir $name
        cc -shared -Wl,-soname,libengine.so -o $name/libengine.so $name.o
        cc -shared -o $name/plugin.so variant_plugin.o -L$name -lengine -Wl,-rpath,"\$ORIGIN"
    done
    run -1 skinlab compare right/plugin.so slow/plugin.so "${coarse[@]}" --kernel varied -o out.json
    [ "$(verdicts out.json)" = "varied=slower" ]
}

@test "a crash is wrong, and the other cases survive" {
    run -1 skinlab compare right.so crash.so "${coarse[@]}" --allow '*' -o out.json
    [ "$(verdicts out.json)" = "steady=same varied=wrong" ]
    contains "$output" "crashed in bind"
    run -1 skinlab compare right.so unloadable.so "${coarse[@]}" -o out.json
    [ "$(verdicts out.json)" = "steady=wrong varied=wrong" ]
}

@test "a kernel that NEW lacks is missing; one that BASE lacks is only verified" {
    run -1 skinlab compare right.so absent.so "${coarse[@]}" --kernel varied -o out.json
    [ "$(verdicts out.json)" = "varied=missing" ]
    run -0 skinlab compare absent.so right.so "${coarse[@]}" -o out.json
    jq -e '[.cases[].kernel, .skipped[].reason] == ["steady", "not in BASE"]' out.json
    run -1 skinlab compare absent.so wrong.so "${coarse[@]}" --kernel varied
    run -2 skinlab compare absent.so right.so "${coarse[@]}" --kernel varied
    contains "$output" "no case to compare"
}

@test "a kernel's words stay text in every output" {
    run -1 skinlab compare right.so decline.so "${coarse[@]}" --kernel varied \
        --new-label $'\xff<&' -o out.json --markdown out.md --junit out.xml
    [ "$(verdicts out.json)" = "varied=missing" ]
    [[ $output != *$'\033'* ]]
    contains "$(<out.md)" '**missing**: NEW declined: &lt;b\>no&lt;/b\> \| '
    need_program xmllint
    contains "$(xmllint --xpath 'string(//failure/@message)' out.xml)" "<b>no</b> | \`thanks\` &"
}

@test "a budget too small for an interval is undecided" {
    run -3 skinlab compare right.so slow.so "${coarse[@]}" --budget 0 -o out.json
    contains "$output" "--budget had room for 1"
    jq -e 'all(.cases[]; .verdict == "undecided" and .low_percent == -100 and .high_percent == 1e9)' out.json
}

@test "two kernel names, built in or from a plugin" {
    run -1 skinlab compare steady varied --plugin slow.so "${coarse[@]}" -o out.json
    jq -e '[.base, .new, .cases[].verdict] == ["steady", "varied", "slower"]' out.json
    run -0 skinlab compare auto auto "${coarse[@]}"
    run -2 skinlab compare auto atuo
    contains "$output" "the kernels are naive, "
}

@test "two builds of libskinlab pair every kernel" {
    cp "$BUILD_DIR/kernels/libskinlab.so" copy.so
    run -3 skinlab compare "$BUILD_DIR/kernels/libskinlab.so" copy.so "${coarse[@]}" --budget 0 -o out.json
    [ "$(jq -c '[.cases[], .skipped[] | .kernel] | sort' out.json)" = \
        "$(skinlab kernels --json | jq -c 'map(.name) - ["auto-unfused"] | sort')" ]
}

@test "an interrupt keeps the finished cases, and does not pass" {
    run -3 timeout --preserve-status -s TERM 1 skinlab compare right.so right.so "${coarse[@]}" \
        --threshold 0 --instances 1,2,3,4,5,6,7,8 --budget 0.1 -o out.json
    jq -e '.partial and (.cases | length) < 16' out.json
}

@test "calibration reports each truth" {
    run -0 skinlab compare --calibrate --trials 2 "${coarse[@]}" --budget 0 -o out.json
    contains "$output" "False alarms on the same code: 0 of 2"
    contains "$output" "detects none"
    jq -e '[.truths[] | [.extra_percent, .undecided]] == [[0, 2], [1, 2], [2, 2], [5, 2]]' out.json
}

@test "bad usage is refused before anything runs" {
    echo '{}' >results.json
    while IFS='|' read -r arguments message; do
        # shellcheck disable=SC2086
        run -2 skinlab compare $arguments
        contains "$output" "$message"
    done <<'CASES'
right.so|give BASE and NEW
right.so auto|two of a kind
right.so results.json|two of a kind
right.so nowhere.so|cannot read nowhere.so
. .|neither a file nor a kernel
./ ./|is a folder
right.so slow.so --threshold 0,5|--threshold takes a number
right.so slow.so --noise-floor 3|does not go with two libraries
auto naive --kernel sse|does not go with two kernel names
right.so slow.so -o nowhere/out.json|nowhere/out.json
results.json results.json -o results.json|would overwrite the input
auto auto --dataset random:vertices=16M --instances 100k|of memory
--calibrate right.so slow.so|without them
CASES
}
