// Usage: node wasm.mjs MODULE SECONDS RIG...
// Times every kernel of the WebAssembly MODULE, and three.js, on rig folders as skinlab writes them.
import {readFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import {basename, resolve} from 'node:path';
import * as THREE from 'three';

const [modulePath, seconds, ...folders] = process.argv.slice(2);
const wasm = await createRequire(import.meta.url)(resolve(modulePath))();
const SAMPLE_MS = 2;

// Every kernel that is timed is first checked against this, which is in doubles.
function reference(rig) {
    const skin = rig.pose.map((pose, j) => matrix(pose).multiply(matrix(rig.inverseBinds[j])));
    return rig.positions.flatMap((position, v) => {
        const sum = new THREE.Vector3();
        for (const [joint, weight] of rig.influences[v])
            sum.addScaledVector(new THREE.Vector3(...position).applyMatrix4(skin[joint]), weight);
        return sum.toArray();
    });
}

function matrix(numbers) {
    return new THREE.Matrix4().fromArray(numbers);
}

function readRig(folder) {
    const text = name => readFileSync(`${folder}/${name}`, 'utf8');
    const matrices = name => JSON.parse(text(name)).bones.map(bone => bone.matrix);
    const influences = ({bone_indices: joints, weights}) => {
        const sum = weights.reduce((a, b) => a + b);
        return weights.map((weight, i) => [joints[i], weight / sum]).filter(pair => pair[1] > 0);
    };
    return {
        positions: text('mesh.obj').match(/^v .*/gm).map(line => line.split(/\s+/).slice(1, 4).map(Number)),
        influences: JSON.parse(text('weights.json')).vertices.map(influences),
        inverseBinds: matrices('inverse_bind.json'),
        pose: matrices('pose.json'),
    };
}

function copyIn(Type, numbers) {
    const address = wasm._aligned_alloc(64, Math.ceil(numbers.length * Type.BYTES_PER_ELEMENT / 64) * 64);
    new Type(wasm.HEAPU8.buffer, address, numbers.length).set(numbers);
    return address;
}

// A case is a name, a function that makes one frame, and one that returns the last frame.
function kernelCases(rig) {
    const offsets = [0], count = rig.positions.length, pairs = rig.influences.flat(), cases = [];
    for (const influences of rig.influences)
        offsets.push(offsets.at(-1) + influences.length);
    const mesh = [count, rig.pose.length, copyIn(Float32Array, rig.positions.flat()),
        copyIn(Uint32Array, offsets), copyIn(Uint16Array, pairs.map(pair => pair[0])),
        copyIn(Float32Array, pairs.map(pair => pair[1])), copyIn(Float32Array, rig.inverseBinds.flat())];
    const pose = copyIn(Float32Array, rig.pose.flat());
    for (let index = 0; wasm._kernel_name(index); index++) {
        const name = wasm.UTF8ToString(wasm._kernel_name(index));
        const character = name && wasm._bind_character(index, ...mesh);
        if (!character)
            continue;
        const output = copyIn(Float32Array, new Array(3 * count).fill(NaN));
        cases.push({
            name,
            scalar: name !== 'auto' && wasm._is_scalar(index),
            frame: () => wasm._skin_character(character, pose, output),
            output: () => new Float32Array(wasm.HEAPU8.buffer, output, 3 * count),
        });
    }
    return cases;
}

// three.js skins on the CPU for ray casts and bounding boxes, and takes four influences.
function threeCases(rig) {
    if (rig.influences.some(influences => influences.length > 4))
        return [];
    const column = part => rig.influences.flatMap(pairs => [0, 1, 2, 3].map(i => pairs[i]?.[part] ?? 0));
    const geometry = new THREE.BufferGeometry()
        .setAttribute('position', new THREE.Float32BufferAttribute(rig.positions.flat(), 3))
        .setAttribute('skinIndex', new THREE.Uint16BufferAttribute(column(0), 4))
        .setAttribute('skinWeight', new THREE.Float32BufferAttribute(column(1), 4));
    const bones = rig.pose.map(pose => Object.assign(new THREE.Bone(), {matrixWorld: matrix(pose)}));
    const mesh = new THREE.SkinnedMesh(geometry);
    mesh.bind(new THREE.Skeleton(bones, rig.inverseBinds.map(matrix)), new THREE.Matrix4());
    const rest = geometry.attributes.position, output = new Float32Array(3 * rest.count);
    const vertex = new THREE.Vector3();
    const frame = () => {
        for (let v = 0; v < rest.count; v++)
            mesh.applyBoneTransform(v, vertex.fromBufferAttribute(rest, v)).toArray(output, 3 * v);
    };
    return [{name: 'three.js', frame, output: () => output}];
}

function check(cases, expected, folder) {
    const limit = 1e-5 * expected.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
    for (const {name, output} of cases)
        if (!output().every((x, i) => Math.abs(x - expected[i]) <= limit))
            throw new Error(`${name} is wrong on ${folder}`);
}

// Milliseconds a frame, over a sample of the same length for every case that is fast enough.
function sample(testCase) {
    const frames = testCase.frames ?? 1, start = performance.now();
    for (let i = 0; i < frames; i++)
        testCase.frame();
    const each = (performance.now() - start) / frames;
    testCase.frames = Math.ceil(SAMPLE_MS / Math.max(each, 1e-4));
    return each;
}

const median = numbers => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

// The cases take turns. The first half of the rounds only lets Node's compilers finish.
function measure(folder) {
    const rig = readRig(folder), cases = [...kernelCases(rig), ...threeCases(rig)], rounds = [];
    const expected = reference(rig), end = performance.now() + 1000 * seconds;
    while (rounds.length < 6 || performance.now() < end)
        rounds.push(Object.fromEntries(cases.map(testCase => [testCase.name, sample(testCase)])));
    check(cases, expected, folder);
    const warm = rounds.slice(rounds.length >> 1);
    const time = name => median(warm.map(round => round[name])) * 1e6 / rig.positions.length;
    const over = name => median(warm.map(round => round[name] / round.auto));
    const [scalar] = cases.filter(c => c.scalar).map(c => c.name).sort((a, b) => time(a) - time(b));
    return {
        rig: basename(folder), vertices: rig.positions.length, auto: time('auto'), scalar,
        overScalar: over(scalar), overThree: over('three.js'),
    };
}

function geometricMean(numbers) {
    const logs = numbers.filter(Number.isFinite).map(Math.log);
    return Math.exp(logs.reduce((a, b) => a + b, 0) / logs.length);
}

const times = ratio => Number.isFinite(ratio) ? `${ratio.toFixed(ratio < 10 ? 1 : 0)}x` : '-';
const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const results = folders.map(measure), mean = key => geometricMean(results.map(result => result[key]));
row('Rig', 'Vertices', '`auto`, ns/vertex', 'Best scalar kernel', '`auto` over it', 'Over three.js');
console.log('|---|---|---|---|---|---|');
for (const {rig, vertices, auto, scalar, overScalar, overThree} of results)
    row(rig, vertices, auto.toFixed(1), `\`${scalar}\``, times(overScalar), times(overThree));
row('Geometric mean', '', mean('auto').toFixed(1), '', times(mean('overScalar')), times(mean('overThree')));
console.log(`\nNode ${process.versions.node}, three.js r${THREE.REVISION}`);
