import { Vector3 } from 'three';

import type { Triple } from '../../../runtime/three/src/formats.ts';
import { button, el, field } from '../dom.ts';
import { tidy } from '../quantities.ts';
import { server } from '../server.ts';
import { dropdown, hint, textField } from './inputs.ts';
import { decimalsFor, standIn, type Tool } from './tool.ts';

interface AddedSocket {
  bone?: string;
  offset?: Triple;
}

/** Puts a socket where the model is clicked, on the bone or the part that is there, and moves it by handles. */
export function socketsTool(): Tool {
  let chosen = 'muzzle';
  return ({ id, figure, settings, redraw }) => {
    const sockets = new Map(Object.entries(figure.sidecar.sockets));
    const added = () => new Map(Object.entries(settings.table('addSockets') as Record<string, AddedSocket>));
    const [name, socket] = [chosen, sockets.get(chosen)];
    const choose = (other: string) => {
      chosen = other || chosen;
      redraw();
    };
    const put = (find: () => Promise<{ bone?: string; offset: Vector3 }>) =>
      settings.save(`put the socket ${name}`, async () => {
        const { bone, offset } = await find();
        const value = { bone, offset: tidy(offset, decimalsFor(figure)) };
        // A node that is named as this socket would win over it.
        return [{ path: ['addSockets', name], value }, { path: ['sockets', name] }];
      });
    const at = async (point: Vector3) => {
      const { bone, origin } = await server.anchor(id, point.toArray());
      return { bone, offset: point.clone().sub(new Vector3(...origin)) };
    };
    const moved = async (from: Vector3, to: Vector3) => {
      const own = added().get(name);
      return own ? { bone: own.bone, offset: new Vector3(...(own.offset ?? [])).add(to).sub(from) } : at(to);
    };
    const remove = () => settings.save(`remove the socket ${name}`, () => [{ path: ['addSockets', name] }]);
    const own = added().get(name);
    const place = own
      ? `It follows ${own.bone ?? 'the whole model'}.`
      : socket && (socket.node === undefined ? 'It is guessed from the bounds.' : 'It is a node of the model.');
    const options = [...new Set([...sockets.keys(), name])].map((each) => [each]);
    return {
      controls: [
        field('Socket', dropdown('Socket', options, name, choose)),
        el('p', {}, `Click the model to put ${name} there, and drag its handles to adjust it.`),
        place && hint(place),
        own && el('div', {}, button('Remove it', remove, { 'data-key': 'remove' })),
        textField('A new socket', '', choose, 'its name'),
      ],
      pins: [...sockets]
        .filter(([other]) => other !== name)
        .map(([other, { origin }]) => ({ name: other, at: new Vector3(...origin), press: () => choose(other) })),
      pick: ([{ point }]) => void put(() => at(point)),
      grab: socket && {
        object: standIn(new Vector3(...socket.origin)),
        dropped: (before, after) => void put(() => moved(before.place, after.place)),
      },
    };
  };
}
