// An asset's clips as plain numbers. Tracks go by node index, since three.js changes names and they need not be unique.
import { type BufferAttribute, type Mesh, type Object3D, Quaternion } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';

import type { ClipEntry, Sidecar, State } from './formats.ts';
import type { Copy } from './copy.ts';

type Path = 'translation' | 'rotation' | 'scale' | 'weights';

/** One property of one node, and where its numbers are in a pose. */
export interface Channel {
  node: number;
  path: Path;
  offset: number;
  width: number;
}

interface Track {
  channel: Channel;
  interpolation: string;
  times: Float32Array;
  values: Float32Array;
}

interface AnimationJson {
  channels: { sampler: number; target: { node?: number; path: string } }[];
  samplers: { input: number; output: number; interpolation?: string }[];
}

export class Clip {
  readonly entry: ClipEntry;
  /** What it holds still, over the rest pose. */
  readonly still: Float32Array;
  readonly #moving: Track[];
  readonly movingChannels: Channel[];

  constructor(entry: ClipEntry, tracks: Track[], rest: number[]) {
    this.entry = entry;
    this.still = Float32Array.from(rest);
    for (const track of tracks) sample(track, 0, this.still);
    this.#moving = tracks.filter(({ values, channel }) =>
      values.some((value, i) => value !== values[i % channel.width]),
    );
    this.#moving.push(
      ...tracks.filter((track) => track.interpolation === 'CUBICSPLINE' && !this.#moving.includes(track)),
    );
    this.movingChannels = this.#moving.map(({ channel }) => channel);
  }

  /** Writes only the moving channels. */
  sample(time: number, pose: Float32Array): void {
    for (const track of this.#moving) sample(track, time, pose);
  }
}

export interface ClipSet {
  /** All that any clip drives. */
  channels: Channel[];
  rest: Float32Array;
  /** Room for a pose between two clips. */
  blended: Float32Array;
  pools: Partial<Record<State, Clip[]>>;
  /** Those of the pools, and then any others. */
  all: Clip[];
}

/** three.js has typed this for plain arrays only. */
export const slerp = Quaternion.slerpFlat.bind(Quaternion) as unknown as (
  ...args: [Float32Array, number, Float32Array, number, Float32Array, number, number]
) => void;

function sample({ channel, interpolation, times, values }: Track, time: number, pose: Float32Array): void {
  const { offset, width, path } = channel;
  let key = 0;
  for (let last = times.length - 1; key < last;) {
    const middle = (key + last + 1) >> 1;
    if (times[middle] <= time) key = middle;
    else last = middle - 1;
  }
  const next = Math.min(key + 1, times.length - 1);
  const span = times[next] - times[key];
  const t = span > 0 && interpolation !== 'STEP' ? Math.max((time - times[key]) / span, 0) : 0;
  if (interpolation === 'CUBICSPLINE') {
    // Each key is a tangent in, a value and a tangent out.
    let squares = 0;
    for (let i = 0; i < width; i++) {
      const [from, to] = [(3 * key + 1) * width + i, (3 * next + 1) * width + i];
      const bend = (1 - t) * values[from + width] - t * values[to - width];
      pose[offset + i] = values[from] + t * t * (3 - 2 * t) * (values[to] - values[from]) + t * (1 - t) * span * bend;
      squares += pose[offset + i] ** 2;
    }
    for (let i = 0; path === 'rotation' && i < 4; i++) pose[offset + i] /= Math.sqrt(squares);
  } else if (path === 'rotation') {
    slerp(pose, offset, values, 4 * key, values, 4 * next, t);
  } else {
    for (let i = 0; i < width; i++)
      pose[offset + i] = values[key * width + i] + t * (values[next * width + i] - values[key * width + i]);
  }
}

/** A node of several primitives is a group of meshes that are no nodes themselves. */
export function morphWeightsOf({ nodes }: Copy, node: Object3D): number[][] {
  const meshes = [node, ...node.children.filter((child) => !nodes.includes(child))] as Mesh[];
  return meshes.flatMap(({ morphTargetInfluences }) => (morphTargetInfluences ? [morphTargetInfluences] : []));
}

async function numbersOf(gltf: GLTF, accessor: number): Promise<Float32Array> {
  const attribute = (await gltf.parser.getDependency('accessor', accessor)) as BufferAttribute;
  const width = attribute.itemSize;
  const numbers = new Float32Array(attribute.count * width);
  for (let i = 0; i < numbers.length; i++) numbers[i] = attribute.getComponent(Math.floor(i / width), i % width);
  return numbers;
}

/** The clips that `sidecar` lists. `original` is the LOD `model` at rest. */
export async function readClips(sidecar: Sidecar, original: Copy, model: GLTF, animations?: GLTF): Promise<ClipSet> {
  const channels = new Map<string, Channel>();
  const rest: number[] = [];
  function channelOf(index: number, path: string): Channel | undefined {
    const node = original.nodes[index];
    const key = `${index} ${path}`;
    if (!node || channels.has(key)) return channels.get(key);
    const own = { translation: node.position, rotation: node.quaternion, scale: node.scale }[path];
    const values = path === 'weights' ? morphWeightsOf(original, node).at(0) : own?.toArray();
    if (!values) return undefined;
    channels.set(key, { node: index, path: path as Path, offset: rest.length, width: values.length });
    rest.push(...values);
    return channels.get(key);
  }

  async function tracksOf({ file, index }: ClipEntry): Promise<Track[]> {
    const gltf = file === 'model' ? model : animations;
    const json = (gltf?.parser.json as { animations?: AnimationJson[] } | undefined)?.animations?.[index];
    if (!gltf || !json) throw new Error('a clip that its sidecar lists is missing');
    const tracks = json.channels.flatMap(({ sampler, target: { node = -1, path } }) => {
      const channel = channelOf(file === 'model' ? node : (sidecar.animationNodes?.[node] ?? -1), path);
      return channel ? [{ channel, ...json.samplers[sampler] }] : [];
    });
    return Promise.all(
      tracks.map(async ({ channel, input, output, interpolation = 'LINEAR' }) => ({
        channel,
        interpolation,
        times: await numbersOf(gltf, input),
        values: await numbersOf(gltf, output),
      })),
    );
  }

  const lists = [...Object.values(sidecar.clips), sidecar.otherClips ?? []];
  const tracks = await Promise.all(lists.map((entries) => Promise.all(entries.map(tracksOf))));
  const clips = lists.map((entries, i) => entries.map((entry, j) => new Clip(entry, tracks[i][j], rest)));
  return {
    channels: [...channels.values()],
    rest: Float32Array.from(rest),
    blended: new Float32Array(rest.length),
    pools: Object.fromEntries(Object.keys(sidecar.clips).map((state, i) => [state, clips[i]])),
    all: clips.flat(),
  };
}
