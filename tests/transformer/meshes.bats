#!/usr/bin/env bats
# What transformer writes.
# shellcheck disable=SC2154 # run sets $stderr

load ../helpers
load strip

identity='[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]'

# one_joint MATRIX VERTICES
one_joint() {
    echo "[$identity]" >inverse_bind.json
    echo "[$1]" >pose.json
    jq -n "[range($2) | {weight: [1, 0], index: [0, 0]}]" >weights.json
}

@test "a normal shared by vertices that move differently is split, and all else stays" {
    skin
    diff <(rounded out.obj) - <<'END'
# A strip of two quads that bends at y = 1
mtllib strip.mtl
o strip
v 0 0 0
v 1 0 0
v 0 1 0
v 0.5 1.5 0
v -1 1 0
v -1 2 0
vt 0 0
vt 1 0
vt 0 1
vt 1 1
vn 0 1 0
vn 0.7071 0.7071 0
vn 1 0 0
usemtl skin
f 1/1/3 2/2/3 4/4/2 3/3/2
f 3/1/2 4/2/2 6/4/1 5/3/1
END
}

@test "a vertex may have several normals, and negative indices follow a split" {
    printf '%s\n' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'vn 0 0 5' 'vn 1 0 0' 'f -3//-1 -2//-1 -1//-1' \
        'v 1 1 0' 'v 0 2 0' 'v 1 2 0' 'vn 0 2 0' 'vn 0 0 -3' 'f 5//-2 6//3 3//1 4' >mesh.obj
    skin
    diff <(rounded out.obj | grep -v '^v ') <(printf '%s\n' 'vn 0 0 1' 'vn 0.7071 0.7071 0' \
        'vn 1 0 0' 'f -3//3 -2//3 -1//2' 'vn -1 0 0' 'vn 0 0 -1' 'f 5//4 6//4 3//1 4')
}

@test "colours, comments, continued faces and line endings stay as they were" {
    one_joint '[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,2,1]' 3
    local rest=$'vt 0.50 1.0\r\ng a b\r\ns off\r\nl 1 2\r\nf -3/1 \\\r\n 2/1 3/1'
    printf '\xef\xbb\xbf%s' $'v\t0 0 0 0.10 0.2 0.3\r\nv 1 \\\r\n0 0 # x\r\n  v 0 1 0\r\n'"$rest" \
        >mesh.obj
    skin
    cmp out.obj <(printf %s $'v\t0 0 2 0.10 0.2 0.3\r\nv 1 0 2 # x\r\n  v 0 1 2\r\n'"$rest")
}

@test "normals are right under a non-uniform, mirrored scale, with or without faces" {
    one_joint '[-2,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]' 1
    printf 'v 1 1 1\nvn 1 1 0\n' >mesh.obj
    skin
    [[ $(rounded out.obj) == $'v -2 1 1\nvn -0.4472 0.8944 0' ]]
}

