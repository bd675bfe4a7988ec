import { Group, type Vector3 } from 'three';

import { Billboard } from './billboard.ts';
import { Trail } from './trail.ts';

/** What an effect reads of its unit. */
export interface EffectHost {
  readonly state: string;
  readonly stateTime: number;
  readonly height: number;
  readonly fallbackTop: number | undefined;
  socketPosition(name: string): Vector3;
}

/** On a socket, it is advanced and disposed with its unit. */
export abstract class Effect extends Group {
  /** The unit calls this in each update. */
  abstract advance(seconds: number, unit: EffectHost): void;

  /** Takes it off its socket, and frees it. */
  override dispose(): void {
    this.removeFromParent();
    for (const child of [...this.children]) {
      if (child instanceof Billboard || child instanceof Trail) child.dispose();
    }
  }
}
