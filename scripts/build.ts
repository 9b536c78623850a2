import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { buildEditor } from './build-editor';
import { writeOutput } from './write-output';

const NODE_FOLDERS = ['lib', 'nodes', 'scripts', 'bench', 'eval', 'harness', 'test/support'];
/** esbuild's exports are getters within getters, which every call to another module would pass. Ours never change. */
const PLAIN_EXPORTS = `if (module.exports.__esModule) module.exports = Object.defineProperty({ ...module.exports }, "__esModule", { value: true });`;

function sourcesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : sourcesIn(path);
    return /(?<!\.d)\.[jt]s$/.test(path) ? [path] : [];
  });
}

/** One CommonJS file for each source file, so that stack traces name the real module. */
async function buildRuntime(): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: NODE_FOLDERS.flatMap(sourcesIn),
    outbase: '.',
    outdir: 'dist',
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    supported: { 'dynamic-import': false },
    footer: { js: PLAIN_EXPORTS },
    write: false,
  });
  for (const file of outputFiles) writeOutput(file.path, file.contents);
}

buildRuntime()
  .then(buildEditor)
  .catch((error: unknown) => {
    console.error(error);
    process.exitCode = 1;
  });
