// Runs `split`, and works out from the two files alone what it did.
import assert from 'node:assert/strict';
import { join } from 'node:path';

import type { Node } from '@gltf-transform/core';
import { Vector3 } from 'three';

import { assertStatus, shipshape } from '../program.ts';
import { scratchFolder } from '../run-folder.ts';
import { type Face, facesOf, readDocument, worldOf } from './faces.ts';

export interface Piece {
  /** Faces of the source, by their index there. */
  originals: number[];
  caps: Face[];
  /** Originals and caps, as they were written. */
  faces: Face[];
}

/** In model space. */
export interface Part extends Piece {
  name: string;
  pivot: Vector3;
  axis: Vector3;
}

export interface Cut {
  /** Alone in its folder. */
  path: string;
  source: Face[];
  hull: Piece;
  parts: Part[];
  /** The rules of the warnings. */
  warnings: string[];
}

const conventionalAxes: Record<string, number | undefined> = { wheel: 0, arm: 0, beam: 0, rotor: 1, prop: 2 };

const emptyPiece = (): Piece => ({ originals: [], caps: [], faces: [] });

function partAt(node: Node, axis: number): Part {
  const name = node.getName();
  assert.ok(!node.getMesh(), `${name} holds a mesh itself`);
  assert.deepEqual(
    node.listChildren().map((child) => child.getName()),
    [`geo_${name}`],
  );
  const world = worldOf(node);
  return {
    ...emptyPiece(),
    name,
    pivot: new Vector3().setFromMatrixPosition(world),
    axis: new Vector3().setFromMatrixColumn(world, axis).normalize(),
  };
}

/** Equal for faces with the same attributes and winding, whichever corner comes first. */
function identifier(): (face: Face) => string {
  const ids = new Map<string, number>();
  return ({ corners }) => {
    const [a, b, c] = corners.map(({ record }) => ids.get(record) ?? ids.set(record, ids.size).size - 1);
    return [`${a},${b},${c}`, `${b},${c},${a}`, `${c},${a},${b}`].sort()[0];
  };
}

/** Fails unless each face of the source is written exactly once, in place and with all its attributes. */
function sortFaces(source: Face[], written: Face[], pieceOf: (face: Face) => Piece): void {
  const identify = identifier();
  const originals = Map.groupBy(source.keys(), (index) => identify(source[index]));
  const tolerance = 1e-5 * source.reduce((far, { corners }) => Math.max(far, corners[0].point.length()), 0);
  for (const face of written) {
    const piece = pieceOf(face);
    piece.faces.push(face);
    const alike = originals.get(identify(face));
    if (!alike) {
      piece.caps.push(face);
      continue;
    }
    const index = alike.shift();
    assert.ok(index !== undefined, 'a face of the source is written twice');
    const isInPlace = face.corners.every(({ point, place }) =>
      source[index].corners.some((corner) => corner.place === place && corner.point.distanceTo(point) <= tolerance),
    );
    if (!isInPlace) assert.fail(`face ${index} has moved`);
    piece.originals.push(index);
  }
  assert.equal([...originals.values()].flat().length, 0, 'faces of the source are lost or altered');
}

/** Fails unless the run succeeds, its parts are empty pivot nodes and every face survives. */
export async function split(model: string, flags: string[]): Promise<Cut> {
  const path = join(scratchFolder('split'), 'machine.glb');
  const outcome = shipshape('split', model, '-o', path, ...flags, '--json');
  assertStatus(outcome, 0);
  const { warnings } = JSON.parse(outcome.stdout) as { warnings: { rule: string }[] };

  const document = await readDocument(path);
  const parts = new Map<Node | null, Part>();
  for (const node of document.getRoot().listNodes()) {
    const axis = conventionalAxes[node.getName().split('_')[0]];
    if (axis !== undefined) parts.set(node, partAt(node, axis));
  }
  const source = facesOf(await readDocument(model));
  const hull = emptyPiece();
  sortFaces(source, facesOf(document), ({ node }) => parts.get(node.getParentNode()) ?? hull);
  return { path, source, hull, parts: [...parts.values()], warnings: warnings.map(({ rule }) => rule) };
}
