#!/usr/bin/env bats
# -o FILE.glb through the commands. glb_readers.bats has other programs open such files.

load ../../helpers
load meshes

# poses_alike A B FLAG...
poses_alike() {
    skinlab pose "$1" "${@:3}" -o a.obj
    skinlab pose "$2" "${@:3}" -o b.obj
    covers a.obj b.obj
    covers b.obj a.obj
}

@test "a generated rig keeps its joints, morphs and clip" {
    rig=humanoid:vertices=600,morphs=3
    run -0 skinlab convert $rig -o rig.glb
    contains "$output" "the rig's own pose is left out"
    poses_alike $rig rig.glb --time 0.37
    names='[.joints[] | [.name, .parent]], [.morphs[].name], [.clips[] | [.name, .seconds]]'
    diff <(skinlab info $rig --json | jq "$names") <(skinlab info rig.glb --json | jq "$names")
}

@test "a folder of matrices alone opens in its pose" {
    cp -r "$BATS_TEST_DIRNAME/../fixtures/format1" rig
    rm rig/rig.json
    skinlab convert rig -o rig.glb
    poses_alike rig rig.glb
}

@test "a repair of COLLADA has its texture, found beside it and made a PNG" {
    textured_arm
    run -0 --separate-stderr skinlab rig weld arm.dae -o arm.glb
    [[ -z $stderr ]]
    poses_alike arm.dae arm.glb --time 1.3
    glb_json arm.glb | jq -e '.images[0].mimeType == "image/png"
        and .materials[0].pbrMetallicRoughness.baseColorTexture.index == 0
        and ([.meshes[].primitives[].material] == [0, 0])'
    grep -qa IHDR arm.glb
}

@test "a texture that is missing, is cut short, is no image or lies elsewhere is named" {
    textured_arm
    mkdir model
    sed 's|file:///C:/art/skin.tga|../Skin.TGA|' arm.dae >model/arm.dae
    run -0 skinlab convert model/arm.dae -o arm.glb
    contains "$output" "Skin.TGA, from outside the model's folder"
    truncate -s -1 Skin.TGA
    run -0 skinlab convert arm.dae -o arm.glb
    contains "$output" "skin.tga': it is cut short"
    echo 'private words' >Skin.TGA
    run -0 skinlab convert arm.dae -o arm.glb
    contains "$output" "skin.tga': it is not PNG or JPEG"
    run -1 grep -a private arm.glb
    rm Skin.TGA
    run -0 skinlab convert arm.dae -o arm.glb
    contains "$output" "skin.tga': it is neither at that path nor beside the model"
    glb_json arm.glb | jq -e '.images == null and .materials[0].name == "skin"'
}

@test "an OBJ keeps its materials and UV seams, as a file and as a folder's mesh" {
    textured_arm
    mkdir rig 'rig/my maps'
    mv Skin.TGA 'rig/my maps/skin 1.tga'
    printf '%s\r\n' $'\xef\xbb\xbfnewmtl red' 'Kd 1 0 0' 'd 0.5' 'newmtl skin' 'Kd 0 0 0' \
        'map_Kd -clamp on -mm 0 1 my maps\skin 1.tga' 'map_Ks shine.png' >'rig/my looks.mtl'
    printf '%s\n' 'mtllib my looks.mtl' 'v 0 0 0' 'v 1 0 0' 'v 1 1 0' 'v 0 1 0' 'vt 0 0' 'vt 1 0.25' \
        'usemtl skin' 'f 1/1 2/1 3/1' 'f 1/2 3/1 4/1' 'usemtl red' 'f 2/1 4/1 3/1' >rig/mesh.obj
    identity='1,0,0,0, 0,1,0,0, 0,0,1,0'
    echo "[[$identity, 0,0,0,1], [$identity, 0,0,0,1]]" >rig/inverse_bind.json
    echo "[[$identity, 0,0,0,1], [$identity, 0,0,5,1]]" >rig/pose.json
    jq -n '{vertices: [1, 0, 0, 0] | map({joints: [.], weights: [1]})}' >rig/weights.json
    for source in rig/mesh.obj rig; do
        run -0 skinlab convert $source -o out.glb
        contains "$output" 'textures other than colour, normal and emission maps'
        poses_alike $source out.glb
        glb_json out.glb | jq -e '. as $file
            | [.meshes[0].primitives[] | [.material, $file.accessors[.attributes.POSITION].count]]
                == [[0, 5], [1, 3]]
            and [.materials[] | [.alphaMode, (.pbrMetallicRoughness | .baseColorFactor, .baseColorTexture.index)]]
                == [[null, [1, 1, 1, 1], 0], ["BLEND", [1, 0, 0, 0.5], null]]'
        grep -qx 'vt 1 0.25' b.obj
    done
    [[ $(grep -cx 'v 0 0 5' b.obj) == 2 ]]
    rm 'rig/my looks.mtl'
    run -0 skinlab convert rig -o out.glb
    contains "$output" 'materials whose .mtl file is missing'
}

