import {
  type Camera,
  Color,
  type ColorRepresentation,
  type Object3D,
  type Ray,
  Raycaster,
  type Vector2Like,
  type WebGLRenderer,
} from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import { Asset } from './asset.ts';
import { Crowd } from './crowd/crowd.ts';
import { type Definition, DefinitionError, findAsset, type PlayFile, resolveDefinitions } from './definitions.ts';
import { Downloads, messageOf } from './downloads.ts';
import { Fallback, Picture } from './fallback.ts';
import { type Manifest, toManifest } from './formats.ts';
import { nearestUnit, unitsInRect } from './picking.ts';
import { type Lease, Shared } from './shared.ts';
import { SpriteCatalogue, SpriteFile } from './sprite-catalogue.ts';
import type { SpriteArt } from './sprites/art.ts';
import { SpriteLayer } from './sprites/layer.ts';
import type { SpriteUnit } from './sprites/unit.ts';
import { TeamImages } from './team-images.ts';
import { Transcoder } from './transcoder.ts';
import { advance, Unit } from './unit.ts';
import { View } from './view.ts';

/** As much of one as the kit uses, so that a game without it needs none of its types. */
interface WebGPURenderer {
  readonly isWebGPURenderer: boolean;
  readonly domElement: { height: number };
  init(): Promise<unknown>;
}

export interface KitOptions {
  /** The URL of a built folder's `manifest.json`. */
  manifest: string | URL;
  /** For KTX2 textures, and the height of the picture. */
  renderer?: WebGLRenderer | WebGPURenderer;
  /** Draw all units of one asset and LOD together; false by default. */
  instancing?: boolean;
  /** The URL of a folder with a copy of `three/examples/jsm/libs/basis`; by default that folder itself. */
  transcoderPath?: string;
  /** The game's own kinds of unit. */
  definitions?: Iterable<Definition>;
  /** A map's `.play.json`, parsed. */
  play?: PlayFile;
  /** Of a 1×1 unit, in world units; 28 by default. */
  standardHeight?: number;
  /** Spawn each model in its own metres, times its `renderScale`, and not at the standard height; false by default. */
  trueSize?: boolean;
  /** World units to a pixel of a drawn sprite; 1 by default. */
  pixelScale?: number;
  /** Where an image is. By default the baked one, or else `<id>.png` beside the manifest, for the asset that `key` names or else for `key`. */
  imageUrl?: (key: string, use: 'sprite' | 'portrait' | 'icon') => string | undefined;
  /** From 0 to 1; `Math.random` by default. */
  random?: () => number;
  /** Called once for each file that is lost; `console.warn` by default. */
  onWarning?: (message: string) => void;
  /** A LOD serves until its unit is its tier, over this, pixels across; 2 by default. */
  detail?: number;
  /** Between one clip and the next; 0.15 by default. */
  fadeSeconds?: number;
  /** Also read the clips that are in no state's pool, for `playClip`; false by default. */
  otherClips?: boolean;
  /** In place of one with the meshopt and KTX2 decoders. */
  loader?: GLTFLoader;
  fetch?: typeof fetch;
  /** In pixels; by default that of the renderer's canvas, or 1080. */
  viewportHeight?: number;
}

/** Spawns and plays the units of one built folder. */
export class Kit {
  /** That of its fallbacks, whose time `update` advances. Register rigs with it, and spawn sprites of your own. */
  readonly spriteLayer: SpriteLayer;
  readonly #options: KitOptions;
  readonly #downloads: Downloads;
  readonly #assets: Shared<Asset>;
  readonly #pictures: Shared<Picture>;
  /** By path. */
  readonly #spriteFiles: Shared<SpriteFile>;
  readonly #handedOut = new Map<string, Lease<SpriteFile>>();
  readonly #teamImages: TeamImages;
  readonly #transcoder?: Transcoder;
  readonly #crowd?: Crowd;
  readonly #isWebGPU: boolean;
  readonly #units = new Set<Unit>();
  readonly #warned = new Set<string>();
  readonly #view = new View();
  /** Undefined when it is lost. */
  #manifest?: Manifest;
  #catalogue = new SpriteCatalogue();
  #definitions = new Map<string, Definition>();
  /** What each `modelId` and `spriteKey` names. */
  #assetIds = new Map<string, string | undefined>();
  /** The path of each definition's sprite. */
  #spritePaths = new Map<string, string | undefined>();
  #spawned = 0;
  /** Of the last update. */
  #camera?: Camera;

