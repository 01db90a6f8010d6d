#!/usr/bin/env bats
# `skinlab rig check` as the CI of an asset folder runs it.
load ../../helpers

sound=humanoid:vertices=1k

@test "many rigs give one report, and the worst exit code" {
    skinlab generate "$sound,head-bleed=60" -o bleeding
    run -0 skinlab rig check "$sound" tube:vertices=50
    contains "$output" "2 rigs: 2 passed, 0 with faults, 0 unreadable"
    run -1 skinlab rig check bleeding "$sound"
    contains "$output" "1 passed, 1 with faults"
    run -2 --separate-stderr skinlab rig check absent bleeding "$sound" --json
    jq -e '.rigs | map(.rig)[:2] == ["absent", "bleeding"] and (.[0].error | contains("absent"))
        and .[1].findings[0].kind == "head_bleed" and .[2].findings == []' <<<"$output"
}

@test "an accepted finding passes, and hides no other kind, rig or growth" {
    mkdir cast
    skinlab generate "$sound,scaled-joint=3" -o cast/giant
    skinlab generate "$sound,scaled-joint=3,head-bleed=60" -o cast/ogre
    run -0 --separate-stderr skinlab rig check cast/giant --accept scaled_joints --json
    jq -e '.findings == [] and .accepted[0].count == 2 and (.scaled_joints | length) == 2' <<<"$output"
    run -1 skinlab rig check cast/* --accept scaled_joints
    run -0 skinlab rig check cast/* --accept scaled_joints=2 --accept 'og*:head_bleed'
    contains "$output" "accepted: 2 joints"
    run -1 skinlab rig check cast/giant --accept scaled_joints=1
    run -1 skinlab rig check cast/giant --accept ogre:scaled_joints
    contains "$output" "matches no finding"
    run -2 skinlab rig check cast/giant --accept scale
    contains "$output" scaled_joints
}

@test "the artists' characters pass" {
    need_shared
    skinlab rig check "$SHARED_DIR"/characters/{bird,fish,human}-*.glb "$SHARED_DIR"/characters/fox-dog.glb \
        "$SHARED_DIR"/models/alien_fbx/alien.fbx
}
