import './brain-badge.css';
import brainMarkup from './brain.svg';
import { isOn } from './flow-nodes';
import { openPanel } from './open-panel';
import { translatorFor } from './translator';

const BADGE_ID = 'agent-memory-brain';
const t = translatorFor('agent');

function createBrain(agent: Red.Node): SVGElement {
  const brain = new DOMParser().parseFromString(brainMarkup, 'image/svg+xml').querySelector('g')!;
  // Otherwise the canvas takes the press for the start of a lasso, and a double click opens quick-add.
  for (const event of ['mousedown', 'touchstart', 'dblclick']) {
    brain.addEventListener(event, (press) => press.stopPropagation());
  }
  brain.addEventListener('click', () => {
    RED.view.select({ nodes: [agent] });
    openPanel(agent.id, 'graph');
  });
  return brain;
}

/** Returns the function that takes the badges away again. */
export function showBrainBadges(): () => void {
  RED.view.annotations.register(BADGE_ID, {
    type: 'badge',
    class: BADGE_ID,
    element: createBrain,
    filter: (node) => node.type === 'agent',
    show: (node) => node.type === 'agent' && (Boolean(node.model) || isOn(node.persistentMemoryEnabled)),
    tooltip: t('badge.tooltip'),
  });
  return () => RED.view.annotations.unregister(BADGE_ID);
}