  private constructor(options: KitOptions) {
    this.#options = options;
    const downloads = (this.#downloads = new Downloads(String(options.manifest), options.fetch ?? fetch));
    const loader = options.loader ?? new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
    const { renderer, transcoderPath, otherClips } = options;
    if (renderer && !options.loader) {
      const remedy = 'Copy three/examples/jsm/libs/basis to your site, and give Kit.load its URL as transcoderPath.';
      const warn = (cause: string) => this.#say('transcoder', `KTX2 textures cannot be decoded: ${cause}. ${remedy}`);
      loader.setKTX2Loader(
        (this.#transcoder = new Transcoder(renderer as WebGLRenderer, transcoderPath, downloads, warn)),
      );
    }
    this.#isWebGPU = renderer !== undefined && 'isWebGPURenderer' in renderer;
    if (options.instancing && this.#canUse('instancing', 'Each unit is drawn by itself')) this.#crowd = new Crowd();
    this.#teamImages = new TeamImages(downloads);
    this.#assets = new Shared(
      (id) =>
        new Asset(this.#manifest!.assets[id], downloads, loader, (cause) => this.#warnOf(id, cause), {
          otherClips,
          instancing: this.#crowd !== undefined,
        }),
    );
    this.#pictures = new Shared(
      (url) => new Picture(url, downloads, (cause) => this.#warnOf(`image ${url}`, cause, false)),
    );
    this.#spriteFiles = new Shared((path) => new SpriteFile(downloads.urlOf(path), options.fetch));
    this.spriteLayer = new SpriteLayer({ pixelScale: options.pixelScale });
  }

  /** Rejects only with a `DefinitionError`. Without its manifest, a kit warns and shows every unit's fallback. */
  static async load(options: KitOptions): Promise<Kit> {
    if (options.renderer && 'isWebGPURenderer' in options.renderer) await options.renderer.init();
    const kit = new Kit(options);
    const read = async (response: Response) => toManifest(await response.json());
    // It is the one file whose bytes change.
    kit.#manifest = await kit.#downloads
      .get(kit.#downloads.manifestUrl, read, { cache: 'no-cache' })
      .catch((error) => void kit.#warnOf('manifest', messageOf(error), false));
    kit.#catalogue = new SpriteCatalogue(kit.#manifest);
    try {
      kit.define(options.definitions ?? [], options.play);
    } catch (error) {
      kit.dispose();
      throw error;
    }
    return kit;
  }

  /** By id, with the map's overrides and all that they inherit. */
  get definitions(): ReadonlyMap<string, Readonly<Definition>> {
    return this.#definitions;
  }

  /** The ids in the manifest. */
  get assets(): string[] {
    return Object.keys(this.#manifest?.assets ?? {});
  }

  /** The ids of the drawn sprites in the manifest, and of the assets that have a baked one. */
  get sprites(): string[] {
    return this.#catalogue.ids;
  }

  /** The art that `key` names, as a `spriteKey` does. The kit disposes it. It rejects if that is unlisted or lost. */
  async loadSprite(key: string): Promise<SpriteArt> {
    const path = this.#catalogue.pathOf(key) ?? this.#catalogue.find(key, key);
    if (path === undefined)
      throw new Error(
        `the manifest has no sprite ${JSON.stringify(key)}; use one of kit.sprites, or build with --sprites`,
      );
    const loan = this.#handedOut.get(path) ?? this.#spriteFiles.borrow(path);
    this.#handedOut.set(path, loan);
    try {
      return await loan.value.art;
    } catch (error) {
      // The next call tries again.
      if (this.#handedOut.get(path) === loan && this.#handedOut.delete(path)) loan.release();
      throw error;
    }
  }

  /** Replaces the definitions, for units that are spawned from now on. If it throws a `DefinitionError`, they stay. */
  define(definitions: Iterable<Definition>, play?: PlayFile): void {
    const resolved = resolveDefinitions(definitions, play);
    const { assets } = this;
    const assetIds = new Map<string, string | undefined>();
    const spritePaths = new Map<string, string | undefined>();
    for (const { id, modelId, spriteKey } of resolved.values()) {
      const path = spriteKey ? this.#catalogue.find(spriteKey, id) : undefined;
      spritePaths.set(id, path);
      for (const key of [modelId, path ? undefined : spriteKey]) {
        if (key && !assetIds.has(key)) assetIds.set(key, findAsset(assets, key, id));
      }
    }
    this.#definitions = resolved;
    this.#assetIds = assetIds;
    this.#spritePaths = spritePaths;
  }

  /** A unit of that definition, at once; its model follows. Add it to your scene, and dispose it when it is gone. */
  spawn(id: string): Unit {
    const definition = this.#definitionOf(id);
    const { modelId, gridWidth, gridHeight, renderScale } = definition;
    const { standardHeight = 28, trueSize } = this.#options;
    const height = trueSize
      ? undefined
      : standardHeight * Math.max(gridWidth ?? 1, gridHeight ?? 1) * (renderScale ?? 1);
    return this.#spawn(definition, modelId ? this.#assetIds.get(modelId) : undefined, height, []);
  }

  /** Any asset, such as a package or a scene, in its own metres. `key` is as a `modelId`. */
  spawnAsset(key: string): Unit {
    const { assets } = this;
    return this.#spawn(
      { id: key, modelId: key },
      assets.includes(key) ? key : findAsset(assets, key, key),
      undefined,
      [],
    );
  }

  portraitUrl(id: string): string | undefined {
    const { portraitKey, spriteKey, modelId } = this.#definitionOf(id);
    return this.#imageUrl(portraitKey ?? spriteKey, 'portrait', portraitKey ? [portraitKey] : [spriteKey, modelId]);
  }

  iconUrl(id: string): string | undefined {
    const { icon, spriteKey, modelId } = this.#definitionOf(id);
    return this.#imageUrl(icon, 'icon', icon ? [icon] : [spriteKey, modelId]);
  }

  /** The portrait or the icon in a team's colour, which lasts until the kit is disposed; or as it is, if it has no team mask. */
  async teamImageUrl(id: string, use: 'portrait' | 'icon', color: ColorRepresentation): Promise<string | undefined> {
    const url = use === 'portrait' ? this.portraitUrl(id) : this.iconUrl(id);
    const sprites = Object.values(this.#manifest?.assets ?? {}).map(({ sprite }) => sprite);
    const masks = sprites.find((sprite) => sprite?.[use] && this.#downloads.urlOf(sprite[use]) === url)?.teamMasks;
    if (!url || !masks?.[use]) return url;
    return this.#teamImages
      .urlOf(url, this.#downloads.urlOf(masks[use]), masks.brightness, new Color(color).getHex())
      .catch((error) => {
        this.#warnOf(`image ${url}`, messageOf(error), false);
        return url;
      });
  }

  /** The nearest visible unit that a ray meets, as of the last update. What a unit holds counts as that unit. */
  pick(ray: Ray | Raycaster, accepts: (unit: Unit) => boolean = () => true): Unit | undefined {
    const raycaster =
      'ray' in ray ? ray : Object.assign(new Raycaster(ray.origin, ray.direction), { camera: this.#camera });
    return nearestUnit(this.#units, raycaster, accepts);
  }

  /** The visible units whose middles lie between two corners, which run from -1 to 1 as for `Raycaster.setFromCamera`. */
  pickRect(from: Vector2Like, to: Vector2Like, camera: Camera | undefined = this.#camera): Unit[] {
    return camera ? unitsInRect(this.#units, [from, to], camera) : [];
  }

  /** Call it once a frame, after you have moved your units and before you render. */
  update(seconds: number, camera: Camera): void {
    const { viewportHeight, renderer } = this.#options;
    this.#view.look(camera, viewportHeight ?? renderer?.domElement.height ?? 1080);
    const step_s = seconds > 0 && Number.isFinite(seconds) ? seconds : 0;
    this.spriteLayer.time += step_s;
    this.#camera = camera;
    const roots = new Set<Object3D>();
    let parent: Object3D | null = null;
    for (const unit of this.#units) {
      if (unit.parent !== parent && (parent = unit.parent)) {
        parent.updateWorldMatrix(true, false);
        let root = parent;
        while (root.parent) root = root.parent;
        roots.add(root);
      }
      unit[advance](step_s, this.#view);
    }
    this.#crowd?.watch(roots);
  }

  /** Disposes every unit, and stops the texture decoder's workers. */
  dispose(): void {
    for (const unit of this.#units) unit.dispose();
    this.spriteLayer.dispose();
    for (const loan of this.#handedOut.values()) loan.release();
    this.#handedOut.clear();
    this.#crowd?.watch(new Set());
    this.#teamImages.dispose();
    this.#transcoder?.dispose();
  }

  #definitionOf(id: string): Definition {
    const definition = this.#definitions.get(id);
    if (!definition)
      throw new DefinitionError(`there is no definition ${JSON.stringify(id)}; add it to the kit's definitions`);
    return definition;
  }

  /** `bakedKeys` name the assets whose baked image would do, from the best. */
  #imageUrl(
    key: string | undefined,
    use: 'sprite' | 'portrait' | 'icon',
    bakedKeys: (string | undefined)[] = [],
  ): string | undefined {
    const { imageUrl } = this.#options;
    const own = key ? imageUrl?.(key, use) : undefined;
    if (own !== undefined) return own;
    const baked = use === 'sprite' ? undefined : this.#catalogue.imageOf(bakedKeys, use);
    const path = baked ?? (key && !imageUrl ? `${this.#assetIds.get(key) ?? key}.png` : undefined);
    return path && this.#downloads.urlOf(path);
  }

  /** A baked sprite is as large as its model would be. `turn_rad` is clockwise, and only for such a one. */
  #spawnSprite(art: SpriteArt, { renderScale }: Definition, height: number | undefined, turn_rad: number): SpriteUnit {
    const sprite = this.spriteLayer.spawn(art);
    const { baked } = art.data;
    if (baked) {
      sprite.pixelScale = (height ?? (renderScale ?? 1) * baked.height) / baked.height / baked.pixelsPerMetre;
      sprite.rotation.y = -turn_rad;
    } else sprite.pixelScale *= renderScale ?? 1;
    return sprite;
  }

  #say(subject: string, message: string): void {
    if (this.#warned.has(subject)) return;
    this.#warned.add(subject);
    (this.#options.onWarning ?? console.warn)(`Shipshape: ${message}`);
  }

  #warnOf(subject: string, cause: string, isNamed = true): void {
    const advice = 'A fallback is shown; check what is served with shipshape verify.';
    this.#say(subject, `${isNamed ? `${subject}: ` : ''}${cause}. ${advice}`);
  }

  /** These add to WebGL's shaders. */
  #canUse(feature: string, otherwise: string): boolean {
    if (this.#isWebGPU)
      this.#say(`WebGPU ${feature}`, `${feature} needs WebGLRenderer. ${otherwise} under WebGPURenderer.`);
    return !this.#isWebGPU;
  }

  /** `holders` are the assets that it is placed in. */
  #spawn(definition: Definition, assetId: string | undefined, height: number | undefined, holders: string[]): Unit {
    const { random = Math.random, fadeSeconds = 0.15, detail = 2 } = this.#options;
    const { modelId, spriteKey } = definition;
    const isListed = assetId !== undefined && Object.hasOwn(this.#manifest?.assets ?? {}, assetId);
    if (modelId && this.#manifest && !isListed) this.#warnOf(modelId, 'the manifest has no such asset');
    const ownPath = isListed ? this.#manifest!.assets[assetId].sprite?.path : undefined;
    const spritePath = (spriteKey && this.#spritePaths.get(definition.id)) || ownPath;
    // The turn is the model's, and says nothing of another asset's sprite.
    const turn_rad = !modelId || spritePath === ownPath ? (definition.baseRotationY ?? 0) : 0;
    let spriteFile: Lease<SpriteFile> | undefined;
    const unit: Unit = new Unit({
      definition,
      height,
      scale: definition.renderScale ?? 1,
      crowd: this.#crowd,
      asset: isListed ? this.#assets.borrow(assetId) : undefined,
      fade_s: fadeSeconds,
      detail,
      serial: this.#spawned++,
      random,
      sprite: () => {
        if (spritePath === undefined || !this.#canUse('a sprite', 'A still image or a card stands in'))
          return undefined;
        spriteFile = this.#spriteFiles.borrow(spritePath);
        return spriteFile.value.art
          .then((art) => this.#spawnSprite(art, definition, height, turn_rad))
          .catch((error) => void this.#warnOf(`sprite ${spritePath}`, messageOf(error), false));
      },
      fallback: (tall) => {
        // A folder that has sprites has no `<id>.png` to ask for.
        const url = spritePath && !this.#options.imageUrl ? undefined : this.#imageUrl(spriteKey, 'sprite');
        return new Fallback(tall, url ? this.#pictures.borrow(url) : undefined);
      },
      // A build refuses a cycle, but a release that kept an older entry for one of its assets could have one.
      spawnPlaced: (id) =>
        holders.includes(id) ? undefined : this.#spawn({ id, modelId: id }, id, undefined, [...holders, assetId!]),
      spawnHeld: (key) => this.spawnAsset(key),
      onTeam: () => this.#canUse('teamColor', 'Units keep their own colours'),
      warn: (cause) => this.#warnOf(assetId ?? definition.id, cause),
      forget: () => {
        spriteFile?.release();
        this.#units.delete(unit);
      },
    });
    this.#units.add(unit);
    return unit;
  }
}
