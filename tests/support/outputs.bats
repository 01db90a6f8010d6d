#!/usr/bin/env bats
# What every command's outputs promise: none replaces an input, and each appears whole.

load ../helpers

setup() {
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
    cp -r "$SOURCE_DIR/tests/datasets/fixtures/format1" rig
    cp "$SOURCE_DIR/tests/harness/format-1.json" results.json
}

snapshot() {
    find . -printf '%p %y %m %l\n' | sort
    find . -type f -exec cksum {} + | sort
}

# refused CAUSE: each line of stdin is a command that exits 2, shows no work and changes no file.
refused() {
    local before words
    before=$(snapshot)
    while read -ra words; do
        echo "skinlab ${words[*]}"
        run -2 --separate-stderr skinlab "${words[@]}" </dev/null
        # shellcheck disable=SC2154
        contains "$stderr" "$1"
        [[ -z $output ]]
        diff <(echo "$before") <(snapshot)
    done
}

# arm.gltf, with its buffer in arm.bin.
split_model() {
    local model=$SOURCE_DIR/tests/datasets/formats/faulty_arm.gltf
    jq -r '.buffers[0].uri | sub(".*,"; "")' "$model" | base64 -d >arm.bin
    jq '.buffers[0].uri = "arm.bin"' "$model" >arm.gltf
}

@test "run and compare write over no plan, plugin, dataset or result file" {
    split_model
    echo '{"format": 1, "sweeps": [{"dataset": "rig", "kernel": "naive"}]}' >plan.json
    cp "$BUILD_DIR/examples/example.so" plugin.so
    skinlab run --plan plan.json --no-limits --repetitions 2 --min-time 0.0001 -o first.json
    refused "would overwrite the input" <<'END'
run --plan plan.json -o plan.json
run --plan plan.json -o rig/weights.json
run --dataset arm.gltf -o arm.gltf
run --dataset arm.gltf -o arm.bin
run --dataset rig --dataset arm.gltf --shard 1/2 -o arm.gltf
run --dataset tile:rig,vertices=100 -o rig/mesh.obj
run --dataset rig --plugin plugin.so -o plugin.so
run --repeat first.json -o first.json
compare naive auto --plan plan.json -o plan.json
compare naive auto --dataset rig --junit rig/pose.json
compare naive auto --dataset arm.gltf --markdown arm.bin
compare --calibrate --plan plan.json -o plan.json
compare plugin.so plugin.so -o plugin.so
compare first.json results.json --markdown results.json
export first.json results.json -o results.json
END
    refused "are the same file" <<<"compare first.json first.json -o new --junit ./new"
}

@test "the rig commands write over no rig, model, buffer, template or markers" {
    split_model
    skinlab rig weld arm.gltf -o arm.glb
    mkdir other
    echo '{}' >other/pose.json
    ln -s rig/mesh.obj mesh.png
    refused "would overwrite the input" <<'END'
pose rig -o rig/pose.json
pose arm.gltf -o arm.bin
convert rig -o rig
convert tile:rig,vertices=100 -o rig
generate tile:rig,vertices=100 -o rig
rig weld tile:rig,vertices=100 -o rig
rig weld arm.glb -o arm.glb
rig fix-head rig -o rig
rig fix-scale rig -o rig
rig stress rig --picture mesh.png
END
    run skinlab rig bind --help
    [[ $status == 0 ]] || skip "built without the solvers"
    refused "would overwrite the input" <<'END'
rig bakeoff rig --picture mesh.png
rig bind tube:vertices=200 --template rig -o rig
rig bind rig --solver dem-bones --frames other -o other
rig bind rig --joint-map other/pose.json -o other
rig fit rig/mesh.obj --markers other/pose.json -o rig
rig fit rig/mesh.obj --markers other/pose.json -o other
END
}

@test "links and other spellings of an input count, and so does a rig.json that is yet to be" {
    ln -s rig/pose.json soft
    ln rig/pose.json hard
    ln -s rig folder
    mkdir linked
    ln -s ../rig/weights.json linked/weights.json
    rm rig/rig.json
    refused "would overwrite the input" <<END
pose rig -o soft
pose rig -o hard
pose rig -o $PWD/linked/../rig//pose.json
pose folder -o rig/rig.json
convert rig -o folder/
convert rig -o linked
END
    skinlab pose rig -o rig/posed.obj
}

@test "a report does not replace the results that it shows" {
    mkdir page
    mv results.json page/summary.md
    refused "would overwrite the input" <<<"report page/summary.md -o page"
}
