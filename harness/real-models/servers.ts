import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../free-port';
import { runCommand } from '../run-command';
import { scratchFolder } from '../storage';
import { type ModelName, REAL_MODELS } from './catalogue';
import { installModel, installServer, type ServerKind, SOURCES } from './install';
import { type Launch, launch } from './server-process';

export interface RealServerOptions {
  server: ServerKind;
  model: ModelName;
  /** A chat template from templates/, in place of the model's own, which knows no tools. */
  template?: 'tools' | 'alternating';
  /** llama.cpp's context size (8,192), or the one that Ollama uses when a request names none (its own default). */
  contextTokens?: number;
  /** llama.cpp only: the key that it demands. */
  apiKey?: string;
  /** llama.cpp only: more arguments. */
  args?: string[];
  /** One, unless given: on a busy machine, threads that wait for each other are ten times slower. */
  threads?: number;
  port?: number;
  /** The server is killed after this long (600). */
  capSeconds?: number;
}

export interface RealServer {
  /** Without a path: the OpenAI-style routes are below `/v1`. */
  readonly url: string;
  readonly model: ModelName;
  /** Everything printed so far, across restarts. */
  log(): string;
  /** Kills it without warning. */
  stop(): Promise<void>;
  /** Starts it again on the same port. */
  restart(): Promise<void>;
}

const HOST = '127.0.0.1';

function llamaCpp(bin: string, file: string, port: number, options: RealServerOptions): Launch {
  const { model, template, apiKey, contextTokens = 8192, threads = 1 } = options;
  // These models have no use for the prompt cache, whose whole list would be logged for every text.
  const noCache = ['--cache-ram', '0'];
  const modes = {
    chat: ['--ctx-size', String(contextTokens)],
    embedding: ['--embeddings', ...noCache],
    rerank: ['--reranking', ...noCache],
  };
  const args = ['--model', file, '--alias', model, '--host', HOST, '--port', String(port), '--offline'];
  args.push('--threads', String(threads), ...modes[REAL_MODELS[model].kind]);
  if (template) args.push('--chat-template-file', join(SOURCES, 'templates', `${template}.jinja`));
  if (apiKey) args.push('--api-key', apiKey);
  args.push(...(options.args ?? []));
  return { program: join(bin, 'llama-server'), args, healthUrl: `http://${HOST}:${port}/health` };
}

function ollama(bin: string, port: number, { contextTokens }: RealServerOptions): Launch {
  const env = {
    HOME: scratchFolder(),
    OLLAMA_HOST: `${HOST}:${port}`,
    OLLAMA_NO_CLOUD: '1',
    ...(contextTokens && { OLLAMA_CONTEXT_LENGTH: String(contextTokens) }),
  };
  return { program: join(bin, 'ollama'), args: ['serve'], env, healthUrl: `http://${HOST}:${port}/api/version` };
}

async function importIntoOllama(serving: Launch, file: string, options: RealServerOptions): Promise<void> {
  const { model, template, threads = 1 } = options;
  const lines = [`FROM ${file}`, `PARAMETER num_thread ${threads}`];
  if (REAL_MODELS[model].kind === 'chat') {
    const text = readFileSync(join(SOURCES, 'templates', `${template ?? 'plain'}.gotmpl`), 'utf8');
    lines.push(`TEMPLATE """${text}"""`);
  }
  const folder = scratchFolder();
  writeFileSync(join(folder, 'Modelfile'), lines.join('\n'));
  const variables = Object.entries(serving.env ?? {}).map(([name, value]) => `${name}=${value}`);
  await runCommand('env', [...variables, serving.program, 'create', model], folder);
}

/** Installs what is missing, starts the server on loopback with one model, and resolves when it answers. */
export async function startRealServer(options: RealServerOptions): Promise<RealServer> {
  const { server, model, capSeconds = 600 } = options;
  const [bin, file] = await Promise.all([installServer(server), installModel(model)]);
  const port = options.port ?? (await freePort());
  const serving = server === 'ollama' ? ollama(bin, port, options) : llamaCpp(bin, file, port, options);

  let output = '';
  const start = (): Promise<() => Promise<void>> =>
    launch(serving, capSeconds, (text) => (output += text)).catch((error: Error) => {
      throw new Error(`${error.message}\n${output}`);
    });
  let kill = await start();
  if (server === 'ollama') {
    await importIntoOllama(serving, file, options).catch(async (error: unknown) => {
      await kill();
      throw error;
    });
  }

  return {
    url: `http://${HOST}:${port}`,
    model,
    log: () => output,
    stop: () => kill(),
    async restart() {
      await kill();
      kill = await start();
    },
  };
}
