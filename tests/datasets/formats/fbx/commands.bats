#!/usr/bin/env bats
# FBX files through the commands. The format's details are in the C tests beside this file.

load ../../../helpers
load meshes

# same_motion A B: at rest, and between the keys.
same_motion() {
    local time
    for time in '' 0.37 0.81; do
        skinlab pose "$1" ${time:+--time "$time"} -o "first$time.obj"
        skinlab pose "$2" ${time:+--time "$time"} -o "second$time.obj"
        same_mesh "first$time.obj" "second$time.obj"
    done
    run ! same_mesh first0.37.obj first0.81.obj
}

@test "a joint scaled by 3 under Maya's compensation is found, mended as FBX, and poses the same" {
    for encoding in text binary binary7500 text6100 binary6100; do
        make_fbx "$encoding" scaled >arm.fbx
        run -1 skinlab rig check arm.fbx
        contains "$output" 'lower (uniform, local 3, global 3)'
        contains "$output" "fix-scale 'arm.fbx' -o mended.fbx"
        run -0 skinlab rig fix-scale arm.fbx -o mended.fbx
        [[ $output == 'removed the scale of lower, hand' ]]
        skinlab rig check mended.fbx
        same_motion arm.fbx mended.fbx
        cmp -n 27 arm.fbx mended.fbx
    done
}

@test "the mended file has its inheritance still, and a scale of 1" {
    make_fbx text scaled >arm.fbx
    skinlab rig fix-scale arm.fbx -o mended.fbx
    [[ $(grep -c 'InheritType.*,2$' mended.fbx) == 3 ]]
    [[ $(grep 'P: "Lcl Scaling"' mended.fbx) == *',1,1,1' ]]
}

@test "bind gives a mesh beside a skeleton its skin" {
    need_solvers
    make_fbx binary unbound >arm.fbx
    run -1 skinlab rig check arm.fbx
    skinlab rig bind arm.fbx --solver distance -o bound.fbx
    skinlab rig bind arm.fbx --solver distance -o bound
    skinlab rig check bound.fbx
    same_motion bound bound.fbx
}

@test "weld closes a seam, and leaves a sound file as it is" {
    make_fbx text textured >arm.fbx
    skinlab rig weld arm.fbx -o same.fbx
    cmp arm.fbx same.fbx
    # The second ring is moved onto the first, whose weights differ.
    sed '/Vertices:/{n;s/,0.5,\(-\?0.5\),\(-\?0.5\),0.5,\(-\?0.5\),\(-\?0.5\),0.5,\(-\?0.5\),\(-\?0.5\),0.5,\(-\?0.5\),0.5,1,/,0,\1,\2,0,\3,\4,0,\5,\6,0,\7,0.5,1,/}' \
        arm.fbx >torn.fbx
    run -1 skinlab rig check torn.fbx
    skinlab rig weld torn.fbx -o welded.fbx
    skinlab rig weld torn.fbx -o welded
    skinlab rig check welded.fbx
    same_motion welded welded.fbx
}

@test "convert keeps curves and blend shapes between their keys" {
    make_fbx binary random 7 >random.fbx
    make_fbx binary textured >shaped.fbx
    for name in random shaped; do
        skinlab convert "$name.fbx" -o "$name"
        same_motion "$name.fbx" "$name"
    done
}

@test "a .glb gets the texture that lies beside the FBX" {
    make_fbx binary textured >arm.fbx
    mkdir maps
    printf '\x89PNG\r\n\x1a\nthe weave' >maps/weave.png
    skinlab convert arm.fbx -o arm.glb
    grep -a 'the weave' arm.glb >/dev/null
    same_motion arm.fbx arm.glb
}

@test "only an FBX goes out as FBX, and never over itself" {
    make_fbx binary scaled >arm.fbx
    cp arm.fbx copy.fbx
    run -2 skinlab rig weld humanoid -o out.fbx
    contains "$output" 'needs an FBX file as the input'
    run -2 skinlab rig fit arm.fbx --markers none.json -o out.fbx
    contains "$output" 'a new skeleton cannot go into an FBX file'
    run -2 skinlab rig fix-scale arm.fbx -o ./arm.fbx
    cmp arm.fbx copy.fbx
    [[ ! -e out.fbx ]]
}

@test "a real character goes back with new weights" {
    need_shared
    need_solvers
    alien=$SHARED_DIR/models/alien_fbx/alien.fbx
    skinlab rig bind "$alien" --solver distance -o bound.fbx
    skinlab rig bind "$alien" --solver distance -o bound
    skinlab rig fix-scale bound.fbx -o mended.fbx
    for rig in bound mended.fbx; do
        skinlab pose "$rig" --clip 1 --time 0.3 -o "$rig.obj"
        awk '$1 == "v" { print $1, $2 / 100, $3 / 100, $4 / 100 }' "$rig.obj" >"$rig.metres"
    done
    same_mesh bound.metres mended.fbx.metres
}
