import { type Box3, BufferGeometry, Float32BufferAttribute, LineBasicMaterial, LineSegments, Vector3 } from 'three';

/** A grid on Y = 0 that fades with distance. */
export class Ground extends LineSegments<BufferGeometry, LineBasicMaterial> {
  /** Between its lines. */
  step_m = 1;

  constructor() {
    super(new BufferGeometry(), new LineBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }));
  }

  fit(bounds: Box3): void {
    const reach = 0.9 * bounds.getSize(new Vector3()).length() || 1;
    const decade = 10 ** Math.floor(Math.log10(reach / 5));
    const step = (this.step_m = decade * [5, 2, 1].find((times) => times === 1 || times * decade <= reach / 5)!);
    const count = Math.ceil(reach / step);
    const middle = bounds.getCenter(new Vector3()).divideScalar(step).round();
    const positions: number[] = [];
    const colours: number[] = [];
    const corner = (x: number, z: number, isAxis: boolean) => {
      positions.push((middle.x + x) * step, 0, (middle.z + z) * step);
      colours.push(0.6, 0.7, 0.85, (isAxis ? 0.55 : 0.22) * Math.max(1 - Math.hypot(x, z) / count, 0));
    };
    for (let line = -count; line <= count; line++) {
      for (let from = -count; from < count; from++) {
        for (const along of [from, from + 1]) corner(line, along, middle.x + line === 0);
        for (const along of [from, from + 1]) corner(along, line, middle.z + line === 0);
      }
    }
    this.geometry.dispose();
    this.geometry = new BufferGeometry()
      .setAttribute('position', new Float32BufferAttribute(positions, 3))
      .setAttribute('color', new Float32BufferAttribute(colours, 4));
  }
}
