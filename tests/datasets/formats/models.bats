#!/usr/bin/env bats
# Model files through the commands. glTF's details are in the C tests beside this file.

load ../../helpers
load meshes

ARM=$BATS_TEST_DIRNAME/arm.dae
FAULTY=$BATS_TEST_DIRNAME/faulty_arm.gltf
MODELS=$SHARED_DIR/models

# positions OBJ: a line of "x y z" for each vertex.
positions() {
    sed -n 's/^v //p' "$1"
}

# near OBJ: stdin has lines of "vertex x y z", each within 1e-5 of the diagonal of where OBJ has it.
near() {
    awk 'NR == FNR {
            if (/nan|inf/) exit
            for (k = 1; k <= 3; k++) {
                at[NR - 1, k] = $k
                if (NR == 1 || $k < low[k]) low[k] = $k
                if (NR == 1 || $k > high[k]) high[k] = $k
            }
            next
        }
        {
            gap = size = 0
            for (k = 1; k <= 3; k++) {
                gap += (at[$1, k] - $(k + 1)) ^ 2
                size += (high[k] - low[k]) ^ 2
            }
            if (!(($1, 1) in at) || /nan|inf/ || !(gap <= 1e-10 * size)) {
                print "expected", $0, "but got", at[$1, 1], at[$1, 2], at[$1, 3]
                wrong = 1
                exit
            }
            checked++
        }
        END { exit wrong || !checked }' <(positions "$1") -
}

same_mesh() {
    positions "$2" | nl -v0 | near "$1"
    [[ $(positions "$1" | wc -l) == $(positions "$2" | wc -l) ]]
    diff <(grep '^f ' "$1") <(grep '^f ' "$2") >/dev/null
}

# converts_as_it_poses MODEL FLAG...
converts_as_it_poses() {
    rm -rf rig
    skinlab pose "$@" -o posed.obj
    skinlab convert "$@" -o rig
    transformer --mesh rig/mesh.obj --bones-weights rig/weights.json --new-pose rig/pose.json \
        --inverse-bind-pose rig/inverse_bind.json --output transformed.obj --stats stats.json
    same_mesh posed.obj transformed.obj
}

@test "COLLADA plays in seconds, with the rigid part last" {
    skinlab pose "$ARM" --clip bend --time 2 -o arm.obj
    printf '%s\n' '0 0 0' '1 1 0' '.5 .5 0' '1 1 0' '1 3 0' '0 2 0' | nl -v0 | near arm.obj
    skinlab pose "$ARM" --time 1 -o arm.obj
    near arm.obj <<<'1 1.7071068 0.7071068 0'
    run ! near arm.obj <<<'1 1.7072 0.7071068 0'
}

@test "a prop stays rigid through weld and bind" {
    # Moved back by one, the prop lies on the skin.
    sed 's|<translate>1 0 0|<translate>-1 0 0|' "$ARM" >touching.dae
    skinlab convert touching.dae -o before
    run -1 skinlab rig check touching.dae
    skinlab rig weld touching.dae -o welded
    skinlab rig check welded
    diff <(jq '.vertices[3:]' before/weights.json) <(jq '.vertices[3:]' welded/weights.json)
    [[ $(skinlab rig bind 2>&1) != *-Dsolvers=true* ]] || skip "built without the solvers"
    skinlab rig bind touching.dae --solver distance --joints shoulder -o bound
    skinlab rig check bound
    diff <(jq '.vertices[3:]' before/weights.json) <(jq '.vertices[3:]' bound/weights.json)
}

@test "info lists meshes, joints, clips and influences" {
    skinlab info "$ARM" --json | jq -en 'input | .vertices == 6 and .triangles == 2
        and [.meshes[] | [.skinned, .first_vertex, .vertices]] == [[true, 0, 3], [false, 3, 3]]
        and [.joints[] | [.name, .parent, .vertices]] == [["shoulder", -1, 2], ["elbow", 0, 5]]
        and .clips == [{name: "bend", seconds: 2, channels: 3}]
        and .influences.most == 2 and .influences.vertices_by_count == [0, 5, 1]'
    run -0 skinlab info "$ARM"
    contains "$output" 'mean 1.17, most 2'
    contains "$output" '2.000         3  bend'
}

@test "convert keeps the skeleton and the clips, from any kind of rig" {
    converts_as_it_poses "$ARM" --clip 0 --time 0.7
    skinlab convert rig -o again
    diff <(skinlab info "$ARM" --json | jq 'del(.meshes)') <(skinlab info again --json | jq 'del(.meshes)')
    skinlab pose again --clip bend --time 2 -o arm.obj
    near arm.obj <<<'4 1 3 0'
    run -2 skinlab convert again -o again/
    contains "$output" "would overwrite the input"
    converts_as_it_poses tube:vertices=500
}

@test "a failed convert names the cause and writes nothing" {
    run -2 skinlab convert "$ARM" --clip wave -o rig
    contains "$output" "0 'bend'"
    head -c 900 "$ARM" >cut.dae
    run -2 skinlab convert cut.dae -o rig
    contains "$output" 'not well-formed XML, or cut short'
    run -2 skinlab convert "$ARM"
    contains "$output" '-o DIR'
    run -2 skinlab convert "$ARM" -o arm.gltf
    [[ ! -e rig && ! -e arm.gltf ]]
}

