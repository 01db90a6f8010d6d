#!/usr/bin/env bats
# rig bind, rig fit and rig bakeoff, as users call them.
load ../../helpers

body=humanoid:vertices=1500
tube=tube:vertices=400,joints=4

write_markers() {
    cat >markers.json <<'END'
{"hips": [0, 0.98, 0], "head": [0, 1.58, 0],
 "left_wrist": [0.7, 1.41, -0.02], "right_wrist": [-0.7, 1.41, -0.02],
 "left_ankle": [0.1, 0.08, -0.02], "right_ankle": [-0.1, 0.08, -0.02]}
END
}

# refused MESSAGE ARGUMENT...
refused() {
    run -2 skinlab rig "${@:2}" -o out
    contains "$output" "$1"
    [[ ! -e out ]]
}

@test "bind gives a torn rig sound weights by heat, and leaves the mesh alone" {
    skinlab generate "$body,split-seams=100" -o torn
    skinlab rig bind torn -o out --json | jq -e '.solver == "heat" and .seam_pairs == 0'
    skinlab rig check out
    cmp torn/mesh.obj out/mesh.obj
}

@test "without welding, heat tears seams and distance does not" {
    skinlab rig bind "$body" --solver heat --no-weld -o heat
    run -1 skinlab rig check heat --json
    jq -e '.seam_pairs > 0' <<<"$output"
    skinlab rig bind "$body" --solver distance --no-weld -o distance
    skinlab rig check distance --json | jq -e '.seam_pairs == 0'
}

@test "a rig needs no weights.json, and --joints and --max-influences limit the new weights" {
    skinlab generate "$body" -o bare
    rm bare/weights.json
    skinlab rig bind bare --joints 'Hips, *UpLeg,1' --max-influences 2 -o out --json | jq -e '.l1 == null'
    jq -e '[.vertices[].bone_indices | length] | max == 2' out/weights.json
    jq -e --slurpfile skeleton out/inverse_bind.json \
        '[.vertices[].bone_indices[]] | unique | map($skeleton[0].bones[.].name) | sort ==
         ["Hips", "LeftUpLeg", "RightUpLeg", "Spine"]' out/weights.json
}

@test "where the default template does not fit, bind says so and uses heat" {
    run -0 --separate-stderr skinlab rig bind "$tube" --solver template -o heat --json
    jq -e '.solver == "heat"' <<<"$output"
    # shellcheck disable=SC2154 # run sets it
    contains "$stderr" "using heat instead"
    refused "does not fit" bind "$tube" --template "$body"
    refused "does not fit" bind "$tube" --solver nearest
}

@test "a template that is named is used, also as the start of dem-bones" {
    skinlab rig bind "$body" --template "$body" -o out --json | jq -e '.solver == "template" and .l1 < 0.01'
    skinlab rig bind "$body" --solver dem-bones --template "$body" -o out --json | jq -e '.l1 < 0.1'
    skinlab rig bind "$body" --solver dem-bones -o out --json | jq -e '.l1 > 0.2'
}

@test "a large head gets no spine weight, nor a joint that was not asked for" {
    skinlab generate "$body" -o big
    awk '$1 == "v" && $3 > 1.54 { $2 *= 6; $4 *= 6 } 1' big/mesh.obj >mesh.obj
    mv mesh.obj big
    skinlab rig bind big --solver distance -o plain
    run -1 skinlab rig check plain
    contains "$output" fix-head
    skinlab rig bind big --joints 'Hips,Spine*,Head,Left*,Right*' --max-influences 2 -o out
    skinlab rig check out
    jq -e 'all(.vertices[].bone_indices; length <= 2 and index(4) == null)' out/weights.json
    skinlab rig bind big -o out
    skinlab rig check out
}

@test "a joint map matches joints whose names say nothing" {
    skinlab generate "$body" -o named
    cp -r named nameless
    jq '.bones |= [to_entries[] | .value + {name: "node\(.key)"}]' named/inverse_bind.json >nameless/inverse_bind.json
    jq '[.bones | to_entries[] | {(.value.name): "node\(.key)"}] | add' named/inverse_bind.json >map.json
    skinlab rig bind nameless --joint-map map.json -o mapped --json | jq -e '.solver == "template" and .l1 < 0.1'
    echo '{"Hipz": "node0"}' >map.json
    refused Hipz bind nameless --joint-map map.json
}

