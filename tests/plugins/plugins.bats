#!/usr/bin/env bats
# The example programs and the Ogre peer.

load ../helpers

need_ogre() {
    ogre=$BUILD_DIR/plugins/ogre.so
    [[ -f $ogre ]] || skip "Ogre is not installed"
}

@test "the example bends its bar" {
    run -0 "$BUILD_DIR/examples/skin"
    [ "$output" = $'0 0 0\n1 0 0\n1 1 0' ]
}

@test "the example of a whole frame morphs, bends and packs its strip" {
    run -0 "$BUILD_DIR/examples/frame"
    # At the bend, the normal is (-361, 361, 0) / 511. The tangents' sign is -1.
    diff - <(echo "$output") <<'END'
the last triangle:
1 0 1  normal 0005a697  tangent c005a569  uv 1 1
0.5 1 1  normal 00000201  tangent c007fc00  uv 2 1
0.5 1 0  normal 00000201  tangent c007fc00  uv 2 0
box: 0 0 0 to 1 1 1
END
}

@test "the example plugin is right, and declines what it cannot do" {
    run -0 skinlab run --plugin "$BUILD_DIR/examples/example.so" --kernel example --no-limits \
        --dataset humanoid:vertices=2k --dataset random:vertices=100,influences=5 \
        --repetitions 1 --min-time 0.001 -o out.json
    jq -e '.benchmarks[0] | .kernel == "example" and .max_error <= 1' out.json
    jq -e '.skipped | length == 1 and (.[0].reason | contains("at most 4"))' out.json
}

@test "ogre morphs, packs and bounds, in any order" {
    need_ogre
    run -0 skinlab verify --plugin "$ogre" --kernel ogre --dataset humanoid:vertices=1001,morphs=7 --morphs on \
        --outputs positions,normals --order authored,shuffled,prepared --directions float,snorm10 --bounds --threads 1,2
    contains "${lines[-1]}" "24 ok, 0 declined"
}

@test "ogre is right in both layouts, on threads too" {
    need_ogre
    run -0 skinlab verify --plugin "$ogre" --kernel ogre --dataset humanoid:vertices=1..5k \
        --outputs positions,normals --layout packed,interleaved --threads 1,max
    [[ ${lines[-1]} == [1-9]*" ok, 0 declined"* ]]
}

@test "ogre declines what it would get wrong" {
    need_ogre
    run -2 skinlab verify --plugin "$ogre" --kernel ogre --outputs positions,tangents \
        --dataset random:vertices=100,influences=5 --dataset random:vertices=100,joints=257
    contains "$output" "at most 4 influences"
    contains "$output" "at most 256 joints"
    contains "$output" "does not do tangents"

    skinlab generate tube:vertices=100 -o rig
    sed -i '0,/^vn .*/s//vn 0 0 0/' rig/mesh.obj
    run -0 skinlab verify --plugin "$ogre" --kernel ogre --dataset rig --outputs positions,normals
    contains "$output" "1 ok, 1 declined"
}