@test "the files that a model brings with it are inputs, which no output replaces" {
    printf '%s\n' 'mtllib arm.mtl' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'usemtl skin' 'f 1 2 3' >arm.obj
    echo 'newmtl skin' >arm.mtl
    run -2 skinlab pose arm.obj -o arm.mtl
    contains "$output" "would overwrite the input"
    [[ $(<arm.mtl) == 'newmtl skin' ]]
    need_assimp_models
    cp "$ASSIMP/MD5/SimpleCube.md5mesh" cube.md5mesh
    echo 'MD5Version 10' >cube.md5anim
    run -2 skinlab pose cube.md5mesh -o cube.md5anim
    contains "$output" "would overwrite the input"
}

@test "a file that crashes Assimp is an error, and the old output stays" {
    cat >bad.md5mesh <<'END'
MD5Version 10
numJoints 1
numMeshes 1

joints {
"root" -1 ( 0 0 0 ) ( 0 0 0 )
}

mesh {
shader ""
numverts 3
vert 0 ( 0 0 ) 0 1
numtris 1
tri 0 0 1 2
numweights 1
weight 0 2000000000 1 ( 0 0 0 )
}
END
    echo old >out.obj
    run -2 skinlab pose bad.md5mesh -o out.obj
    contains "$output" 'bad.md5mesh: Assimp crashed'
    [[ $(<out.obj) == old ]]
}

@test "repairs written as .glb pose as those written as a folder, and the faults are gone" {
    run -1 --separate-stderr skinlab rig check "$FAULTY" --json
    jq -en 'input | .seam_pairs == 2 and .scaled_joints != []' <<<"$output"
    skinlab rig weld "$FAULTY" -o welded
    skinlab rig weld "$FAULTY" -o welded.glb
    skinlab rig fix-scale welded.glb -o mended.glb
    skinlab rig check mended.glb
    skinlab pose welded --time 0.6 -o expected.obj
    skinlab pose mended.glb --time 0.6 -o mended.obj
    same_mesh expected.obj mended.obj
    grep -q '"materials":\[{"name":"skin"}\]' mended.glb
}

@test "the real glTF models pose as three.js poses them" {
    need_shared
    for expected in "$MODELS"/*/expected.json; do
        read -r model clip time < <(jq -r '"\(.model) \(.clip_index) \(.time)"' "$expected")
        converts_as_it_poses "${expected%/*}/$model" --clip "$clip" --time "$time"
        jq -r '.samples[] | [.index] + .posed | @tsv' "$expected" | near posed.obj
    done
}

@test "the real FBX keeps all 7 influences" {
    need_shared
    skinlab info "$MODELS/alien_fbx/alien.fbx" --json | jq -en 'input | .influences.most == 7'
    converts_as_it_poses "$MODELS/alien_fbx/alien.fbx" --clip 1 --time 0.3
}

# The positions are Irrlicht 1.8's, with z turned round and its keys blended along the arc.
@test "a real DirectX character poses as another engine poses it" {
    need_assimp_models
    converts_as_it_poses "$ASSIMP/X/BCN_Epileptic.X" --time 1
    near posed.obj <<'END'
0 -0.3746319 0.3994403 -0.1301132
2200 -0.2892195 0.4375404 0.3261691
4400 0.4665629 0.9248755 -0.1486378
6600 -0.3956833 0.6656231 -0.2345167
8800 -0.3077553 0.7438685 -0.2073816
13200 0.2400369 -0.1698590 -0.1851980
END
}

@test "Assimp's other skinned models move with their clips" {
    need_assimp_models
    for model in FBX/{huesitos,animation_with_skeleton}.fbx X/Testwuson.X \
        Collada/box_nested_animation.dae glTF2/simple_skin/simple_skin.gltf; do
        clip=$(skinlab info "$ASSIMP/$model" --json | jq '[.clips[].seconds] | index(max)')
        skinlab pose "$ASSIMP/$model" --clip "$clip" -o start.obj
        converts_as_it_poses "$ASSIMP/$model" --clip "$clip" --time 0.4
        run -1 cmp -s start.obj posed.obj
    done
}

@test "what Assimp reads wrongly is refused" {
    need_assimp_models
    for model in IQM/mrfixit.iqm MD2/sydney.md2 BLEND/HUMAN.blend 'MDL/MDL (HL1)/man.mdl'; do
        run -2 skinlab info "$ASSIMP/$model"
        contains "$output" 'not a format that is read'
    done
    run -2 skinlab info "$ASSIMP/X/anim_test.x"
    contains "$output" "weights on joint 'joint3', which the file does not hold"
}

@test "an SMD is read at rest, and refused with a clip" {
    frame=('0 0 0 0 0 0 0.5' '1 1 0 0 0.3 0.2 1')
    smd() {
        printf '%s\n' 'version 1' nodes '0 "shoulder" -1' '1 "elbow" 0' end skeleton 'time 0' "$@" end \
            triangles skin '0 0 0 0 0 0 1 0 0' '1 2 0 0 0 0 1 0 0' '0 1 1 0 0 0 1 0 0 2 0 0.5 1 0.5' end >arm.smd
    }
    smd "${frame[@]}"
    skinlab pose arm.smd -o arm.obj
    printf '%s\n' '0 0 0' '2 0 0' '1 1 0' | nl -v0 | near arm.obj
    skinlab info arm.smd --json | jq -e '[.joints[] | [.parent, .vertices]] == [[-1, 2], [0, 2]]'
    smd "${frame[@]}" 'time 1' "${frame[@]}"
    run -2 skinlab info arm.smd
    contains "$output" 'clips of .smd files are not read'
}
