import {
  Color,
  type Intersection,
  Matrix4,
  type Mesh,
  MeshBasicMaterial,
  type MeshStandardMaterial,
  Scene,
  SRGBColorSpace,
  WebGLRenderTarget,
} from 'three';

import type { Figure } from '../asset/figure.ts';
import type { Viewport } from '../asset/viewport.ts';
import { button, checkbox, el, field } from '../dom.ts';
import { hint } from './inputs.ts';
import { isTable } from './settings.ts';
import type { Tool } from './tool.ts';

/** So unlike any paint that it is plain what takes it. */
const sampleTeam = 0xff20e0;
const usualTolerance = 0.35;

/** The paint that `build` would key on, without light: it draws that one pixel again, unlit. */
function paintAt({ object, point }: Intersection, figure: Figure, { stage, cameraRig }: Viewport): string {
  const mesh = object as Mesh<Mesh['geometry'], MeshStandardMaterial | MeshBasicMaterial>;
  const own = mesh.material;
  const isInEmission = 'emissive' in own && Math.max(...own.color.toArray()) < 0.02 && own.emissive.getHex() > 0;
  const { color, map } = isInEmission ? { color: own.emissive, map: own.emissiveMap } : own;
  mesh.material = new MeshBasicMaterial({ color, map, vertexColors: own.vertexColors && !map, side: own.side });
  const [camera, target] = [cameraRig.camera.clone(), new WebGLRenderTarget(1, 1, { colorSpace: SRGBColorSpace })];
  const { x, y } = point.clone().project(camera);
  const side_px = 1000;
  const zoom = new Matrix4().makeScale(side_px, side_px, 1).multiply(new Matrix4().makeTranslation(-x, -y, 0));
  camera.projectionMatrix.premultiply(zoom);
  const pixel = new Uint8Array(4);
  stage.renderer.setRenderTarget(target);
  stage.renderer.render(new Scene().add(figure.holder), camera);
  stage.renderer.readRenderTargetPixels(target, 0, 0, 1, 1, pixel);
  stage.renderer.setRenderTarget(null);
  figure.holder.removeFromParent();
  for (const used of [target, mesh.material]) used.dispose();
  mesh.material = own;
  return `#${new Color().setRGB(pixel[0] / 255, pixel[1] / 255, pixel[2] / 255, SRGBColorSpace).getHexString()}`;
}

/** The material fix, and what takes the team's colour. */
export const coloursTool: Tool = ({ figure, playback, settings, viewport }) => {
  const [team, materials] = [settings.value('team'), settings.value('materials')];
  const { color, tolerance = usualTolerance } = isTable(team) ? team : { color: team === 'auto' ? undefined : team };
  // The source keeps its own paint, to be clicked on, unless there is no LOD to show the result.
  (playback.figures[1] ?? figure).unit.teamColor = team ? sampleTeam : null;
  const setTeam = (label: string, value: unknown) =>
    settings.save(label, () => [value === undefined ? settings.without('team') : { path: ['team'], value }]);
  const setFix = (isOn: boolean) =>
    settings.save(isOn ? 'fix the materials' : 'leave the materials', () => {
      if (isTable(settings.view?.own.materials)) return [{ path: ['materials', '*'], value: isOn ? 'fix' : undefined }];
      return [isOn ? { path: ['materials'], value: 'fix' } : settings.without('materials')];
    });
  const slider = el('input', { type: 'range', min: '0.05', max: '1', step: '0.05', 'data-key': 'tolerance' });
  slider.valueAsNumber = tolerance as number;
  slider.onchange = () =>
    setTeam(`team tolerance ${slider.value}`, { ...(isTable(team) && team), color, tolerance: slider.valueAsNumber });
  const swatch = el('i', { class: 'swatch' });
  if (typeof color === 'string') swatch.style.background = color;
  return {
    controls: [
      checkbox('Fix the materials', (isTable(materials) ? materials['*'] : materials) === 'fix', setFix, 'fix'),
      hint('It puts right metal that was never meant, and colour that ignores light.'),
      el('p', {}, 'Click the colour that each team replaces with its own.'),
      el(
        'div',
        { class: 'row' },
        typeof color === 'string' && [swatch, el('code', {}, color)],
        button('Guess', () => setTeam('guess the team’s colour', 'auto'), {
          'aria-pressed': team === 'auto',
          'data-key': 'auto',
        }),
        button('None', () => setTeam('no team colour', undefined), { 'aria-pressed': !team, 'data-key': 'none' }),
      ),
      typeof color === 'string' && field('How near a colour must be: strict to loose', slider),
      Boolean(team) && hint('The LOD shows those areas in pink.'),
    ],
    pick([hit]) {
      const paint = paintAt(hit, figure, viewport);
      void setTeam(`team colour ${paint}`, tolerance === usualTolerance ? paint : { color: paint, tolerance });
    },
  };
};
