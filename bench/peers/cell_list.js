// A cell list in plain JavaScript, written for speed: typed arrays, one for each coordinate, sorted
// by cell at each step, with no allocation or call in the inner loops. Adjacent cells of a row are
// one range, and each pair is visited once. The world wraps, and the radius is 1.

export class CellList {
  /** `workload` is that of workload.py. The vectors have three numbers for each agent. */
  constructor(workload, species, positions, velocities) {
    const count = species.length;
    const columns = (flat) =>
      [0, 1, 2].map((axis) => Float32Array.from(species, (_, k) => flat[3 * k + axis]));
    const zeros = (length) => Array.from({ length }, () => new Float32Array(count));
    this.workload = workload;
    this.count = count;
    this.across = Math.floor(workload.side);
    this.deep = workload.dimensions === 3 ? this.across : 1;
    this.starts = new Int32Array(this.across * this.across * this.deep + 2);
    this.cells = new Int32Array(count);
    this.position = columns(positions);
    this.velocity = columns(velocities);
    this.labels = [Int32Array.from(species), Int32Array.from(species, (_, k) => k)];
    this.spare = { float: new Float32Array(count), int: new Int32Array(count) };
    this.heading = zeros(3);
    this.matrix = workload.law.matrix && Float32Array.from(workload.law.matrix.flat());
    this.sums = new Float32Array((this.matrix ? 3 : 9) * count);
  }

  /** In the order in which the agents were given. */
  velocities() {
    const flat = new Float32Array(3 * this.count);
    for (const [k, id] of this.labels[1].entries()) {
      for (const axis of [0, 1, 2]) flat[3 * id + axis] = this.velocity[axis][k];
    }
    return flat;
  }

  step() {
    this.sort();
    this.sums.fill(0);
    if (this.matrix) {
      this.forRanges(this.lifePairs);
      this.accelerateLife();
    } else {
      this.findHeadings();
      this.forRanges(this.flockPairs);
      this.accelerateFlock();
    }
    const { side, dt, dimensions } = this.workload;
    for (let axis = 0; axis < dimensions; ++axis) {
      const [p, v] = [this.position[axis], this.velocity[axis]];
      for (let k = 0; k < this.count; ++k) {
        const x = p[k] + dt * v[k];
        p[k] = x - side * Math.floor(x / side + 0.5);
      }
    }
  }

  /** A counting sort. */
  sort() {
    const { count, across, deep, starts, cells, spare } = this;
    const [x, y, z] = this.position;
    const scale = 1 / this.workload.side;
    const along = (at, size) => Math.min(((at * scale + 0.5) * size) | 0, size - 1);
    starts.fill(0);
    for (let k = 0; k < count; ++k) {
      cells[k] = (along(z[k], deep) * across + along(y[k], across)) * across + along(x[k], across);
      ++starts[cells[k] + 2];
    }
    for (let c = 1; c < starts.length; ++c) starts[c] += starts[c - 1];
    for (let k = 0; k < count; ++k) cells[k] = starts[cells[k] + 1]++;
    for (const columns of [this.position, this.velocity]) {
      for (const [c, from] of columns.entries()) {
        const to = spare.float;
        for (let k = 0; k < count; ++k) to[cells[k]] = from[k];
        [columns[c], spare.float] = [to, from];
      }
    }
    for (const [c, from] of this.labels.entries()) {
      const to = spare.int;
      for (let k = 0; k < count; ++k) to[cells[k]] = from[k];
      [this.labels[c], spare.int] = [to, from];
    }
  }

  /** Calls `pairs` for each cell's agents and each range of the half shell, with its periodic shift. */
  forRanges(pairs) {
    const { across, deep, starts } = this;
    const { side } = this.workload;
    const rows = deep > 1 ? [0, 0, 1, 0, -1, 1, 0, 1, 1, 1] : [0, 0, 1, 0];
    for (let cell = 0; cell < across * across * deep; ++cell) {
      const begin = starts[cell];
      const end = starts[cell + 1];
      const i = cell % across;
      for (let r = 0; r < rows.length; r += 2) {
        const j = (((cell / across) | 0) % across) + rows[r];
        const k = ((cell / (across * across)) | 0) + rows[r + 1];
        const dy = j < 0 ? -1 : j >= across ? 1 : 0;
        const dz = k >= deep ? 1 : 0;
        const row = ((k - dz * deep) * across + j - dy * across) * across;
        // A first index of -1 means the agents after each one.
        const first = r === 0 ? -1 : starts[row + Math.max(i - 1, 0)];
        const last = starts[row + Math.min(i + 2, across)];
        pairs.call(this, begin, end, first, last, 0, dy * side, dz * side);
        const wrap = i === across - 1 ? 1 : i === 0 && r > 0 ? -1 : 0;
        if (wrap === 0) continue;
        const far = wrap > 0 ? row : row + across - 1;
        pairs.call(
          this,
          begin,
          end,
          starts[far],
          starts[far + 1],
          wrap * side,
          dy * side,
          dz * side,
        );
      }
    }
  }

