import { Box3, type Camera, MathUtils, OrthographicCamera, PerspectiveCamera, Vector3 } from 'three';

const fov_deg = 30;
/** As sprites are baked. */
const gamePitch_deg = 35;
/** A 1×1 unit is 28 world units tall, and this shows each as two pixels. */
const usualGameHeight_px = 56;

/** The one camera of both panes: an orbit, or a game's, which shows a unit at its size in play. */
export class CameraRig {
  readonly orbit = new PerspectiveCamera(fov_deg);
  isGame = false;
  gameHeight_px = usualGameHeight_px;
  readonly #game = new OrthographicCamera();
  readonly #target = new Vector3();
  #bounds = new Box3(new Vector3(), new Vector3(1, 1, 1));
  #height_m = 1;
  #yaw_deg = 0;
  #pitch_deg = 0;
  /** Of the distance at which all of it is in view. */
  #remoteness = 1;
  #pixel_m = 1;

  get camera(): Camera {
    return this.isGame ? this.#game : this.orbit;
  }

  frame(bounds: Box3): void {
    this.#bounds = bounds.clone();
    bounds.getCenter(this.#target);
    this.#height_m = bounds.max.y - bounds.min.y;
    [this.#yaw_deg, this.#pitch_deg, this.#remoteness, this.gameHeight_px] = [35, 20, 1, usualGameHeight_px];
  }

  /** Keeps up with a model that has changed. Returns whether that was so much that the camera had to move. */
  follow(bounds: Box3, holdsStill = false): boolean {
    const [size, before] = [bounds.getSize(new Vector3()), this.#bounds.getSize(new Vector3()).length()];
    const shift = bounds.getCenter(new Vector3()).distanceTo(this.#bounds.getCenter(new Vector3()));
    const change = Math.max(shift, Math.abs(size.length() - before));
    if (holdsStill && change <= 0.6 * before) return false;
    this.#height_m = size.y;
    if (change <= 0.2 * before) return false;
    this.#bounds = bounds.clone();
    bounds.getCenter(this.#target);
    return true;
  }

  turn(right_deg: number, up_deg: number): void {
    this.#yaw_deg += right_deg;
    if (!this.isGame) this.#pitch_deg = MathUtils.clamp(this.#pitch_deg + up_deg, -89, 89);
  }

  /** The picture moves that far. */
  pan(right_px: number, down_px: number): void {
    const step = new Vector3(-right_px, down_px, 0).applyQuaternion(this.camera.quaternion);
    this.#target.addScaledVector(step, this.#pixel_m);
  }

  zoom(factor: number): void {
    if (this.isGame) this.gameHeight_px = MathUtils.clamp(this.gameHeight_px * factor, 7, 448);
    else this.#remoteness = MathUtils.clamp(this.#remoteness / factor, 0.02, 20);
  }

  /** For a pane of that size. */
  place(width_px: number, height_px: number): Camera {
    const size = this.#bounds.getSize(new Vector3());
    const radius = size.length() / 2 || 1;
    const aspect = width_px / height_px;
    const slope = Math.tan(MathUtils.degToRad(fov_deg / 2));
    const distance = this.isGame ? 20 * radius : (this.#remoteness * radius * 0.95) / (slope * Math.min(aspect, 1));
    if (this.isGame) {
      this.#pixel_m = (this.#height_m || radius) / this.gameHeight_px;
      const [right, top] = [(this.#pixel_m * width_px) / 2, (this.#pixel_m * height_px) / 2];
      Object.assign(this.#game, { left: -right, right, top, bottom: -top, near: 0, far: 2 * distance });
      this.#game.updateProjectionMatrix();
    } else {
      this.#pixel_m = (2 * distance * slope) / height_px;
      Object.assign(this.orbit, { aspect, near: distance / 50, far: distance + 20 * radius });
      this.orbit.updateProjectionMatrix();
    }
    const { camera } = this;
    const polar = MathUtils.degToRad(90 - (this.isGame ? gamePitch_deg : this.#pitch_deg));
    camera.position.setFromSphericalCoords(distance, polar, MathUtils.degToRad(this.#yaw_deg)).add(this.#target);
    camera.lookAt(this.#target);
    camera.updateMatrixWorld();
    return camera;
  }
}
