import {
  type BufferGeometry,
  type Camera,
  Mesh,
  MeshBasicMaterial,
  type MeshBasicMaterialParameters,
  Quaternion,
  Vector3,
} from 'three';

const [place, scale, turn] = [new Vector3(), new Vector3(), new Quaternion()];

/** Faces whichever camera draws it. Unlike a `Sprite` it shares no geometry, so disposing it leaves nothing behind. */
export class Billboard extends Mesh<BufferGeometry, MeshBasicMaterial> {
  constructor(geometry: BufferGeometry, look: MeshBasicMaterialParameters) {
    super(geometry, new MeshBasicMaterial({ toneMapped: false, ...look }));
    this.#bound();
  }

  /** Moves it up the screen, which its position cannot do. */
  raise(by: number): void {
    this.geometry.translate(0, by, 0);
    this.#bound();
  }

  override onBeforeRender(_renderer: unknown, _scene: unknown, camera: Camera): void {
    this.matrixWorld.decompose(place, turn, scale);
    this.matrixWorld.compose(place, camera.getWorldQuaternion(turn), scale);
  }

  override dispose(): void {
    this.removeFromParent();
    this.geometry.dispose();
    this.material.dispose();
  }

  /** Its bounds turn after they are tested, so they must hold it whichever way it faces. */
  #bound(): void {
    this.geometry.computeBoundingSphere();
    const sphere = this.geometry.boundingSphere!;
    sphere.set(place.set(0, 0, 0), sphere.center.length() + sphere.radius);
  }
}
