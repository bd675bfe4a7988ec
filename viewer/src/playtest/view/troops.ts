// Both armies of one battle, with their missiles and sparks. It only reads the simulation's frames.
import { BufferAttribute, Color, Group, type Camera, MeshBasicMaterial, RingGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

import { type Definition, DefinitionError, type Kit, type Unit } from '../../../../runtime/three/src/index.ts';
import type { Plan } from '../plan.ts';
import type { Moment } from '../playback.ts';
import type { Frame } from '../sim/battle.ts';
import { spellRadius } from '../sim/blows.ts';
import { type Happening, isAlive } from '../sim/state.ts';
import { manaColor, sideColors, spellColors, toWorld } from './measures.ts';
import { Missiles } from './missiles.ts';
import { Sparks } from './sparks.ts';
import { Trooper } from './trooper.ts';

const steelColor = 0xffe9a8;

function band(inner: number, outer: number, color: number, alpha: number): RingGeometry {
  const ring = new RingGeometry(inner, outer, 24).rotateX(-Math.PI / 2);
  const rgba = [...new Color(color).toArray(), alpha];
  const colors = Float32Array.from({ length: 4 * ring.attributes.position.count }, (_, i) => rgba[i % 4]);
  return ring.setAttribute('color', new BufferAttribute(colors, 4));
}

/** One whose look the kit refuses is a plain card, and fights all the same. */
function spawn(kit: Kit, definition: Definition, warn: (message: string) => void): Unit {
  try {
    kit.define([definition]);
  } catch (error) {
    if (!(error instanceof DefinitionError)) throw error;
    warn(error.message);
    kit.define([{ ...definition, modelId: undefined, spriteKey: undefined }]);
  }
  return kit.spawn(definition.id);
}

export class Troops extends Group {
  readonly troopers: Trooper[];
  readonly #kit: Kit;
  readonly #missiles = new Missiles();
  readonly #sparks = new Sparks();
  readonly #marks = sideColors.map((color) => mergeGeometries([band(0, 0.84, 0, 0.28), band(0.84, 1, color, 0.95)]));
  readonly #paint = new MeshBasicMaterial({
    vertexColors: true,
    transparent: true,
    depthWrite: false,
    toneMapped: false,
  });

  /** It joins the battle at `frame`. Those that have fallen by then are gone. */
  constructor(kit: Kit, { definitions, setup }: Plan, frame: Frame, warn: (message: string) => void) {
    super();
    this.#kit = kit;
    this.troopers = frame.state.fighters.map((fighter) => {
      const unit = spawn(kit, definitions[fighter.kind], warn);
      unit.visible = isAlive(fighter);
      return new Trooper(unit, setup.kinds[fighter.kind], fighter, {
        geometry: this.#marks[fighter.side],
        material: this.#paint,
      });
    });
    this.add(...this.troopers.flatMap(({ unit, mark }) => [unit, mark]), this.#missiles, this.#sparks);
  }

  /** `begun` are the steps since the last call, which was `seconds` of the battle ago. */
  show(begun: Frame[], { before, now, share }: Moment, seconds: number, camera: Camera): void {
    const { troopers } = this;
    for (const { state, happenings } of begun) {
      for (const fighter of state.fighters) troopers[fighter.id].obey(fighter);
      for (const happening of happenings) {
        if (happening.type === 'strike') troopers[happening.fighter].strike();
        if (happening.type === 'cast') troopers[happening.fighter].cast(happening.spell);
      }
    }
    for (const fighter of now.state.fighters) {
      const isAiming = fighter.action === 'attack' || (fighter.action === 'idle' && now.state.step < fighter.strikesAt);
      const target = isAiming ? troopers[fighter.target].unit : undefined;
      troopers[fighter.id].place(before.state.fighters[fighter.id], fighter, share, seconds, target);
    }
    this.#kit.update(seconds, camera);
    this.#sparks.advance(seconds);
    // The sockets are where they will be drawn only now.
    for (const { happenings } of begun) for (const happening of happenings) this.#spark(happening);
    this.#missiles.show(
      now.state.missiles,
      now.state.step - 1 + share,
      troopers,
      seconds > 0 ? this.#sparks : undefined,
    );
    this.#sparks.advance(0);
  }

  override dispose(): void {
    this.removeFromParent();
    for (const part of [
      ...this.troopers.map(({ unit }) => unit),
      this.#missiles,
      this.#sparks,
      ...this.#marks,
      this.#paint,
    ])
      part.dispose();
  }

  #spark(happening: Happening): void {
    const at = (fighter: number, socket: string) => this.troopers[fighter].unit.socketPosition(socket);
    if (happening.type === 'blow') this.#sparks.burst(at(happening.fighter, 'weapon_tip'), steelColor, 5, 9);
    if (happening.type === 'harvest') this.#sparks.burst(at(happening.fighter, 'hand_r'), manaColor, 7, 7, 1.5);
    if (happening.type !== 'impact') return;
    const { target, spell } = happening.missile;
    if (spell) this.#sparks.burst(at(target, 'torso'), spellColors[spell], 48, toWorld(spellRadius), 2.4);
    else this.#sparks.burst(at(target, 'torso'), steelColor, 4, 7);
  }
}
