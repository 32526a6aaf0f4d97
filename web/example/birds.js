// Shoal moves a flock, and three.js draws it as one InstancedMesh. The birds follow the pointer.

import { Simulation } from "../shoal.js";
import * as THREE from "./three.module.js";

const simulation = await Simulation.create(`
  world = { size = 24, boundary = "open" }
  time.warmup = 3
  target = [{ name = "lure", position = [0, 0, 0] }]
  behavior = [{ type = "flock" }, { type = "seek", target = "lure", weight = 0.7 }]

  [[species]]
  count = 600
  model = { file = "bird", length = 0.7 }
  min_speed = 5
  max_speed = [7, 9]
  smoothing = 0.1
  flapping = "effort"
`);

// Each row of this texture is a pose: one moment of the wingbeat, or a glide.
const { positions, indices, vertexCount, poseCount } = simulation.species()[0].model[1];
const texels = new Float32Array(4 * vertexCount * poseCount);
for (let k = 0; k < vertexCount * poseCount; ++k) {
  texels.set(positions.subarray(3 * k, 3 * k + 3), 4 * k);
}
const poses = new THREE.DataTexture(
  texels,
  vertexCount,
  poseCount,
  THREE.RGBAFormat,
  THREE.FloatType,
);
poses.needsUpdate = true;

const columns = Float32Array.from({ length: vertexCount }, (_, k) => (k + 0.5) / vertexCount);
const rows = new THREE.InstancedBufferAttribute(new Float32Array(simulation.count), 1);
const geometry = new THREE.BufferGeometry();
geometry.setIndex(new THREE.BufferAttribute(indices, 1));
geometry.setAttribute(
  "position",
  new THREE.BufferAttribute(positions.slice(0, 3 * vertexCount), 3),
);
geometry.setAttribute("column", new THREE.BufferAttribute(columns, 1));
geometry.setAttribute("row", rows);

const material = new THREE.MeshPhongMaterial({
  color: 0x3a3547,
  flatShading: true,
});
material.onBeforeCompile = (shader) => {
  shader.uniforms.poses = { value: poses };
  shader.vertexShader =
    `uniform sampler2D poses; attribute float column, row;\n${shader.vertexShader}`.replace(
      "#include <begin_vertex>",
      "vec3 transformed = texture2D(poses, vec2(column, row)).xyz;",
    );
};

const birds = new THREE.InstancedMesh(geometry, material, simulation.count);
birds.frustumCulled = false;
const scene = new THREE.Scene().add(birds, new THREE.HemisphereLight(0xdde6ff, 0xffb080));
const camera = new THREE.PerspectiveCamera(40, 1, 1, 500);
camera.position.set(0, 0, 34);
const renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
document.body.append(renderer.domElement);

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
resize();
addEventListener("resize", resize);

addEventListener("pointermove", ({ clientX, clientY }) => {
  const scale = 24 / innerHeight;
  simulation.moveTarget("lure", [
    scale * (clientX - innerWidth / 2),
    scale * (innerHeight / 2 - clientY),
    0,
  ]);
});

const clock = new THREE.Clock();
const matrix = new THREE.Matrix4();
renderer.setAnimationLoop(() => {
  simulation.advance(Math.min(clock.getDelta(), 0.1));
  const instances = simulation.instances();
  for (let k = 0; k < instances.count; ++k) {
    birds.setMatrixAt(
      k,
      matrix.set(...instances.transforms.subarray(12 * k, 12 * k + 12), 0, 0, 0, 1),
    );
    rows.setX(k, (instances.poses[k] + 0.5) / poseCount);
  }
  birds.instanceMatrix.needsUpdate = rows.needsUpdate = true;
  renderer.render(scene, camera);
});
