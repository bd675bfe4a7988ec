// One version of an asset, played by a kit of its own.
import { Box3, type Camera, Group, MathUtils, type Matrix4, type Mesh, Vector3 } from 'three';
import type { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import { Downloads } from '../../../runtime/three/src/downloads.ts';
import { type ManifestAsset, type PartEntry, toManifest, toSidecar } from '../../../runtime/three/src/formats.ts';
import { Kit, type Sidecar, type Unit } from '../../../runtime/three/src/index.ts';
import { problemsOf } from '../problems.ts';
import { outManifest, type Release } from '../release.ts';
import { type Problem, Refusal } from '../server.ts';

/** Slow enough that the eye can follow a blade, and see a hub wobble. */
const spin_deg_s = 150;

/** Assets of one LOD each, and the manifest that their paths are from. */
export interface AssetSet {
  url: string;
  assets: Map<string, ManifestAsset>;
}

/** Each asset at that tier, or the nearest below, since a package shows the assets that are placed in it. */
export function builtAssets({ assets }: Release, tier: number): AssetSet {
  const narrowed = [...assets].map(([id, { sidecar, animations, models }]): [string, ManifestAsset] => {
    const lod = models.find((each) => each.tier <= tier) ?? models.at(-1)!;
    return [id, { sidecar, animations, models: [lod] }];
  });
  return { url: outManifest, assets: new Map(narrowed) };
}

async function refusalIn(response: Response): Promise<Problem[]> {
  const answer = (await response.json().catch(() => ({}))) as { errors?: Problem[] };
  return answer.errors ?? [];
}

export async function fetchAssets(url: string): Promise<AssetSet> {
  const response = await fetch(url);
  if (!response.ok) throw new Refusal(await refusalIn(response));
  return { url, assets: new Map(Object.entries(toManifest(await response.json()).assets)) };
}

export class Figure {
  readonly holder = new Group();
  readonly sidecar: Sidecar;
  /** The first of each name, as the kit finds them, with its place in the model at rest. */
  readonly parts = new Map<string, PartEntry & { rest: Matrix4 }>();
  /** At rest, with all that is placed in it. */
  readonly bounds: Box3;
  readonly triangles: number;
  /** Of placed assets that are lost. */
  readonly warnings: Problem[];
  unit: Unit;
  readonly #kit: Kit;
  /** It is never disposed before the kit, which so keeps the files while other units come and go. */
  readonly #first: Unit;

  private constructor(kit: Kit, unit: Unit, sidecar: Sidecar, warnings: Problem[]) {
    this.#kit = kit;
    this.unit = this.#first = unit;
    this.sidecar = sidecar;
    this.warnings = warnings;
    this.holder.add(unit).updateMatrixWorld(true);
    for (const part of sidecar.parts) {
      const rest = unit.part(part.name)?.matrixWorld.clone();
      if (rest && !this.parts.has(part.name)) this.parts.set(part.name, { ...part, rest });
    }
    const { min, max } = sidecar.bounds;
    this.bounds = new Box3(new Vector3(...min), new Vector3(...max));
    for (const placed of unit.placements) this.bounds.expandByObject(placed);
    let corners = 0;
    unit.traverse((object) => {
      const { isMesh, geometry, count = 1 } = object as Mesh;
      if (isMesh) corners += count * (geometry.index ?? geometry.attributes.position).count;
    });
    this.triangles = Math.round(corners / 3);
  }

  /** Where a game would show a fallback, this rejects with the reason. */
  static async load({ url, assets }: AssetSet, id: string, loader: GLTFLoader, random: () => number): Promise<Figure> {
    const sidecarUrl = new Downloads(url, fetch).urlOf(assets.get(id)?.sidecar ?? '');
    let sidecar: unknown;
    let refused: Problem[] = [];
    const warnings: Problem[] = [];
    const kit = await Kit.load({
      manifest: url,
      loader,
      random,
      otherClips: true,
      fadeSeconds: 0,
      // No unit is then so small that the kit skips frames of it.
      viewportHeight: 1e6,
      onWarning(message) {
        const cause = message.replace(/^Shipshape: |\. A fallback is shown.*$/g, '');
        warnings.push({ file: '', rule: 'not-shown', message: cause, remedy: 'build it again' });
      },
      async fetch(input, init) {
        if (input === url)
          return Response.json({ format: 'shipshape-manifest', version: 1, assets: Object.fromEntries(assets) });
        const response = await fetch(input, init).catch((error: unknown) => {
          refused = problemsOf(error);
          throw error;
        });
        if (response.status === 400) refused = await refusalIn(response.clone());
        else if (response.ok && input === sidecarUrl) sidecar = await response.clone().json();
        return response;
      },
    });
    const unit = kit.spawnAsset(id);
    unit.playClip(null);
    await unit.ready;
    if (!unit.isFallback) return new Figure(kit, unit, toSidecar(sidecar), warnings);
    kit.dispose();
    throw new Refusal(refused.length > 0 ? refused : warnings);
  }

  get isLively(): boolean {
    const { clip, placements } = this.unit;
    return clip !== undefined || placements.length > 0 || this.sidecar.parts.some(({ kind }) => kind === 'spin');
  }

  /** A new unit in place of the old, with no past. It is ready before the next frame. */
  respawn(): Unit {
    if (this.unit === this.#first) this.unit.removeFromParent();
    else this.unit.dispose();
    this.unit = Object.assign(this.#kit.spawnAsset(this.#first.name), { rotorSpeed: spin_deg_s, speed: 0 });
    this.holder.add(this.unit);
    return this.unit;
  }

  /** Wheels turn only as a unit travels, so it is on a treadmill. */
  advance(seconds: number, camera: Camera): void {
    const wheel = this.sidecar.parts.find(({ rolls }) => rolls);
    if (wheel && this.unit.state !== 'death')
      this.unit.position.z += seconds * wheel.radius * MathUtils.degToRad(spin_deg_s);
    this.holder.position.z = -this.unit.position.z;
    this.#kit.update(seconds, camera);
    this.holder.updateMatrixWorld();
  }

  dispose(): void {
    this.holder.removeFromParent();
    this.#kit.dispose();
  }
}
