import { type Object3D, Vector3 } from 'three';

import type { Triple } from '../../../runtime/three/src/formats.ts';
import type { Figure } from '../asset/figure.ts';
import { el, field } from '../dom.ts';
import { anglesOf, turnOf } from '../edit/drag.ts';
import type { Grab } from '../edit/handles.ts';
import { tidy } from '../quantities.ts';
import { dropdown, hint, textField } from './inputs.ts';
import type { AssetSettings } from './settings.ts';
import { decimalsFor, standIn, type Tool } from './tool.ts';

interface Attachment {
  model: string;
  offset: Triple;
  turn: Triple;
  scale: number;
}

type Written = string | (Partial<Omit<Attachment, 'turn'>> & { turn?: Triple | number });

function attachmentIn(settings: AssetSettings, socket: string): Attachment | undefined {
  const written = new Map(Object.entries(settings.table('attach'))).get(socket) as Written | undefined;
  if (written === undefined) return undefined;
  const {
    model = '',
    offset = [0, 0, 0],
    turn = 0,
    scale = 1,
  } = typeof written === 'string' ? { model: written } : written;
  return { model, offset, turn: typeof turn === 'number' ? [0, turn, 0] : turn, scale };
}

/** Its node is called after its file. Of two such, it is the one nearer to where it is held. */
function nodeOf({ unit }: Figure, model: string, held: Vector3): Object3D | undefined {
  const name = model.replace(/^.*\/|\.[^./]*$/g, '');
  const nodes: Object3D[] = [];
  unit.model?.traverse((object) => object.userData.name === name && nodes.push(object));
  const gap = (node: Object3D) => node.getWorldPosition(new Vector3()).distanceTo(held);
  return nodes.toSorted((a, b) => gap(a) - gap(b)).at(0);
}

function grabOf(
  figure: Figure,
  place: Vector3,
  now: Attachment,
  change: (make: (now: Attachment) => object) => unknown,
): Grab {
  const object = standIn(place.add(new Vector3(...now.offset)));
  object.quaternion.copy(turnOf(now));
  object.updateMatrix();
  const node = nodeOf(figure, now.model, object.position);
  const inHand = node && object.matrix.clone().invert().multiply(node.matrixWorld);
  const factorOf = (scale: Vector3) =>
    Math.abs(scale.toArray().toSorted((a, b) => Math.abs(b - 1) - Math.abs(a - 1))[0]);
  return {
    object,
    turnsAndScales: true,
    moving() {
      object.scale.setScalar(factorOf(object.scale));
      object.updateMatrix();
      const local = node?.parent!.matrixWorld.clone().invert().multiply(object.matrix).multiply(inHand!);
      local?.decompose(node!.position, node!.quaternion, node!.scale);
      node?.updateMatrix();
    },
    dropped: (before, after, mode) =>
      void change(({ offset, turn, scale }) => {
        if (mode === 'scale') return { scale: Number(((scale * after.scale.x) / before.scale.x).toPrecision(3)) };
        if (mode === 'rotate')
          return { turn: anglesOf(after.turn.multiply(before.turn.invert()).multiply(turnOf({ turn }))) };
        return { offset: tidy(after.place.sub(before.place).add(new Vector3(...offset)), decimalsFor(figure)) };
      }),
  };
}

/** Puts another model of the library in a hand or a socket, and fits it there by handles. */
export function weaponsTool(): Tool {
  let socket = 'hand_r';
  return ({ id, figure, settings, sources, redraw }) => {
    // These two move to the end of what is held.
    const fixed = Object.entries(figure.sidecar.sockets).filter(([name]) => name !== 'muzzle' && name !== 'weapon_tip');
    const places = new Map<string, { origin: Triple }>([...fixed, ...Object.entries(figure.sidecar.palms ?? {})]);
    const [name, now] = [socket, attachmentIn(settings, socket)];
    const choose = (other: string) => {
      socket = other;
      redraw();
    };
    const change = (make: (now: Attachment) => object) =>
      settings.save(`fit what ${name} holds`, () => {
        const latest = attachmentIn(settings, name) ?? now!;
        return [{ path: ['attach', name], value: { ...latest, ...make(latest) } }];
      });
    const hold = (model: string) =>
      settings.save(model ? `put ${model} in ${name}` : `empty ${name}`, () => [
        model ? { path: ['attach', name], value: model } : settings.without('attach', name),
      ]);
    const models = sources.filter((source) => source.kind === 'model' && source.id !== id).map(({ path }) => path);
    const options = [['', 'Nothing'], ...[...new Set([...models, ...(now ? [now.model] : [])])].map((path) => [path])];
    const holders = [...new Set([...places.keys(), ...Object.keys(settings.table('attach'))])].map((each) => [each]);
    const place = places.get(name);
    return {
      controls: [
        field('Held in', dropdown('Held in', holders, name, choose)),
        field('Model', dropdown('Model', options, now?.model ?? '', hold)),
        models.length === 0 && hint('Drop a weapon on this page first, to have it among the sources.'),
        now &&
          textField('Scale', String(now.scale), (text) =>
            change(() => ({ scale: Number(text.replace(',', '.')) || 0 })),
          ),
        now && place && el('p', {}, 'Drag its handles to move, turn or scale it.'),
      ],
      pins: [...places]
        .filter(([other]) => other !== name)
        .map(([other, { origin }]) => ({ name: other, at: new Vector3(...origin), press: () => choose(other) })),
      grab: now && place && grabOf(figure, new Vector3(...place.origin), now, change),
    };
  };
}
