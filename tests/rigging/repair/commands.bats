#!/usr/bin/env bats
# `skinlab rig check`, `stress`, `weld`, `fix-head` and `fix-scale`, as a user runs them.

load ../../helpers

faulty=humanoid:vertices=2k,split-seams=30,head-bleed=60,scaled-joint=3

# holds CONDITION [FILE]: of the JSON in FILE or on stdin, which must not be empty.
holds() {
    jq -en "input | $1" "${@:2}"
}

@test "check passes a sound rig" {
    run -0 skinlab rig check humanoid:vertices=2k --json
    holds '[.seam_pairs, .unweighted, .unnormalised, .scaled_joints, .findings] == [0, 0, 0, [], []]' <<<"$output"
}

@test "the commands that check prints repair every finding, and leave the input alone" {
    skinlab generate "$faulty" -o "it's torn"
    cp -r "it's torn" original
    run -1 skinlab rig check "it's torn" --json
    holds '[.findings[].kind] == ["seam_pairs", "head_bleed", "scaled_joints"]' <<<"$output"
    contains "$output" "check its result for the next"
    holds '.scaled_joints == ["LeftArm", "LeftForeArm"]' <<<"$output"
    eval "$(jq -r '.findings[0].mend' <<<"$output")"
    diff -r original "it's torn"
    run -1 skinlab rig check mended --json
    holds '.findings[0].mend | endswith("-o mended-again")' <<<"$output"
    skinlab rig fix-head mended -o head
    skinlab rig fix-scale head -o sound
    run -0 skinlab rig check sound
    cmp original/mesh.obj sound/mesh.obj
    cmp original/inverse_bind.json head/inverse_bind.json
    cmp head/weights.json sound/weights.json
}

@test "check counts and places vertices with no weight or a wrong sum" {
    skinlab generate tube:vertices=50 -o rig
    jq '.vertices[8].weights |= map(0) | .vertices[9].weights |= map(. / 2)' rig/weights.json >edited
    mv edited rig/weights.json
    run -1 skinlab rig check rig --json
    holds '.unweighted == 1 and .unnormalised == 1' <<<"$output"
    contains "$output" "vertex 8 at"
    contains "$output" "sums to 0.5"
    skinlab rig stress rig --picture rig.png
    eval "$(jq -r '.findings[1].mend' <<<"$output")"
    run -1 skinlab rig check mended --json
    holds '.unweighted == 1 and .unnormalised == 0' <<<"$output"
}

@test "stress shows a gap where no edge stretches, and weld closes it" {
    skinlab rig stress humanoid:vertices=2k,split-seams=100 --json --picture torn.png >torn.json
    holds '.stretch_max < 1.001 and .seam_gap > 0.1 and .joints[0].seam_gap == .seam_gap' torn.json
    [[ $(head -c 4 torn.png | tail -c 3) == PNG ]]
    skinlab rig weld humanoid:vertices=2k,split-seams=100 -o welded --json | holds '.seam_pairs == 0'
    skinlab rig stress welded --json | holds '.seam_gap == 0'
    skinlab rig stress welded --clip walk --json | holds '.seam_gap == 0 and .stretch_max > 1'
}

@test "an additive layer shows the threefold error until fix-scale" {
    skinlab rig stress "$faulty" --additive --json |
        holds '(.additive_gain - 3 | fabs) < 1e-4 and .joints[0].name == "LeftForeArm"'
    skinlab rig fix-scale "$faulty" -o fixed
    skinlab rig stress fixed --additive --json | holds '(.additive_gain - 1 | fabs) < 1e-4'
}

@test "fix-scale reports what it leaves" {
    skinlab generate tube:vertices=50,joints=3 -o rig
    jq '.bones[1].matrix[0] = 2' rig/inverse_bind.json >edited
    mv edited rig/inverse_bind.json
    run -0 skinlab rig fix-scale rig -o fixed
    contains "$output" "left scaled: Bone1, Bone2"
    run -1 skinlab rig check fixed
    contains "$output" "in the modelling tool"
    cmp <(jq . rig/inverse_bind.json) <(jq . fixed/inverse_bind.json)
}

@test "fix-head asks for joints that it cannot find, and takes them as flags" {
    skinlab generate humanoid:vertices=2k,head-bleed=60 -o rig
    jq '.bones |= map(del(.name))' rig/inverse_bind.json >edited
    mv edited rig/inverse_bind.json
    run -2 skinlab rig fix-head rig -o fixed
    contains "$output" "--head"
    [[ ! -e fixed ]]
    skinlab rig fix-head rig --head 5 --neck 4 -o fixed --json |
        holds '.head_bleed_before > 50 and .head_bleed == 0'
}

@test "bad usage names the cause and writes nothing" {
    skinlab generate tube:vertices=50 -o rig
    while IFS='|' read -r arguments cause; do
        read -ra words <<<"$arguments"
        run -2 skinlab rig "${words[@]}"
        contains "$output" "$cause"
    done <<'END'
weld rig|-o DIR
weld rig -o ./rig/|overwrite the input
weld rig -o out.gltf|.glb
check absent|absent
stress rig --joints Knee|Bone15
stress rig --clip run|sway
stress humanoid:vertices=1k --joints HeadTop_End|moves a vertex
stress rig --clip sway --additive|none of
stress rig --angle 200|-180 to 180
stress rig --picture out.jpg|.png
stress random:vertices=9 --picture out.png|no triangles
stress random:vertices=9 --additive|skeleton
END
    [[ $(ls) == rig ]]
}

@test "the smallest meshes go through every command" {
    for spec in humanoid:vertices=1 tube:vertices=1,joints=1 random:vertices=2; do
        skinlab rig check "$spec"
        skinlab rig stress "$spec" --json | holds '.stretch_max == 1 and .seam_gap == 0'
        skinlab rig weld "$spec" -o out
        skinlab rig fix-scale "$spec" -o out
    done
}

@test "run and pose mention faults in one line, and only faults" {
    for command in "pose -o out.obj" "run --kernel naive --repetitions 1 --min-time 0.001 -o out.json --dataset"; do
        read -ra words <<<"$command"
        run -0 skinlab "${words[@]}" "$faulty"
        [[ $(grep -c 'seams that tear.*skull.*scaled joints.*rig check' <<<"$output") == 1 ]]
        run -0 skinlab "${words[@]}" humanoid:vertices=2k
        [[ $output != *"rig check"* ]]
    done
}

@test "a real glTF model goes back into a .glb, repaired" {
    need_shared
    run -1 --separate-stderr skinlab rig check "$SHARED_DIR/models/cesium_man/cesium_man.gltf" --json
    holds '.unnormalised == 210 and (.findings[0].mend | endswith("mended.glb"))' <<<"$output"
    eval "$(jq -r '.findings[0].mend' <<<"$output")"
    skinlab rig check mended.glb
}
