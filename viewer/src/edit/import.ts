// Brings a model into a package.
import './edit.css';

import { showDialog } from '../dialog.ts';
import { type Child, el, field } from '../dom.ts';
import { chooseFiles } from '../drop.ts';
import { errorBox, problemList } from '../problems.ts';
import { type PackageStep, server } from '../server.ts';

export const chooseModel = (chosen: (model: File) => void) =>
  chooseFiles({ accept: '.glb,.fbx,.obj,.vrm,.zip' }, ([{ file }]) => chosen(file));

function reportOf({ kept = [], added = [], removed = [], likelyRenames = [], warnings }: PackageStep): Child {
  const row = (title: string, tone: string, names: string[]) =>
    names.length > 0 && [
      el('dt', {}, el('span', { class: `badge ${tone}` }, `${names.length} ${title}`)),
      el('dd', { 'data-parts': title }, names.join(', ')),
    ];
  const namesOf = (parts: { name: string }[]) => parts.map(({ name }) => name);
  const renames = likelyRenames.map(({ from, to }) => `${from} → ${to}`);
  return [
    el('p', {}, 'The parts that are kept keep their edits. You can undo this.'),
    el(
      'dl',
      { class: 'report' },
      row('kept', '', namesOf(kept)),
      row('added', 'good', namesOf(added)),
      row('removed', 'bad', namesOf(removed)),
      row('likely renamed', 'warn', renames),
    ),
    renames.length > 0 &&
      el('p', { class: 'muted' }, 'To keep a renamed part’s edits, use shipshape package import --rename OLD=NEW.'),
    warnings.length > 0 && problemList(warnings, 'warn'),
  ];
}

/** Makes the package, or asks whether to replace its model. Undefined if the answer is no. */
export async function replaceModel(id: string, model: File, kind?: string): Promise<PackageStep | undefined> {
  const report = await server.importModel(id, model, { kind });
  if (report.changed) return report;
  const [question, answer] = report.warnings.some(({ rule }) => rule === 'assets-hidden')
    ? [`Make a package of the folder ${id}?`, 'Make a package']
    : [`Replace the model of ${id}?`, 'Replace'];
  if (!(await showDialog(question, reportOf(report), answer))) return undefined;
  // Its warnings have just been read.
  return { ...(await server.importModel(id, model, { kind, replace: report.version })), warnings: [] };
}

/** Asks for the package's name until one is accepted, and resolves to it, or to undefined if that is given up. */
export async function importModel(model: File): Promise<string | undefined> {
  const name = el('input', { value: model.name.replace(/\.[^.]*$/, ''), required: true, spellcheck: false });
  const kinds = ['building', 'character', 'object'].map((value) => el('option', { value }, value));
  const kind = el('select', {}, el('option', { value: '' }, 'decide from the model'), kinds);
  const advice = el(
    'p',
    { class: 'muted' },
    'It is a folder among the sources, such as town/mill. If it exists, you are asked before its model is replaced.',
  );
  let fault: Child;
  while (
    await showDialog(`Import ${model.name}`, [field('Package', name), advice, field('Kind', kind), fault], 'Import')
  ) {
    const id = name.value.trim();
    try {
      const step = await replaceModel(id, model, kind.value);
      if (step?.warnings.length) await showDialog(`Imported ${id}`, problemList(step.warnings, 'warn'));
      return step && id;
    } catch (error) {
      fault = errorBox(error);
    }
  }
  return undefined;
}
