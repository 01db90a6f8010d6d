#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr

load run

@test "kernels that are wrong, crash or hang are named, and the rest survive" {
    run -1 --separate-stderr brief --plugin "$PLUGIN" --timeout 0.5 --dataset "$SMALL" --order authored,shuffled \
        --kernel 'naive,nan,tires,crashes_*,exits,hangs,chatters,new_bound' -o r.json
    holds r.json 'medians | map(.kernel) == (["naive", "chatters", "new_bound"] | . + .)'
    holds r.json '.skipped[:6] | map(.status) == ["wrong", "wrong", "crashed", "crashed", "crashed", "hung"]'
    holds r.json '.skipped | (.[2].reason | test("in bind")) and (.[11].reason | test("not tried again"))'
    holds r.json '.context.skinlab.partial == false and (.skipped | all(.vertices == 203))'
    contains "$stderr" "kernel hangs"
    contains "$stderr" "chatter from a plugin"
    [[ $output != *"chatter from"* ]]
}

@test "damage that shows later is traced to its kernel" {
    run -1 brief --plugin "$PLUGIN" --dataset "$SMALL" --kernel right,sets_a_trap,closes_files,naive -o r.json
    holds r.json '(medians | map(.kernel)) == ["right", "naive"] and (.skipped | map(.status)) == ["crashed", "crashed"]'
}

@test "a kernel that writes to its input is the one that is wrong" {
    run -1 brief --plugin "$PLUGIN" --dataset "$SMALL" --kernel auto,moves_the_mesh,right -o r.json
    holds r.json '(medians | map(.kernel)) == ["auto", "right"]'
    holds r.json '.skipped | map([.kernel, .status]) == [["moves_the_mesh", "wrong"]]'
}

@test "each kernel keeps its own floating-point mode, on every worker" {
    [[ $(uname -m) == x86_64 ]] || skip "the plugin sets flush-to-zero on x86-64 only"
    cp "$PLUGIN" flush.so
    run -0 brief --plugin flush.so --plugin "$PLUGIN" --dataset "$SMALL" --kernel fast_math,needs_denormals --threads 1,2 -o r.json
    holds r.json 'medians | length == 4'
}

@test "verify names the worst vertex" {
    run -1 skinlab verify --plugin "$PLUGIN" --dataset "$SMALL" --kernel right,nan
    contains "$output" "the position of vertex 101 is ("
    contains "$output" "1 ok, 0 declined, 1 not ok"
}

@test "--tolerance admits a lossy kernel, and shows its error" {
    run -1 brief --plugin "$PLUGIN" --dataset "$SMALL" --kernel lossy
    run -0 brief --plugin "$PLUGIN" --dataset "$SMALL" --kernel lossy --tolerance 1000 -o r.json
    contains "$output" "position error"
    holds r.json 'medians[0].max_error > 1 and .context.skinlab.selection.tolerance == 1000'
}

@test "a plugin that crashes or hangs on loading is skipped" {
    PLUGIN_FAULT=crash run -1 brief --plugin "$PLUGIN" --dataset "$SMALL" --kernel naive,right -o r.json
    holds r.json '(medians | length) == 1 and (.skipped | map([.kernel, .status])) == [["faulty.so", "crashed"]]'
    PLUGIN_FAULT=hang run -1 skinlab verify --plugin "$PLUGIN" --dataset "$SMALL" --kernel naive --timeout 0.2
    contains "$output" "hung in loading"
}

@test "a file that is no usable plugin is refused" {
    echo text >text.so
    refused "text.so" --dataset "$SMALL" --plugin text.so
    refused "missing.so" --dataset "$SMALL" --plugin missing.so
    PLUGIN_FAULT=abi refused "another ABI" --dataset "$SMALL" --plugin "$PLUGIN"
    PLUGIN_FAULT=short refused "too small" --dataset "$SMALL" --plugin "$PLUGIN"
    PLUGIN_FAULT=no-skin refused "lacks one of" --dataset "$SMALL" --plugin "$PLUGIN"
    PLUGIN_FAULT=duplicate refused "'auto' is already taken" --dataset "$SMALL" --plugin "$PLUGIN"
}

@test "a descriptor from a newer header works, from a bare file name" {
    cp "$PLUGIN" here.so
    PLUGIN_FAULT=newer run -0 skinlab verify --plugin here.so --plugin here.so --dataset "$SMALL" --kernel right
    contains "$output" "1 ok"
}

@test "an odd kernel name stays text" {
    PLUGIN_FAULT=odd-name run -0 brief --plugin "$PLUGIN" --dataset "$SMALL" --kernel 'a"*' -o r.json
    contains "$output" 'a"b\n\u001b[31m'
    holds r.json 'medians[0].kernel == "a\"b\n\u001b[31m\ufffd"'
}
