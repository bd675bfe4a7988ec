// Short-lived specks, all in one draw call.
import { Color, InstancedMesh, Matrix4, MeshBasicMaterial, OctahedronGeometry, Vector3 } from 'three';

const most = 600;
const life_s = 0.5;
/** World units a second, each second. */
const gravity = 90;

interface Spark {
  start: Vector3;
  velocity: Vector3;
  color: Color;
  size: number;
  age_s: number;
}

const [matrix, place] = [new Matrix4(), new Vector3()];

export class Sparks extends InstancedMesh<OctahedronGeometry, MeshBasicMaterial> {
  #sparks: Spark[] = [];

  constructor() {
    super(new OctahedronGeometry(), new MeshBasicMaterial({ toneMapped: false }), most);
    this.frustumCulled = false;
    this.setColorAt(0, new Color());
    this.count = 0;
  }

  /** They fly out as far as `radius`. */
  burst(at: Vector3, color: number, count: number, radius: number, size = 1): void {
    for (let i = 0; i < count && this.#sparks.length < most; i++) {
      const velocity = new Vector3().randomDirection().multiplyScalar(radius / life_s);
      velocity.y = 0.5 * Math.abs(velocity.y) + (radius > 0 ? 18 : 24);
      const tint = new Color(color).lerp(new Color(0xffffff), 0.3 * Math.random());
      this.#sparks.push({ start: at.clone(), velocity, color: tint, size, age_s: 0 });
    }
  }

  advance(seconds: number): void {
    this.#sparks = this.#sparks.filter((spark) => (spark.age_s += seconds) < life_s);
    this.#sparks.forEach(({ start, velocity, color, size, age_s }, i) => {
      place.copy(start).addScaledVector(velocity, age_s).y -= (gravity * age_s * age_s) / 2;
      const scale = size * (1 - age_s / life_s);
      this.setMatrixAt(i, matrix.makeScale(scale, scale, scale).setPosition(place));
      this.setColorAt(i, color);
    });
    this.count = this.#sparks.length;
    this.instanceMatrix.needsUpdate = this.instanceColor!.needsUpdate = true;
  }

  override dispose(): void {
    this.removeFromParent();
    this.geometry.dispose();
    this.material.dispose();
    super.dispose();
  }
}
