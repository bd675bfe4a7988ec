import { type Camera, MeshBasicMaterial, type Object3D, Scene, type WebGLRenderer } from 'three';

/** Draws the edges of a model's triangles over a picture of it, without those that it hides. */
export class Wireframe {
  readonly #scene = new Scene();

  constructor() {
    const ink = new MeshBasicMaterial({ color: 0x7fffd4, wireframe: true, transparent: true, opacity: 0.45 });
    // A polygon offset does nothing to lines.
    ink.onBeforeCompile = (shader) => {
      const nearer =
        'gl_Position.z = (projectionMatrix * vec4(0.998 * mvPosition.xyz, 1.0)).z * (isOrthographic ? 1.0 : 1.0 / 0.998);';
      shader.vertexShader = shader.vertexShader.replace('#include <project_vertex>', `$& ${nearer}`);
    };
    this.#scene.overrideMaterial = ink;
  }

  draw(renderer: WebGLRenderer, model: Object3D, camera: Camera): void {
    renderer.autoClear = false;
    renderer.render(this.#scene.add(model), camera);
    renderer.autoClear = true;
    model.removeFromParent();
  }
}
