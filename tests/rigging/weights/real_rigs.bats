#!/usr/bin/env bats
# The solvers against artists' rigs.
load ../../helpers

@test "heat is as near to the artists as Blender's is after merging by distance" {
    need_shared
    for rig in cesium_man kaykit_knight mannequiny makehuman sintel; do
        skinlab rig bind "$SHARED_DIR/rigs/$rig" --solver heat -o "$rig" --json
    done | jq -se 'length == 5 and (map(.l1) | add / 5 <= 0.39) and all(.seam_pairs == 0)'
}

@test "artists' characters pass check, before and after the default solver" {
    need_shared
    for name in human-male human-zombie human-bunny bird-eagle fish-whale fox-dog; do
        skinlab rig bind "$SHARED_DIR/characters/$name.glb" -o "$name" --json
        skinlab rig check "$SHARED_DIR/characters/$name.glb" "$name" >&2
    done | jq -se 'length == 6 and (map(.l1) | add / 6 <= 0.35)'
}

# stretches_less TARGET [FLAG...]
stretches_less() {
    skinlab rig bakeoff "$SHARED_DIR/rigs/$1" "${@:2}" --solver nearest,template --json |
        jq -e '.solvers | length == 2 and .[1].stretch_p99 < .[0].stretch_p99'
}

@test "template stretches less than nearest" {
    need_shared
    stretches_less sintel --template "$SHARED_DIR/rigs/mannequiny"
    stretches_less makehuman --template "$SHARED_DIR/rigs/mannequiny"
    stretches_less mannequiny
    stretches_less sintel
    stretches_less makehuman
}

@test "a fox's joint names do not pass it off as a humanoid" {
    need_shared
    skinlab rig bind "$SHARED_DIR/rigs/fox" --solver template -o out --json | jq -e '.solver == "heat"'
}
