/** In pixels. `unset` is what Node-RED gives the upper half until someone drags its edge. */
const HEIGHT = { unset: 300, slack: 8, wanted: 640, leftBelow: 130 };

/**
 * Node-RED 5 splits its sidebar in two, and the upper half is too low for a graph. It has no call to change that, so
 * this does what dragging the edge does. A height that the user chose stays.
 */
export function makeRoom(root: HTMLElement): void {
  const half = root.closest<HTMLElement>('.red-ui-sidebar-section-top');
  if (!half?.parentElement || Math.abs(half.offsetHeight - HEIGHT.unset) > HEIGHT.slack) return;
  const height = Math.min(HEIGHT.wanted, half.parentElement.clientHeight - HEIGHT.leftBelow);
  if (height <= half.offsetHeight) return;
  $(half).outerHeight(height);
  RED.events.emit('sidebar:resize');
}
