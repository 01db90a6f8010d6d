#!/usr/bin/env bats
# Khronos's validator, three.js and Blender open what -o FILE.glb writes.

load ../../helpers
load meshes

# three_agrees GLB SOURCE [TEST]: the validator has no error or warning, and three.js poses the file
# as skinlab poses the source.
three_agrees() {
    need_node three gltf-validator
    node "$BATS_TEST_DIRNAME/three_oracle.mjs" "$1" "$2" | tee /dev/stderr |
        jq -e ".right and (${3:-.issues == []})"
}

# blender_agrees GLB SOURCE SECONDS
blender_agrees() {
    need_program blender
    HOME=$PWD blender -b --factory-startup --python-exit-code 1 \
        -P "$BATS_TEST_DIRNAME/blender_oracle.py" -- "$1" "$3" blender.obj
    skinlab pose "$2" --time "$3" -o posed.obj
    covers blender.obj posed.obj
    covers posed.obj blender.obj
}

@test "three.js: a textured COLLADA, and a pose that is wrong" {
    textured_arm
    skinlab convert arm.dae -o arm.glb
    three_agrees arm.glb arm.dae '.issues == [] and .textured == ["skin"] and .clips == [["bend", 2]]'
    sed 's|<translate>1 0 0|<translate>1.001 0 0|' arm.dae >moved.dae
    run ! three_agrees arm.glb moved.dae
}

@test "three.js: morphs, and more than four influences" {
    skinlab convert humanoid:vertices=600,morphs=3 -o human.glb
    three_agrees human.glb human.glb
    skinlab convert tube:vertices=200,influences=7 -o tube.glb
    glb_json tube.glb | jq -e '.meshes[0].primitives[0].attributes.JOINTS_1'
    three_agrees tube.glb tube.glb
}

@test "three.js: fix-scale draws no new warning from the validator" {
    scaled_arm
    skinlab rig fix-scale arm.gltf -o arm.glb
    three_agrees arm.glb arm.gltf \
        '.issues == ["NODE_SKINNED_MESH_NON_ROOT", "ACCESSOR_JOINTS_USED_ZERO_WEIGHT"]' # the source's
}

@test "three.js: real characters of FBX, COLLADA and DirectX" {
    need_assimp_models
    for model in FBX/huesitos.fbx Collada/library_animation_clips.dae X/Testwuson.X; do
        skinlab convert "$ASSIMP/$model" -o model.glb
        three_agrees model.glb "$ASSIMP/$model"
    done
}

@test "three.js: the model cases, but for those that glTF cannot hold" {
    need_shared
    for model in "$SHARED_DIR"/cases/{dae,fbx}-*/input.*; do
        skinlab convert "$model" -o model.glb 2>warnings
        grep 'dual quaternions' warnings || three_agrees model.glb "$model"
    done
}

@test "Blender: bones, a texture and a clip" {
    textured_arm
    skinlab convert arm.dae -o arm.glb
    blender_agrees arm.glb arm.dae 1.5
    diff <(printf '# %s\n' 'bone shoulder' 'bone elbow' 'image 2 1') <(grep '^#' blender.obj)
}

@test "Blender: shape keys" {
    skinlab convert humanoid:vertices=600,morphs=3 -o human.glb
    blender_agrees human.glb human.glb 0.5
    [[ $(grep -c '^# shape' blender.obj) == 4 ]]
}

@test "a repair leaves no sum that is too many roundings off for the validator" {
    skinlab convert tube:vertices=200,influences=1 -o tube.glb
    # The first two vertices get the weights 0.5 and 0.9999995 in place of 1.
    perl -0777 -pe '$whole = pack "f<8", 1, 0, 0, 0, 1, 0, 0, 0;
        s/\Q$whole/pack "f<8", 0.5, 0, 0, 0, 0.9999995, 0, 0, 0/e' tube.glb >off.glb
    skinlab rig weld --normalise off.glb -o repaired.glb --json | jq -e '.normalised_vertices == 1'
    three_agrees repaired.glb tube.glb '.issues | index("ACCESSOR_WEIGHTS_NON_NORMALIZED") | not'
}
