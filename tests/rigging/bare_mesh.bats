#!/usr/bin/env bats
# docs/fitting.md from start to end: a bare mesh gets a skeleton, weights and another file's clip.
load ../helpers

# animate MESH MARKERS CLIPS [FLAG OF BIND...]: writes hero.glb, and prints what three.js makes of it.
animate() {
    skinlab rig fit "$1" --markers "$2" -o fitted.glb >&2
    skinlab rig bind fitted.glb --clips "$3" "${@:4}" -o hero.glb >&2
    node "$BATS_TEST_DIRNAME/three_strain.mjs" hero.glb
}

whole='.twins > 100 and .gap < 1e-6 and .travel > 0.05 and .stretch < 2'

@test "a bare OBJ walks in three.js without a tear, which it has unless welded" {
    need_node three gltf-validator
    skinlab generate humanoid:vertices=2000 -o source
    skinlab convert source -o walk.glb
    awk '$1 == "v" { $2 *= 110; $3 *= 100; $4 *= 130 } 1' source/mesh.obj >body.obj
    cat >markers.json <<'END'
{"hips": [0, 98, 0], "head": [0, 158, 0], "left_wrist": [77, 141, -3], "right_wrist": [-77, 141, -3],
 "left_ankle": [11, 8, -3], "right_ankle": [-11, 8, -3]}
END
    animate body.obj markers.json walk.glb | jq -se "length == 1 and all($whole)"
    skinlab rig check hero.glb
    node "$SOURCE_DIR/tests/datasets/formats/three_oracle.mjs" hero.glb | jq -se '.[0] | .right and .issues == []'
    animate body.obj markers.json walk.glb --no-weld | jq -se '.[0].gap > 1e-3'
}

@test "an artist's unrigged human does too, with a clip made for another skeleton" {
    need_shared
    need_node three gltf-validator
    local human=$SHARED_DIR/characters/unrigged-human
    skinlab rig fit "$human.glb" --markers "$human.markers.json" \
        --template "$SHARED_DIR/models/mannequiny/mannequiny.glb" -o fitted.glb
    skinlab rig bind fitted.glb -o hero.glb
    node "$BATS_TEST_DIRNAME/three_strain.mjs" hero.glb | jq -se "length == 1 and all($whole)"
    skinlab convert humanoid:vertices=1000 -o walk.glb
    animate "$human.glb" "$human.markers.json" walk.glb | jq -se "length == 1 and all($whole)"
    skinlab rig check hero.glb
}
