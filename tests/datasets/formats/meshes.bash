# Compares posed meshes, and looks into .glb files.
# shellcheck shell=bash

ASSIMP=/usr/share/assimp/models

need_assimp_models() {
    [[ -d $ASSIMP ]] || skip "assimp-testmodels is not installed"
}

glb_json() {
    head -c $((20 + $(od -An -tu4 -j12 -N4 "$1"))) "$1" | tail -c +21
}

# textured_arm: writes arm.dae, with UVs and a material whose texture is Skin.TGA, of 2 by 1 pixels.
textured_arm() {
    printf '\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\30\0\0\0\377\377\0\0' >Skin.TGA
    sed -e 's|<triangles count="1">|<triangles count="1" material="skin"><input semantic="TEXCOORD" source="#positions" offset="0"/>|' \
        -e 's|<library_geometries>|<library_images><image id="image"><init_from>file:///C:/art/skin.tga</init_from></image></library_images>\
        <library_effects><effect id="effect"><profile_COMMON><technique><lambert><diffuse><texture texture="image"/></diffuse></lambert></technique></profile_COMMON></effect></library_effects>\
        <library_materials><material id="skin"><instance_effect url="#effect"/></material></library_materials>&|' \
        "$BATS_TEST_DIRNAME/arm.dae" >arm.dae
}

# scaled_arm: writes arm.gltf, whose skinned mesh hangs from the joint that is scaled by 4.
scaled_arm() {
    jq '.scenes[0].nodes = [0] | .nodes[0].children += [2]' "$BATS_TEST_DIRNAME/faulty_arm.gltf" >arm.gltf
}

# covers A B: every vertex of OBJ file A is within 1e-4 of the diagonal of one in B.
covers() {
    awk '$1 != "v" { next }
        NR == FNR {
            x[++n] = $2; y[n] = $3; z[n] = $4
            for (k = 2; k <= 4; k++) {
                if (n == 1 || $k < low[k]) low[k] = $k
                if (n == 1 || $k > high[k]) high[k] = $k
            }
            next
        }
        !checked++ { for (k = 2; k <= 4; k++) limit += 1e-8 * (high[k] - low[k]) ^ 2 }
        {
            for (i = n; i && !(($2 - x[i]) ^ 2 + ($3 - y[i]) ^ 2 + ($4 - z[i]) ^ 2 <= limit);) i--
            if (!i || /nan|inf/) { print FILENAME ": nothing near", $0; wrong = 1; exit }
        }
        END { exit wrong || !checked }' "$2" "$1"
}