@test "fix-scale leaves no transform on the skinned mesh's node" {
    scaled_arm
    skinlab rig fix-scale arm.gltf -o leaf.glb
    poses_alike arm.gltf leaf.glb --time 0.6
    glb_json leaf.glb | jq -e '[.nodes[] | select(.skin) | keys] == [["mesh", "name", "skin"]]'
    # A node with a child needs its scale, so the mesh moves to one that has none.
    jq '.nodes[2].children = [3] | del(.nodes[1].children)' arm.gltf >parent.gltf
    skinlab rig fix-scale parent.gltf -o parent.glb
    poses_alike parent.gltf parent.glb --time 0.6
    glb_json parent.glb | jq -e '[.nodes[] | select(.skin) | keys] == [["mesh", "skin"]]'
}

@test "clips from another file join those that the glTF has" {
    arm=$BATS_TEST_DIRNAME/faulty_arm.gltf
    sed 's/name="bend"/name="other"/' "$BATS_TEST_DIRNAME/arm.dae" >clip.dae
    skinlab convert "$arm" --clips clip.dae -o both.glb
    glb_json both.glb | jq -e '[.animations[].name] == ["other", "bend"] and .asset.extras != null'
    poses_alike "$arm" both.glb --clip bend --time 0.6
    skinlab pose "$arm" --clips clip.dae --time 1.5 -o a.obj
    skinlab pose both.glb --time 1.5 -o b.obj
    covers a.obj b.obj
}

@test "a fitted skeleton goes through .glb to bind, with the mesh's material" {
    [[ $(skinlab rig bind 2>&1) != *-Dsolvers=true* ]] || skip "built without the solvers"
    skinlab generate humanoid:vertices=1500 -o human
    { printf '%s\n' 'mtllib skin.mtl' 'usemtl skin' && cat human/mesh.obj; } >human.obj
    printf '%s\n' 'newmtl skin' 'Kd 1 0.5 0' >skin.mtl
    skinlab convert human.obj -o bare.glb
    echo '{"hips": [0, 0.98, 0], "head": [0, 1.58, 0],
        "left_wrist": [0.7, 1.41, -0.02], "right_wrist": [-0.7, 1.41, -0.02],
        "left_ankle": [0.1, 0.08, -0.02], "right_ankle": [-0.1, 0.08, -0.02]}' >markers.json
    for mesh in human.obj bare.glb; do
        run -0 skinlab rig fit $mesh --markers markers.json -o fitted.glb
        contains "$output" 'all follow the root joint'
        skinlab rig bind fitted.glb --solver heat -o bound.glb
        skinlab info bound.glb --json | jq -e --argjson template "$(skinlab info human --json)" \
            '(.joints | length) == ($template.joints | length) and .clips[0].name == "walk"
            and ([.joints[] | select(.vertices > 0)] | length) > 20'
        glb_json bound.glb | jq -e '.materials[.meshes[0].primitives[0].material].pbrMetallicRoughness
            .baseColorFactor == [1, 0.5, 0, 1]'
    done
}

@test "a small file whose tables would pass 4 GiB is refused before they are made" {
    # One point of 99,000 is on 8,000 joints.
    awk 'BEGIN {
        print "; FBX 7.4.0\nObjects: { Model: 1,mesh Deformer: 3,skin,Skin Geometry: 2,mesh,Mesh { Vertices:"
        for (i = 0; i < 99000; i++) print "0,0,0"
        print "PolygonVertexIndex:"
        for (i = 0; i < 99000; i += 3) print i, i + 1, -i - 3
        print "}"
        for (i = 10; i < 8010; i++)
            print "Model:", i, "joint Deformer:", -i, "joint,Cluster { Indexes: 0 Weights: 1 }"
        print "} Connections: { C: OO,2,1 C: OO,3,2"
        for (i = 10; i < 8010; i++) print "C: OO", i, -i, "C: OO", -i, 3
        print "}"
    }' >weights.fbx
    run -2 skinlab convert weights.fbx -o out.glb
    contains "$output" 'as many weights as the one with the most would pass the 4 GiB'
    # 10,000 morphs have 12 keys each, and no two at one time.
    skinlab convert humanoid:vertices=600,morphs=1 -o rig
    jq -c '.morphs = [range(10000) | {name: "m"}]
        | .morph_targets = [range(10000) | {morph: ., vertices: [0], positions: [1, 0, 0]}]
        | .clips[0].morph_channels = [range(10000) as $morph | {morph: $morph, interpolation: "linear",
            times: [range(12) | (. + $morph / 10000) / 12], values: [range(12) | . % 2]}]' \
        rig/rig.json >keyed.json
    mv keyed.json rig/rig.json
    run -2 skinlab convert rig -o out.glb
    contains "$output" 'whenever one has a key would pass the 4 GiB'
    [[ ! -e out.glb ]]
}

@test "a folder names what it leaves out, and no .glb replaces its source" {
    run -0 skinlab convert "$BATS_TEST_DIRNAME/faulty_arm.gltf" -o rig
    contains "$output" "leaves out the source's materials"
    skinlab convert rig -o rig.glb
    cp rig.glb before.glb
    run -2 skinlab convert rig.glb -o ./rig.glb
    cmp rig.glb before.glb
}
