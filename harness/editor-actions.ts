import type { Locator, Page } from 'playwright-core';
import { canvasNode, clickTab } from './browser';
import type { FlowNode } from './flow-node';
import { PACKAGE_NAME } from './node-red';

/** A spot on the canvas that test flows leave empty, and that no sidebar covers. */
const EMPTY_SPOT = { x: 700, y: 620 };

async function clickCanvas(page: Page): Promise<void> {
  await page.mouse.click(EMPTY_SPOT.x, EMPTY_SPOT.y);
}

export async function undo(page: Page): Promise<void> {
  await page.locator('#red-ui-workspace-chart').focus();
  await page.keyboard.press('ControlOrMeta+z');
}

/** Pasted and imported nodes hang on the pointer until a click drops them. */
async function drop(page: Page): Promise<void> {
  await page.mouse.move(EMPTY_SPOT.x - 150, EMPTY_SPOT.y - 150, { steps: 3 });
  await page.mouse.down();
  await page.mouse.up();
}

export async function paste(page: Page): Promise<void> {
  await clickCanvas(page);
  await page.keyboard.press('ControlOrMeta+v');
  await drop(page);
}

/** Imports nodes that the editor has already, answering "Import copy". */
export async function importCopy(page: Page, nodes: FlowNode[]): Promise<void> {
  await clickCanvas(page);
  await page.keyboard.press('ControlOrMeta+i');
  await page.fill('#red-ui-clipboard-dialog-import-text', JSON.stringify(nodes));
  await page.press('#red-ui-clipboard-dialog-import-text', 'End');
  await page.click('#red-ui-clipboard-dialog-ok:not(.disabled)');
  await page.getByRole('button', { name: 'Import copy' }).click();
}

/** The nodes of one type, as Deploy would save them. */
export function exportedNodes(page: Page, type: string): Promise<FlowNode[]> {
  return page.evaluate(`RED.nodes.createCompleteNodeSet().filter((node) => node.type === ${JSON.stringify(type)})`);
}

/** What the warning triangle of a node says; empty when it has none. */
export function problemsOf(page: Page, nodeId: string): Promise<string[]> {
  return page.evaluate(`RED.nodes.node(${JSON.stringify(nodeId)}).validationErrors`);
}

export async function outputsShown(page: Page, nodeId: string): Promise<number> {
  await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))');
  return canvasNode(page, nodeId).locator('.red-ui-flow-port-output').count();
}

export async function showDialogTab(page: Page, label: string): Promise<void> {
  await clickTab(page.locator('.agent-dialog .red-ui-tab').getByText(label, { exact: true }));
}

/** Clicks the add button of one of a dialog's lists. */
export async function addToList(page: Page, part: string): Promise<void> {
  await page.click(`.red-ui-editableList:has([data-part="${part}"]) .red-ui-editableList-addButton`);
}

/** Opens every fold of the dialog that is in front. */
export async function unfold(page: Page): Promise<void> {
  await page.evaluate('$(".agent-dialog-fold").prop("open", true).length');
}

/** Sets a typed input, given the selector of the input that it replaced. */
export async function setTypedInput(page: Page, selector: string, type: string, value?: string): Promise<void> {
  const widget = page.locator(`${selector} + .red-ui-typedInput-container`);
  await widget.locator('.red-ui-typedInput-type-select').click();
  await page.click(`.red-ui-typedInput-options:visible a[value="${type}"]`);
  if (value === undefined) return;
  await widget.locator('.red-ui-typedInput-input').fill(value);
  await widget.locator('.red-ui-typedInput-input').blur();
}

export function configDialog(page: Page, type: string): Locator {
  return page.locator(`.red-ui-tray:has(.agent-dialog[data-type="${type}"])`);
}

/** Clicks the pencil or the plus beside a config node's select, and returns the dialog that opens. */
export async function openConfig(page: Page, type: string, button: 'edit' | 'add'): Promise<Locator> {
  await page.click(`[id$="input-btn-${type.replace('agent-', '')}-${button}"]`);
  const dialog = configDialog(page, type);
  await dialog.locator('#node-config-dialog-ok').click({ trial: true });
  return dialog;
}

export async function saveConfig(dialog: Locator): Promise<void> {
  await dialog.locator('#node-config-dialog-ok').click();
  await dialog.waitFor({ state: 'detached' });
}

/** Provisions a store with the plus button of a memory's dialog. */
export async function createStore(dialog: Locator, kind: 'facts' | 'events', name: string): Promise<void> {
  await dialog.locator(`[data-part="${kind}-add"]`).click();
  await dialog.locator(`[data-part="${kind}-name"]`).fill(name);
  await dialog.locator(`[data-part="${kind}-name"]`).press('Enter');
}

export async function importExample(page: Page, name: string): Promise<void> {
  await page.click('#red-ui-header-button-sidemenu');
  await page.click('#menu-item-import');
  const dialog = page.locator('#red-ui-clipboard-dialog');
  await dialog.getByRole('link', { name: 'Examples' }).click();
  await dialog.getByText(PACKAGE_NAME).click();
  await dialog.getByText(name).click();
  await page.click('#red-ui-clipboard-dialog-ok:not(.disabled)');
}

/** Drags a node from the palette onto the canvas, and returns its id. */
export async function addNode(page: Page, type: string): Promise<string> {
  await page.locator(`.red-ui-palette-node[data-palette-type="${type}"]`).hover();
  await page.mouse.down();
  await page.mouse.move(EMPTY_SPOT.x, EMPTY_SPOT.y - 300, { steps: 3 });
  await page.mouse.up();
  return (await exportedNodes(page, type)).at(-1)!.id;
}
