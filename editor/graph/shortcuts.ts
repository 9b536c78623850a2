import type { Point } from './canvas/scene';

/** In the order of the list that `?` shows. `Mod` is Ctrl, or Command on a Mac. */
export const SHORTCUTS = {
  search: ['/'],
  addEntity: ['N'],
  addRelationship: ['R'],
  addNote: ['A'],
  notes: ['L'],
  edit: ['E', 'Enter'],
  merge: ['M'],
  remove: ['Delete', 'Backspace'],
  undo: ['Mod+Z'],
  redo: ['Mod+Y', 'Mod+Shift+Z'],
  expand: ['X'],
  fit: ['F'],
  tidy: ['T'],
  zoomIn: ['+', '='],
  zoomOut: ['-'],
  toggleEnded: ['H'],
  chooseDay: ['D'],
  close: ['Escape'],
  shortcuts: ['?'],
} as const;

export type Command = keyof typeof SHORTCUTS;

export const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const TEXT_FIELD = 'input:not([type=checkbox]), textarea, select';

/** The command that a key press stands for. Keys keep their usual meaning in fields and on buttons. */
export function commandOf(event: KeyboardEvent): Command | undefined {
  const target = event.target as Element;
  if (event.key === 'Escape') return 'close';
  if (event.altKey || target.matches(TEXT_FIELD) || target.closest('form')) return undefined;
  if (event.key === 'Enter' && target.matches('button, a, summary, input')) return undefined;
  const modifier = event.ctrlKey || event.metaKey ? `Mod+${event.shiftKey ? 'Shift+' : ''}` : '';
  const pressed = modifier + (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  const commands = Object.keys(SHORTCUTS) as Command[];
  return commands.find((command) => SHORTCUTS[command].some((key) => key === pressed));
}

export function keyLabel(command: Command): string {
  return SHORTCUTS[command][0].replace('Mod+', /Mac/.test(navigator.platform) ? '⌘' : 'Ctrl+').replace('Escape', 'Esc');
}
