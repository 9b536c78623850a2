import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { writeOutput } from './write-output';

interface Bundle {
  script: string;
  style: string;
}

interface Manifest {
  'node-red': { nodes: Record<string, string> };
}

async function bundle(entry: string, { minify }: { minify: boolean }): Promise<Bundle> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    tsconfig: 'editor/tsconfig.json',
    outdir: 'dist',
    bundle: true,
    format: 'iife',
    target: 'es2022',
    loader: { '.svg': 'text' },
    minify,
    write: false,
  });
  const textOf = (extension: string): string => outputFiles.find((file) => file.path.endsWith(extension))?.text ?? '';
  return { script: textOf('.js'), style: textOf('.css') };
}

function asHtml({ script, style }: Bundle): string {
  return `${style && `<style>\n${style}</style>\n`}<script type="text/javascript">\n${script}</script>\n`;
}

/** A resource is fetched as one script, so it brings its own style sheet. */
function asScript({ script, style }: Bundle): string {
  if (!style) return script;
  return `document.head.appendChild(document.createElement("style")).textContent=${JSON.stringify(style)};\n${script}`;
}

function copyToDist(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) copyToDist(path);
    else writeOutput(join('dist', path), readFileSync(path));
  }
}

/** Node-RED looks for both folders beside a node's runtime file. */
function copyLocalesAndIcons(nodeFolder: string): void {
  ['locales', 'icons']
    .map((name) => join(nodeFolder, name))
    .filter(existsSync)
    .forEach(copyToDist);
}

/** Not minified: the flow library finds a node's type only by its literal `registerType` call. */
async function buildDialog(type: string): Promise<void> {
  const template = join('nodes', type, `${type}.html`);
  const dialog = await bundle(`editor/dialogs/${type}.ts`, { minify: false });
  writeOutput(join('dist', template), `${readFileSync(template, 'utf8')}\n${asHtml(dialog)}`);
  copyLocalesAndIcons(join('nodes', type));
}

async function buildPanel(): Promise<void> {
  writeOutput('dist/nodes/admin/panel.html', asHtml(await bundle('editor/panel/index.tsx', { minify: true })));
  copyLocalesAndIcons('nodes/admin');
}

async function buildGraphView(): Promise<void> {
  writeOutput('resources/graph-view.js', asScript(await bundle('editor/graph/index.tsx', { minify: true })));
}

export async function buildEditor(): Promise<void> {
  const manifest = JSON.parse(readFileSync('package.json', 'utf8')) as Manifest;
  await Promise.all([...Object.keys(manifest['node-red'].nodes).map(buildDialog), buildPanel(), buildGraphView()]);
}
