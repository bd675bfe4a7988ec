// What `verify` and `inspect` say of an asset, and what its LODs cost.
import { button, type Child, el, section } from '../dom.ts';
import { problemList } from '../problems.ts';
import { bytesText, countText, rounded } from '../quantities.ts';
import type { BuiltAsset, LodEntry } from '../release.ts';
import type { Inspection, Problem, Verdict } from '../server.ts';
import { meaningOf } from '../verdict.ts';

type FixOf = (problem: Problem) => Child;

/** Several LODs, and both commands, often say the same. */
const distinct = (problems: Problem[]) => [
  ...new Map(problems.map((problem) => [`${problem.rule} ${problem.message}`, problem])).values(),
];

export const failureSection = (verdict: Verdict | undefined, errors: Problem[], fixOf: FixOf): Child => {
  const failures = distinct([...(verdict?.verdict === 'failed' ? verdict.failures : []), ...errors]);
  return failures.length > 0 && section('Failures', problemList(failures, 'bad', fixOf));
};

/** A pack can have dozens that no game state needs, and those are one warning. */
function clipWarnings(clips: Inspection['unsettledClips']): Problem[] {
  const warning = (message: string, remedy: string) => ({ file: '', rule: 'unsettled-clip', message, remedy });
  if (clips.length <= 3)
    return clips.map(({ name, reason, setting }) => warning(`${name}: ${reason}`, `add to shipshape.json: ${setting}`));
  const names = clips.map(({ name }) => name).join(', ');
  return [warning(`${clips.length} clips have no sure state: ${names}`, 'give a state to those that your game needs')];
}

export function warningsOf(verdict?: Verdict, inspection?: Inspection): Problem[] {
  const unsettled = clipWarnings(inspection?.unsettledClips ?? []);
  return distinct([...(verdict?.warnings ?? []), ...(inspection?.warnings ?? []), ...unsettled]);
}

export function warningSection(warnings: Problem[], verdict: Verdict | undefined, fixOf: FixOf): Child {
  if (warnings.length === 0) return verdict && section('Checks', el('p', { class: 'muted' }, meaningOf(verdict)));
  return section('Warnings', problemList(warnings, 'warn', fixOf));
}

function scoresOf({ error, appearance, rebaked }: LodEntry): string {
  const looks = appearance && `looks ${appearance.psnr.toFixed(1)} dB, worst patch ${appearance.worstPatch.toFixed(2)}`;
  return [`Shape error ${rounded(100 * error, 2)}%`, looks, rebaked && 'rebaked'].filter(Boolean).join(' · ');
}

export function lodSection(asset: BuiltAsset | undefined, shown: number | undefined, show: (tier: number) => void) {
  const rows = asset?.models.map((lod) =>
    button(
      [
        el('span', { class: 'spacer' }, lod.tier),
        el('span', { class: 'muted' }, countText(lod.triangles, 'triangle')),
        el('span', { class: 'bytes' }, bytesText(lod.bytes)),
        el('span', { class: 'muted scores' }, scoresOf(lod)),
      ],
      () => show(lod.tier),
      { 'aria-pressed': lod.tier === shown, 'data-key': `LOD ${lod.tier}` },
    ),
  );
  const clips = asset?.clipBytes && `Each also needs the file of clips, which is ${bytesText(asset.clipBytes)}.`;
  return rows && section('LODs', el('div', { class: 'list lods' }, rows), clips && el('p', { class: 'muted' }, clips));
}

function table(heads: string[], rows: Child[][]): HTMLElement {
  const row = (tag: 'th' | 'td', cells: Child[]) => el('tr', {}, ...cells.map((cell) => el(tag, {}, cell)));
  return el('table', { class: 'figures' }, row('th', heads), ...rows.map((cells) => row('td', cells)));
}

export function measureSections({ fits, sockets, markers = {}, bounds }: Inspection): Child {
  const fitRows = fits.map(({ name, offHub, tilt }) => [name, `${rounded(100 * offHub, 2)}%`, `${rounded(tilt, 2)}°`]);
  const socketRows = Object.entries({ ...markers, ...sockets }).map(([name, socket]) => [
    name,
    socket.node === undefined
      ? el('span', { class: 'muted' }, 'guessed from the bounds')
      : ((socket as { name?: string }).name ?? 'a marker'),
  ]);
  const size = bounds.max.map((most, axis) => rounded(most - bounds.min[axis], 2));
  return [
    fits.length > 0 && section('Fitted hubs', table(['Part', 'Off hub', 'Tilt'], fitRows)),
    section('Sockets', table(['Socket', 'Node'], socketRows)),
    section('Size', el('p', {}, `${size[0]} m wide, ${size[1]} m tall, ${size[2]} m long`)),
  ];
}
