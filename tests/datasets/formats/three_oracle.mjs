// Poses models with three.js, and compares `skinlab pose` with that.
// As a program: three_oracle.mjs GLB [SOURCE]. It validates GLB, and has skinlab pose SOURCE if given.
import {execFileSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import validator from 'gltf-validator';
import * as THREE from 'three';
import {MeshoptDecoder} from 'three/addons/libs/meshopt_decoder.module.js';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

export const TOLERANCE = 1e-4;

// Node cannot decode images, and shapes do not need them.
export function gltfLoader() {
    return new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(parser => {
        parser.loadTextureImage = async () => new THREE.Texture();
        return {name: 'no images'};
    });
}

// three.js skins with the first four weights, scaled to sum to 1. Here it is given each four in turn.
THREE.SkinnedMesh.prototype.normalizeSkinWeights = () => {};
const applyFour = THREE.SkinnedMesh.prototype.applyBoneTransform;
THREE.SkinnedMesh.prototype.applyBoneTransform = function (vertex, point) {
    const all = this.geometry.attributes, {skinIndex, skinWeight} = all, sum = new THREE.Vector3();
    const toWorld = this.bindMatrixInverse.clone().invert();
    let total = 0;
    for (let set = 1; all.skinWeight; set++) {
        sum.add(applyFour.call(this, vertex, point.clone()).applyMatrix4(toWorld));
        total += new THREE.Vector4().fromBufferAttribute(all.skinWeight, vertex).manhattanLength();
        [all.skinIndex, all.skinWeight] = [all[`joints_${set}`], all[`weights_${set}`]];
    }
    Object.assign(all, {skinIndex, skinWeight});
    return point.copy(sum.divideScalar(total)).applyMatrix4(this.bindMatrixInverse);
};

// Every vertex in world space. No clip is the rest pose.
export function pose(scene, clip, time) {
    const mixer = new THREE.AnimationMixer(scene), points = [];
    if (clip) {
        const action = mixer.clipAction(clip).setLoop(THREE.LoopOnce);
        action.clampWhenFinished = true;
        action.play();
        mixer.update(time);
    }
    scene.updateMatrixWorld(true);
    scene.traverse(object => {
        const positions = object.geometry?.attributes.position;
        for (let i = 0; i < (positions?.count ?? 0); i++) {
            const point = new THREE.Vector3().fromBufferAttribute(positions, i);
            object.getVertexPosition?.(i, point);
            points.push(point.applyMatrix4(object.matrixWorld));
        }
    });
    mixer.stopAllAction();
    return points;
}

export function skinlabPose(path, ...flags) {
    const text = execFileSync('sh', ['-c', 'skinlab pose "$@" -o posed.obj', 'sh', path, ...flags],
        {stdio: 'pipe'}) && readFileSync('posed.obj', 'utf8');
    return [...text.matchAll(/^v (\S+) (\S+) (\S+)/gm)].map(v => new THREE.Vector3(+v[1], +v[2], +v[3]));
}

// How far the worst point of either set is from the other set, as a share of the diagonal.
export function gap(a, b) {
    const box = new THREE.Box3().setFromPoints(a), diagonal = box.min.distanceTo(box.max) || 1;
    const along = point => 0.48 * point.x + 0.6 * point.y + 0.64 * point.z;
    [a, b] = [a, b].map(set => set.map(point => [along(point), point]).sort((p, q) => p[0] - q[0]));
    let worst = a.length && b.length && Number.isFinite(diagonal) ? 0 : Infinity;
    for (const [from, to] of [[a, b], [b, a]]) {
        let start = 0;
        for (const [depth, point] of from) {
            while (start < to.length - 1 && to[start][0] < depth) start++;
            let nearest = Infinity;
            for (const step of [1, -1])
                for (let i = start - (step < 0); to[i] && nearest > worst &&
                     Math.abs(to[i][0] - depth) < nearest; i += step)
                    nearest = Math.min(nearest, point.distanceTo(to[i][1]));
            worst = Math.max(worst, nearest);
        }
    }
    return worst / diagonal;
}

// The worst gap at rest, and at three times in each of up to `mostClips` clips.
export function worstGap(scene, clips, path, mostClips = 4) {
    let worst = gap(pose(scene), skinlabPose(path));
    for (let i = 0; i < clips.length; i += Math.ceil(clips.length / mostClips))
        for (const time of [0.13, 0.51, 0.87].map(share => share * clips[i].duration))
            worst = Math.max(worst, gap(pose(scene, clips[i], time),
                skinlabPose(path, '--clip', `${i}`, '--time', `${time}`)));
    return worst;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
    const [path, source = path] = process.argv.slice(2), bytes = new Uint8Array(readFileSync(path));
    const report = await validator.validateBytes(bytes, {maxIssues: 0});
    const issues = [...new Set(report.issues.messages.filter(m => m.severity < 2).map(m => m.code))];
    const {scene, animations} = await gltfLoader().parseAsync(bytes.buffer, '');
    const maps = new Set();
    scene.traverse(object => object.material?.map && maps.add(object.material.name));
    const worst = worstGap(scene, animations, source);
    console.log(JSON.stringify({issues, gap: worst, right: worst < TOLERANCE,
        clips: animations.map(clip => [clip.name, clip.duration]), textured: [...maps]}));
}
