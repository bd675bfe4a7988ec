// What the project aims for, beside what was measured.
import { ratio, table } from './markdown.ts';

export interface Target {
  aim: string;
  value: number;
  atLeast?: number;
  atMost?: number;
  /** A ratio unless told. */
  format?: (value: number) => string;
}

export function targetTable(targets: Target[]): string {
  const rows = targets.map(({ aim, value, atLeast, atMost, format = ratio }) => {
    const wanted = atLeast === undefined ? `at most ${format(atMost!)}` : `at least ${format(atLeast)}`;
    if (Number.isNaN(value)) return [aim, wanted, '', 'not measured'];
    const isMet = value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity);
    return [aim, wanted, format(value), isMet ? 'met' : '**missed**'];
  });
  return table(['Aim', 'Target', 'Measured', 'Result'], rows);
}
