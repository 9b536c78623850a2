import { join } from 'node:path';
import { freePort } from '../free-port';
import { runCommand } from '../run-command';
import { CACHE, installOnce, installPython, SOURCES, Unavailable } from './install';
import { launch } from './server-process';

const CONDA_PACKAGE = 'whisper.cpp=1.8.3';
const REPOSITORY = 'openai/whisper-tiny';
const CAP_SECONDS = 300;

function unavailable(what: string): (error: Error) => never {
  return ({ message }) => {
    throw new Unavailable(`${what} could not be had: ${message.trim().split('\n').at(-1)}`);
  };
}

function installWhisper(): Promise<string> {
  return installOnce('whisper.cpp', `${CONDA_PACKAGE} ${REPOSITORY}`, async (folder) => {
    const create = ['create', '-y', '-p', folder, '-c', 'conda-forge', CONDA_PACKAGE];
    await runCommand('micromamba', create, CACHE).catch(unavailable(CONDA_PACKAGE));
    const python = await installPython();
    const download = [join(SOURCES, 'download.py'), REPOSITORY, join(CACHE, 'weights')];
    const weights = await runCommand(python, download, CACHE).catch(unavailable(REPOSITORY));
    await runCommand(python, [join(SOURCES, 'convert-whisper.py'), weights, join(folder, 'tiny.bin')], CACHE);
  });
}

/** Has espeak-ng say the text into a WAV file. */
export async function speak(text: string, file: string): Promise<void> {
  await runCommand('espeak-ng', ['-v', 'en-us', '-s', '140', '-w', file, text], CACHE).catch(unavailable('espeak-ng'));
}

/** whisper.cpp's server with the smallest Whisper model, at OpenAI's route. */
export async function startWhisper(): Promise<{ url: string; stop(): Promise<void> }> {
  const folder = await installWhisper();
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const args = ['-m', join(folder, 'tiny.bin'), '--port', String(port), '-t', '2'];
  const stop = await launch(
    {
      program: join(folder, 'bin', 'whisper-server'),
      args: [...args, '--inference-path', '/v1/audio/transcriptions'],
      healthUrl: `${origin}/health`,
    },
    CAP_SECONDS,
    () => {},
  );
  return { url: `${origin}/v1`, stop };
}
