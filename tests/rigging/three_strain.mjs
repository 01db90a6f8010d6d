// three_strain.mjs GLB: plays the first clip in three.js, and prints what it does to the mesh.
// `gap` is the widest between vertices that coincide at rest, and `travel` the furthest that a
// vertex goes from its rest, both over the diagonal. `stretch` is the worst frame's p99 of the edges.
import {readFileSync} from 'node:fs';
import * as THREE from 'three';
import {gltfLoader, pose} from '../datasets/formats/three_oracle.mjs';

const {scene, animations: [clip]} =
    await gltfLoader().parseAsync(new Uint8Array(readFileSync(process.argv[2])).buffer, '');
const rest = pose(scene), edges = [];
const diagonal = new THREE.Box3().setFromPoints(rest).getSize(new THREE.Vector3()).length();

let first = 0;
scene.traverse(({geometry}) => {
    const corners = geometry?.index.array ?? [];
    corners.forEach((corner, i) => edges.push([first + corner, first + corners[i % 3 < 2 ? i + 1 : i - 2]]));
    first += geometry?.attributes.position.count ?? 0;
});
const places = new Map();
const twins = rest.map((point, vertex) => {
    const place = point.toArray().map(x => Math.round(1e6 * x / diagonal)).join();
    return places.get(place) ?? places.set(place, vertex).get(place);
});

const result = {twins: rest.length - places.size, gap: 0, travel: 0, stretch: 0};
for (let frame = 1; frame <= 8; frame++) {
    const points = pose(scene, clip, clip.duration * frame / 8);
    points.forEach((point, vertex) => {
        result.gap = Math.max(result.gap, point.distanceTo(points[twins[vertex]]) / diagonal);
        result.travel = Math.max(result.travel, point.distanceTo(rest[vertex]) / diagonal);
    });
    const ratios = Float64Array.from(edges.filter(([a, b]) => twins[a] !== twins[b]),
        ([a, b]) => points[a].distanceTo(points[b]) / rest[a].distanceTo(rest[b])).sort();
    result.stretch = Math.max(result.stretch, ratios[Math.floor(0.99 * ratios.length)]);
}
console.log(JSON.stringify(result));
