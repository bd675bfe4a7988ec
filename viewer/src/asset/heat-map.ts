import {
  Camera,
  FramebufferTexture,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  Vector2,
  type Vector4,
  type WebGLRenderer,
} from 'three';

/** The difference in one channel, as a share of its range, at which the scale ends. */
export const hottestShare = 0.25;

const vertexShader = `
  varying vec2 place;
  void main() {
    place = uv;
    gl_Position = vec4(position.xy, 0.0, 1.0);
  }`;

const fragmentShader = `
  uniform sampler2D source, lod;
  varying vec2 place;
  void main() {
    vec3 truth = texture2D(source, place).rgb;
    vec3 gap = abs(texture2D(lod, place).rgb - truth);
    float heat = min(max(gap.r, max(gap.g, gap.b)) / ${hottestShare}, 1.0);
    vec3 colour = mix(vec3(0.2, 0.3, 1.0), vec3(1.0, 0.15, 0.1), smoothstep(0.15, 0.55, heat));
    colour = mix(colour, vec3(1.0, 0.95, 0.3), smoothstep(0.55, 1.0, heat));
    gl_FragColor = vec4(mix(vec3(0.07 + 0.3 * dot(truth, vec3(0.333))), colour, smoothstep(0.03, 0.2, heat)), 1.0);
  }`;

/** Shows where two pictures differ, pixel by pixel, exactly as each would have been seen. */
export class HeatMap {
  readonly #uniforms = {
    source: { value: new FramebufferTexture(1, 1) },
    lod: { value: new FramebufferTexture(1, 1) },
  };
  readonly #sheet = new Mesh(
    new PlaneGeometry(2, 2),
    new ShaderMaterial({ uniforms: this.#uniforms, vertexShader, fragmentShader, depthTest: false }),
  );

  /** `drawSide` draws into `area`, which is the renderer's viewport. */
  draw(renderer: WebGLRenderer, area: Vector4, drawSide: (side: 0 | 1) => void): void {
    const { x, y, z: width, w: height } = area.clone().multiplyScalar(renderer.getPixelRatio()).round();
    for (const [side, picture] of [
      [0, this.#uniforms.source],
      [1, this.#uniforms.lod],
    ] as const) {
      if (picture.value.width !== width || picture.value.height !== height) {
        picture.value.dispose();
        picture.value = new FramebufferTexture(width, height);
      }
      drawSide(side);
      renderer.copyFramebufferToTexture(picture.value, new Vector2(x, y));
    }
    this.#sheet.frustumCulled = false;
    renderer.render(this.#sheet, new Camera());
  }
}
