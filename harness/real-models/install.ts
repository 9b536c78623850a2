import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../node-red';
import { runCommand } from '../run-command';
import { type ModelName, REAL_MODELS } from './catalogue';

export const CACHE = join(PACKAGE_ROOT, '.cache', 'real-models');
export const SOURCES = join(PACKAGE_ROOT, 'harness', 'real-models');

const CONDA_PACKAGES = { 'llama.cpp': 'llama.cpp=9222=cpu*', ollama: 'ollama=0.24.0=cpu*' };
const PYTHON_PACKAGES = ['gguf==0.19.0', 'huggingface_hub==2.8.0', 'ml_dtypes==0.7.0', 'safetensors==0.8.0'];

export type ServerKind = keyof typeof CONDA_PACKAGES;

/** A tool or a model cannot be had on this machine, which is not a fault of the product. */
export class Unavailable extends Error {}

function requireProgram(program: string, purpose: string): void {
  if (spawnSync(program, ['--version']).error) throw new Unavailable(`Install ${program}: it ${purpose}.`);
}

/** Fills a folder, unless an earlier call filled it to the end with the same contents. */
export async function installOnce(
  name: string,
  contents: string,
  fill: (folder: string) => Promise<unknown>,
): Promise<string> {
  const folder = join(CACHE, name);
  const marker = join(folder, 'installed.txt');
  if (existsSync(marker) && readFileSync(marker, 'utf8') === contents) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(CACHE, { recursive: true });
  await fill(folder);
  writeFileSync(marker, contents);
  return folder;
}

/** The folder with the server's programs. Each has its own environment, as their libraries share names. */
export async function installServer(kind: ServerKind): Promise<string> {
  const folder = await installOnce(kind, CONDA_PACKAGES[kind], (prefix) => {
    requireProgram('micromamba', `fetches ${kind} from conda-forge`);
    return runCommand('micromamba', ['create', '-y', '-p', prefix, '-c', 'conda-forge', CONDA_PACKAGES[kind]], CACHE);
  });
  return join(folder, 'bin');
}

export async function installPython(): Promise<string> {
  const folder = await installOnce('python', PYTHON_PACKAGES.join(' '), async (prefix) => {
    requireProgram('python3', 'converts the models');
    await runCommand('python3', ['-m', 'venv', prefix], CACHE);
    await runCommand(join(prefix, 'bin', 'pip'), ['install', '--no-compile', ...PYTHON_PACKAGES], CACHE);
  });
  return join(folder, 'bin', 'python');
}

/** The path of the model's GGUF file, which is downloaded and converted on first use. */
export async function installModel(name: ModelName): Promise<string> {
  const { repository, precision } = REAL_MODELS[name];
  const file = join(CACHE, `${name}.${precision}.gguf`);
  if (existsSync(file)) return file;

  const python = await installPython();
  const download = [join(SOURCES, 'download.py'), repository, join(CACHE, 'weights')];
  const weights = await runCommand(python, download, CACHE).catch((error: Error) => {
    throw new Unavailable(`${repository} could not be downloaded: ${error.message.trim().split('\n').at(-1)}`);
  });
  const unfinished = `${file}.${process.pid}`;
  await runCommand(python, [join(SOURCES, 'convert.py'), weights, precision, unfinished], CACHE);
  renameSync(unfinished, file);
  return file;
}