@test "dem-bones reads frames with and without poses, and says when they teach it nothing" {
    mkdir frames
    for time in 0.1 0.3 0.55 0.8; do
        skinlab convert "$tube" --time "$time" -o rig
        skinlab pose rig -o "frames/$time.obj"
        cp rig/pose.json "frames/$time.json"
    done
    run -0 skinlab rig bind rig --solver dem-bones --frames frames -o learnt
    contains "$output" "taught dem-bones nothing"
    rm frames/0.3.json
    refused 0.3.json bind rig --solver dem-bones --frames frames
    rm frames/*.json
    skinlab rig bind rig --solver dem-bones --frames frames -o learnt
    skinlab rig check learnt
    refused "400 vertices, but the rig has 1500" bind "$body" --solver dem-bones --frames frames
}

@test "check suggests fill for a few unweighted vertices, and it changes no other" {
    skinlab generate "$body" -o sound
    cp -r sound holed
    jq '.vertices |= [to_entries[] | if .key % 40 == 7 then {bone_indices: [], weights: []} else .value end]' \
        sound/weights.json >holed/weights.json
    run -1 skinlab rig check holed --json
    contains "$(jq -r '.findings[0].mend' <<<"$output")" "rig fill"
    skinlab rig fill holed -o filled --json | jq -e '.changed_vertices == 38 and .unweighted == 0'
    skinlab rig check filled
    jq -es 'def dense: [.bone_indices, .weights] | transpose | map({(.[0] | tostring): .[1]}) | add;
        map(.vertices) | transpose | to_entries
        | all(.key % 40 == 7 or .value[0] == .value[1])
          and (map(select(.key % 40 == 7).value | map(dense) | . as [$own, $new]
               | [$own | to_entries[] | [.value, $new[.key] // 0] | min] | add) | add / length > 0.85)' \
        sound/weights.json filled/weights.json
    jq '.vertices[].weights |= map(0)' sound/weights.json >holed/weights.json
    run -1 skinlab rig check holed
    contains "$output" "rig bind"
    refused "rig bind" fill holed
}

@test "bind refuses bad flags" {
    refused biharmonic bind "$tube" --solver hot
    refused --max-influences bind "$tube" --max-influences 0
    refused --resolution bind "$tube" --solver voxel --resolution 9999
    refused "lower --resolution" bind "$tube" --solver biharmonic --resolution 400
    refused Tail bind "$tube" --joints Tail
    refused dem-bones bind "$tube" --solver heat --frames .
}

@test "fit and bind take a bare OBJ to a character that pose bends" {
    skinlab generate "$body" -o source
    write_markers
    skinlab rig fit source/mesh.obj --markers markers.json -o fitted --json | jq -e '.markers == 6'
    skinlab rig bind fitted -o bound
    skinlab rig check bound
    skinlab pose bound --time 0.3 -o posed.obj
    # The hands come down from 0.9 out.
    awk '$1 == "v" && $2 > widest { widest = $2 } END { exit !(widest > 0.2 && widest < 0.5) }' posed.obj
}

@test "fit names a marker that it moves, and only that one" {
    write_markers
    jq '.left_wrist[1] = 1.46 | .right_wrist[1] = 1.428' markers.json >outside.json
    run -0 --separate-stderr skinlab rig fit "$body" --markers outside.json -o out --json
    jq -e '.moved_markers | length == 1 and (.[0] | .marker == "left_wrist" and .name == "LeftHand"
        and .distance > 0.02 and .distance < 0.05)' <<<"$output"
    contains "$stderr" '"left_wrist" is not inside'
}

@test "fit names what is wrong with the markers" {
    write_markers
    refused --markers fit "$body"
    while IFS='|' read -r edit message; do
        jq "$edit" markers.json >bad.json
        refused "$message" fit "$body" --markers bad.json
    done <<'END'
del(.left_ankle)|no marker for left_ankle
.nose = [0, 1.6, 0.1]|"nose" is no joint
.head = [0, "1.6", 0]|three numbers
.head = [0, 158, 0]|far from the mesh
.LeftHand = .left_wrist|marked already
map_values([0, .[1], 0])|not in one line
. + {left_ankle: .right_ankle, right_ankle: .left_ankle}|left and right are the character's own
.left_ankle = .right_ankle|in one place
[.[]]|an object
END
}

@test "fit warns when left and right are the viewer's" {
    write_markers
    run -0 skinlab rig fit "$body" --markers markers.json -o right
    [[ $output != *"faces away"* ]]
    jq 'map_values(.[0] *= -1)' markers.json >swapped.json
    run -0 skinlab rig fit "$body" --markers swapped.json -o backwards
    contains "$output" "faces away"
}

@test "bakeoff has a row for every solver that applies, and draws them" {
    run -0 --separate-stderr skinlab rig bakeoff "$body" --resolution 24 --picture all.png --json
    jq -e '[.solvers[].solver] == ["distance", "voxel", "heat", "biharmonic", "nearest", "template", "dem-bones"]
        and all(.solvers[]; .seam_gap == 0 and .stretch_p99 > 1 and .l1 > 0 and .ns_per_vertex > 0)
        and .own.stretch_p99 > 1' <<<"$output"
    [[ $(head -c 4 all.png | tail -c 3) == PNG ]]
    run -0 skinlab rig bakeoff "$tube" --solver heat,nearest
    contains "$output" "skipping nearest"
    contains "$output" $'\nheat '
}

@test "bakeoff says on which joints the solvers differ" {
    # For one solver and the rig's own weights, the spreads are the L1 split by joint.
    skinlab rig bakeoff "$body" --solver heat --json | jq -e '
        ([.joints[].spread] | . == (sort | reverse)) and
        (([.joints[].spread] | add) / 1500 - .solvers[0].l1 | fabs) < 1e-4 and
        (([.joints[].weight.heat] | add) - 1500 | fabs) < 0.01'
    run -0 skinlab rig bakeoff "$body" --solver heat,distance
    contains "$output" "differ most"
}
