import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type Locator, type Page, type Route } from 'playwright-core';
import { eventually } from './eventually';

/** The headless shell comes first: it has no window of its own to draw. */
const CHROMIUM_NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
const CHROMIUM_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
const ACTION_TIMEOUT_MS = 45_000;

export interface Login {
  username: string;
  password: string;
}

export interface EditorOptions {
  login?: Login;
  viewport?: { width: number; height: number };
  deviceScaleFactor?: number;
}

const scriptErrors = new WeakMap<Page, Error[]>();

function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const path = CHROMIUM_NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error(`The browser tests need one of ${CHROMIUM_NAMES.join(', ')} on the PATH.`);
  return path;
}

/** For pages that are reloaded every few seconds, where optimising scripts costs more than it saves. Not for timing. */
export const SHORT_LIVED_PAGES = [
  '--js-flags=--no-opt --no-maglev --single-threaded-gc --min-semi-space-size=64 --max-semi-space-size=64',
  '--disable-site-isolation-trials',
];

export function launchBrowser(flags: string[] = []): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium(), args: [...CHROMIUM_FLAGS, ...flags] });
}

async function logIn(page: Page, { username, password }: Login): Promise<void> {
  await page.fill('#node-dialog-login-username', username);
  await page.fill('#node-dialog-login-password', password);
  await page.click('#node-dialog-login-submit');
}

export async function loadEditor(page: Page, url: string, login?: Login): Promise<void> {
  await page.goto(url);
  if (login) await logIn(page, login);
  await page.waitForFunction('window.RED?.workspaces?.active()');
  await page.locator('#red-ui-loading-progress').waitFor({ state: 'hidden' });
}

/** Monaco throws this when any code editor, Node-RED's own too, is closed while its worker is still at it. */
function isMonacoRace({ message, stack = '' }: Error): boolean {
  return message.startsWith('Model is disposed!') && stack.includes('/vendor/monaco/');
}

/** Opens the editor in a fresh browser profile and waits for its flows. Closing the page discards the profile. */
export async function openEditor(browser: Browser, url: string, options: EditorOptions = {}): Promise<Page> {
  const { login, viewport = { width: 1400, height: 900 }, deviceScaleFactor } = options;
  const page = await browser.newPage({ viewport, deviceScaleFactor, locale: 'en-US' });
  const errors: Error[] = [];
  scriptErrors.set(page, errors);
  page.on('pageerror', (error) => isMonacoRace(error) || errors.push(error));
  page.setDefaultTimeout(ACTION_TIMEOUT_MS);
  await loadEditor(page, url, login);
  return page;
}

/** What scripts in the page have thrown since it was opened. */
export function scriptErrorsOf(page: Page): Error[] {
  return scriptErrors.get(page) ?? [];
}

/** `page.route` returns before Chromium intercepts, so a request sent at once could slip through. This waits for it. */
export async function intercept(page: Page, url: string | RegExp, handle: (route: Route) => unknown): Promise<void> {
  await page.route(url, handle);
  await page.route('**/intercepting', (route) => route.fulfill({ status: 204 }));
  await eventually(async () =>
    assert.equal(await page.evaluate('fetch("intercepting").then(({ status }) => status)'), 204),
  );
}

/** Clicks Deploy and waits until the flows run. Fails if the editor asks about invalid nodes instead. */
export async function deploy(page: Page, button = page.locator('#red-ui-header-button-deploy')): Promise<void> {
  // Node-RED answers before the flows have started, and announces the revision once they have.
  await page.evaluate(
    'RED.comms.subscribe("notification/runtime-deploy", (_, { revision }) => (window.startedRevision = revision))',
  );
  const [response] = await Promise.all([
    page.waitForResponse((each) => each.url().endsWith('/flows') && each.request().method() === 'POST'),
    button.click(),
  ]);
  if (!response.ok()) throw new Error(`Deploy failed with ${response.status()}: ${await response.text()}`);
  await page.waitForFunction('!RED.nodes.dirty() && RED.nodes.version() === window.startedRevision');
  await page.locator('#red-ui-header-shade').waitFor({ state: 'hidden' });
  // "Successfully deployed" would lie over the tabs for five seconds.
  await page.evaluate('$(".red-ui-notification-success").trigger("click")');
}

/** Only Node-RED 5 has a dark theme. */
export async function switchTheme(page: Page, theme: 'light' | 'dark'): Promise<void> {
  await page.emulateMedia({ colorScheme: theme });
  await page.evaluate(`document.documentElement.classList.toggle('nr-theme-dark', ${theme === 'dark'})`);
}

export function canvasNode(page: Page, nodeId: string): Locator {
  return page.locator(`g.red-ui-flow-node-group[id="${nodeId}"]`);
}

/** Node-RED takes any two clicks on one tab bar within 400 ms for a double click. */
export async function clickTab(tab: Locator): Promise<void> {
  await tab.click();
  await tab.page().waitForTimeout(400);
}

export async function showFlow(page: Page, flowId: string): Promise<void> {
  await clickTab(page.locator(`#red-ui-workspace-tabs a[href="#${flowId}"]`));
}

/** The label lies over the node's body, so the click is forced. */
export async function selectNode(page: Page, nodeId: string, modifiers: 'ControlOrMeta'[] = []): Promise<void> {
  await canvasNode(page, nodeId).locator('.red-ui-flow-node').click({ force: true, modifiers });
}

/** Double-clicks a node of the flow on show, and waits for its dialog to stop sliding. */
export async function openDialog(page: Page, nodeId: string): Promise<void> {
  // Node-RED times the two clicks itself, and on a busy machine may take them for two single ones.
  await eventually(async () => {
    await canvasNode(page, nodeId).locator('.red-ui-flow-node').dblclick({ force: true, delay: 20 });
    await page.locator('.red-ui-tray').waitFor({ state: 'attached', timeout: 5_000 });
  });
  await page.locator('#node-dialog-ok').click({ trial: true });
}

export async function closeDialog(page: Page, button: 'ok' | 'cancel' = 'ok'): Promise<void> {
  await page.click(`#node-dialog-${button}`);
  await page.locator('.red-ui-tray').waitFor({ state: 'detached' });
  await page.locator('#red-ui-editor-shade').waitFor({ state: 'hidden' });
}

/** A node as Deploy would save it. */
export function exportedNode(page: Page, nodeId: string): Promise<Record<string, unknown> | undefined> {
  return page.evaluate(`RED.nodes.createCompleteNodeSet().find((node) => node.id === ${JSON.stringify(nodeId)})`);
}
