// node dist/harness/real-models/serve.js SERVER MODEL [options] [-- arguments for llama.cpp]
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { isModelName, REAL_MODELS } from './catalogue';
import { startRealServer } from './servers';

const USAGE = `Starts one server and prints its URL. Ctrl+C stops it.
serve.js llama.cpp|ollama MODEL [--port N] [--context TOKENS] [--template tools|alternating] [--key KEY] [--threads N] [--seconds N]
Models: ${Object.keys(REAL_MODELS).join(', ')}`;

const count = z.coerce.number().int().positive().optional();
const Flags = z.object({
  port: count,
  context: count,
  threads: count,
  seconds: count,
  key: z.string().optional(),
  template: z.enum(['tools', 'alternating']).optional(),
});

async function serve(): Promise<void> {
  const options = Object.fromEntries(Object.keys(Flags.shape).map((name) => [name, { type: 'string' } as const]));
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [server, model = '', ...args] = positionals;
  const flags = Flags.safeParse(values);
  if ((server !== 'llama.cpp' && server !== 'ollama') || !isModelName(model) || !flags.success) throw new Error(USAGE);

  const { context: contextTokens, seconds: capSeconds, key: apiKey, ...others } = flags.data;
  const running = await startRealServer({ server, model, args, contextTokens, capSeconds, apiKey, ...others });
  const stop = (): void => void running.stop();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  console.log(running.url);
}

serve().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