@test "faulty weights are mended, with one warning of each kind" {
    skin --output clean.obj
    sed -i 's/\[0.5, 0.5\]/[3, 3]/; 2s/\[1\]}/[0]}/' weights.json
    sed -i 's/\[0\], "weights": \[1\]/[0, 0], "weights": [0.5, 0.505]/' weights.json
    run -0 --separate-stderr skin
    [[ $output == Success && ${#stderr_lines[@]} == 2 ]]
    contains "${stderr_lines[0]}" "2 vertices did not sum to 1"
    contains "${stderr_lines[1]}" "1 vertex has no weight"
    diff <(rounded clean.obj) <(rounded out.obj)
}

@test "a pose that overflows is an error" {
    one_joint '[3e38,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]' 1
    echo 'v 9 0 0' >mesh.obj
    run -1 skin
    contains "$output" "pose.json: the pose moves vertex 0"
}

@test "many vertices, joints and influences match pose, on any number of threads" {
    skinlab generate tube:vertices=33k,joints=300,influences=7 -o .
    skinlab pose . -o posed.obj
    skin
    diff <(grep '^f' out.obj) <(grep '^f' mesh.obj)
    paste <(grep '^v' out.obj) <(grep '^v' posed.obj) | LC_ALL=C awk '{
        for (i = 2; i <= NF / 2; i++) if (($i - $(i + NF / 2)) ^ 2 > 1e-8 || /nan/) exit 1
    } END { if (NR < 33000) exit 1 }'
    skin --threads 3 --output threads.obj
    cmp out.obj threads.obj
}

@test "hard edges are right on a mesh too large to be bound at once" {
    # 3,000 pairs of 1,000 influences. Joints turn a quarter about z for vertex 1, and stay for 2.
    jq -n "[range(2000) | $identity]" >inverse_bind.json
    jq '.[:1000][] = [0,1,0,0, -1,0,0,0, 0,0,1,0, 0,0,0,1]' inverse_bind.json >pose.json
    jq -n '[0, 1000 | {index: [range(.; . + 1000)], weight: [range(1000) | 0.001]}]' >weights.json
    { printf 'v 1 0 0\nv 2 0 0\n' && seq -f 'vn %g 1000 0' 3000; } >mesh.obj
    seq 3000 | awk '{ print "p " ($1 > 1500) + 1 "//" $1 }' >>mesh.obj
    skin
    skinlab pose . -o posed.obj
    for result in out.obj posed.obj; do
        LC_ALL=C awk '$1 == "vn" {
            ratio = ++n > 1500 ? $2 / $3 : -$3 / $2
            wrong += (1000 * ratio - n) ^ 2 > 0.01 || /nan/
        } END { exit wrong || n != 3000 }' "$result"
    done
}

@test "every kernel that this CPU runs can be chosen" {
    kernels=$(skinlab kernels --json | jq -r '.[] | select(.available).name')
    for kernel in $kernels; do
        skin --kernel "$kernel"
        rounded out.obj | grep -x 'v -1 2 0'
    done
    [[ -f out.obj ]]
}

# edit FILE FILTER
edit() {
    jq "$2" "$1" >edited.json
    mv edited.json "$1"
}

@test "a pose that names its joints is matched by name" {
    skin --output right.obj
    local names
    names=$(jq -c '[.bones[].name]' inverse_bind.json)
    edit pose.json "[(.bones? // .) | to_entries[] | {name: ${names}[.key],
        matrix: (.value | .matrix? // .)}] | reverse"
    skin
    cmp right.obj out.obj
    skinlab pose . -o folder.obj
    diff <(rounded right.obj) <(rounded folder.obj)
    for key in Name bone joint bone_name jointName; do
        jq "map({$key: .name, matrix})" pose.json >spelled.json
        skin --new-pose spelled.json
        cmp right.obj out.obj
    done
    edit pose.json '.[1].name = .[0].name'
    run -1 skin
    contains "$output" "pose.json: joint 1: 'root' is posed twice"
    edit pose.json '.[1].name = "tail"'
    run -1 skin
    contains "$output" "pose.json: joint 1: no joint of the rig is named 'tail'"
}

@test "entries that carry their own number must come in its order" {
    skin --output right.obj
    cp weights.json plain.json
    for key in vertex index id vertex_index Vertex VertexID; do
        for first in 0 1; do
            jq "[.vertices | to_entries[] | .value + {$key: (.key + $first)}]" plain.json >weights.json
            skin
            cmp right.obj out.obj
        done
        edit weights.json '[.[0, 2, 1, 3, 4, 5]]'
        run -1 skin
        contains "$output" "vertex 1: its \"$key\" is 3 where 2 is due"
    done
    cp plain.json weights.json
    for key in index bone_id jointIndex; do
        jq ".bones[0].$key = 1 | .bones[1].$key = 0" inverse_bind.json >numbered.json
        run -1 skin --inverse-bind-pose numbered.json
        contains "$output" "joint 1: its \"$key\" is 0 where 2 is due"
    done
}

@test "a number with anything after it is refused" {
    cp mesh.obj plain.obj
    for junk in '-1.#IND00' '1.#INF' '1.#QNAN0' '1\5' 1f 1.5.2 1e 0x10 1-2; do
        { cat plain.obj && echo "vn 0 0 $junk"; } >mesh.obj
        run -1 skin
        contains "$output" "'$junk' is not a finite number"
    done
    { cat plain.obj && echo "vn 0 0 1.0#up"; } >mesh.obj
    skin
}