  lifePairs(begin, end, first, last, shiftX, shiftY, shiftZ) {
    const { matrix, sums, position } = this;
    const x = position[0];
    const y = position[1];
    const z = position[2];
    const species = this.labels[0];
    const kinds = this.workload.species.length;
    const core = this.workload.law.core;
    const perCore = 1 / core;
    const perTent = 1 / (1 - core);
    for (let a = begin; a < end; ++a) {
      const ax = x[a] - shiftX;
      const ay = y[a] - shiftY;
      const az = z[a] - shiftZ;
      const kind = species[a];
      let fx = 0;
      let fy = 0;
      let fz = 0;
      for (let b = first < 0 ? a + 1 : first; b < last; ++b) {
        const dx = x[b] - ax;
        const dy = y[b] - ay;
        const dz = z[b] - az;
        const squared = dx * dx + dy * dy + dz * dz;
        if (squared >= 1 || squared === 0) continue;
        const d = Math.sqrt(squared);
        const shape = (d < core ? d * perCore - 1 : 1 - Math.abs(2 * d - 1 - core) * perTent) / d;
        const onA = d < core ? shape : shape * matrix[kind * kinds + species[b]];
        const onB = d < core ? shape : shape * matrix[species[b] * kinds + kind];
        fx += onA * dx;
        fy += onA * dy;
        fz += onA * dz;
        sums[3 * b] -= onB * dx;
        sums[3 * b + 1] -= onB * dy;
        sums[3 * b + 2] -= onB * dz;
      }
      sums[3 * a] += fx;
      sums[3 * a + 1] += fy;
      sums[3 * a + 2] += fz;
    }
  }

  accelerateLife() {
    const { dt, law } = this.workload;
    const { sums, count } = this;
    const damping = Math.exp(-law.drag * dt);
    const impulse = (law.strength * (1 - damping)) / law.drag;
    for (const [axis, v] of this.velocity.entries()) {
      for (let k = 0; k < count; ++k) v[k] = damping * v[k] + impulse * sums[3 * k + axis];
    }
  }

  findHeadings() {
    const [u, v, w] = this.velocity;
    const [x, y, z] = this.heading;
    for (let k = 0; k < this.count; ++k) {
      const scale = 1 / Math.sqrt(u[k] * u[k] + v[k] * v[k] + w[k] * w[k]);
      x[k] = scale * u[k];
      y[k] = scale * v[k];
      z[k] = scale * w[k];
    }
  }

  /** An agent's nine sums are its neighbors' headings, their offsets, and the push away from them. */
  flockPairs(begin, end, first, last, shiftX, shiftY, shiftZ) {
    const { sums, position, heading } = this;
    const x = position[0];
    const y = position[1];
    const z = position[2];
    const u = heading[0];
    const v = heading[1];
    const w = heading[2];
    const close = this.workload.law.separation_radius ** 2;
    for (let a = begin; a < end; ++a) {
      const ax = x[a] - shiftX;
      const ay = y[a] - shiftY;
      const az = z[a] - shiftZ;
      const p = 9 * a;
      for (let b = first < 0 ? a + 1 : first; b < last; ++b) {
        const dx = x[b] - ax;
        const dy = y[b] - ay;
        const dz = z[b] - az;
        const squared = dx * dx + dy * dy + dz * dz;
        if (squared >= 1 || squared === 0) continue;
        const q = 9 * b;
        sums[p] += u[b];
        sums[p + 1] += v[b];
        sums[p + 2] += w[b];
        sums[q] += u[a];
        sums[q + 1] += v[a];
        sums[q + 2] += w[a];
        sums[p + 3] += dx;
        sums[p + 4] += dy;
        sums[p + 5] += dz;
        sums[q + 3] -= dx;
        sums[q + 4] -= dy;
        sums[q + 5] -= dz;
        if (squared >= close) continue;
        const push = 1 / squared;
        sums[p + 6] -= push * dx;
        sums[p + 7] -= push * dy;
        sums[p + 8] -= push * dz;
        sums[q + 6] += push * dx;
        sums[q + 7] += push * dy;
        sums[q + 8] += push * dz;
      }
    }
  }

  accelerateFlock() {
    const { dt, law } = this.workload;
    const { sums } = this;
    const [u, v, w] = this.velocity;
    const weights = [law.alignment, law.cohesion, law.separation];
    const length = (x, y, z) => Math.sqrt(x * x + y * y + z * z);
    for (let k = 0; k < this.count; ++k) {
      let x = u[k];
      let y = v[k];
      let z = w[k];
      for (let rule = 0, p = 9 * k; rule < 3; ++rule, p += 3) {
        const toSpeed = law.max_speed / length(sums[p], sums[p + 1], sums[p + 2]);
        if (toSpeed === Infinity) continue;
        const dx = toSpeed * sums[p] - u[k];
        const dy = toSpeed * sums[p + 1] - v[k];
        const dz = toSpeed * sums[p + 2] - w[k];
        const scale = dt * weights[rule] * Math.min(1, law.max_steer / length(dx, dy, dz));
        x += scale * dx;
        y += scale * dy;
        z += scale * dz;
      }
      const speed = length(x, y, z);
      const scale = Math.min(Math.max(speed, law.min_speed), law.max_speed) / speed;
      u[k] = scale * x;
      v[k] = scale * y;
      w[k] = scale * z;
    }
  }
}
