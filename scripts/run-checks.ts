// node dist/scripts/run-checks.js 'command' ...
// Runs commands side by side, prints each one's output in one piece, and adds up their tests.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { runScript } from './run-script';

/** Every check also waits, for a browser, a database or a download, so one for each core would leave cores idle. */
const AT_ONCE = availableParallelism() + 1;

/** The exit code of a check that lacked something it needs, and said what. */
const SKIPPED = 77;

const FAILURE_CHARS = 1_200;
const LINE_CHARS = 200;

interface Result {
  command: string;
  seconds: number;
  passed: number;
  failed: number;
  skipped: number;
  /** The beginning of Mocha's list of failures, or else the output's end. */
  failure: string;
}

/** Reads Mocha's closing lines. A command that has none counts as one test, and one that fails as at least one. */
function countTests(output: string, code: number | null): Pick<Result, 'passed' | 'failed' | 'skipped'> {
  const count = (word: string): number =>
    [...output.matchAll(new RegExp(`^ {2}(\\d+) ${word}\\b`, 'gm'))].reduce((sum, [, tests]) => sum + Number(tests), 0);
  const [passed, failed, skipped] = [count('passing'), count('failing'), count('pending')];
  const ranMocha = /^ {2}\d+ passing\b/m.test(output);
  return {
    passed: ranMocha ? passed : Number(code === 0),
    failed: Math.max(failed, Number(code !== 0 && code !== SKIPPED)),
    skipped: Math.max(skipped, Number(code === SKIPPED)),
  };
}

/** A failed property names its cause last, after a long counterexample and the stack of its library. */
function failureIn(output: string): string {
  const brief = output
    .split('\n')
    .filter((line) => line.trim() !== '' && !/^\s+at .*(node_modules|node:internal)/.test(line))
    .map((line) => line.slice(0, LINE_CHARS))
    .join('\n');
  const list = brief.search(/^ {2}\d+ failing\b/m);
  return list < 0 ? brief.slice(-FAILURE_CHARS) : brief.slice(list, list + FAILURE_CHARS);
}

async function runCheck(command: string): Promise<Result> {
  console.log(`Started: ${command}`);
  const started = performance.now();
  const child = spawn(command, { shell: true, stdio: 'pipe', env: { ...process.env, FORCE_COLOR: '0' } });
  child.stdin.end();
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  // So that a check which hangs shows how far it came when the run is stopped.
  const showProgress = (): void => console.log(`\n===== ${command} (stopped)\n${output}`);
  process.on('exit', showProgress);
  const [code] = await once(child, 'close');
  process.off('exit', showProgress);
  console.log(`\n===== ${command}\n${output}`);
  const seconds = Math.round((performance.now() - started) / 1000);
  return { command, seconds, failure: failureIn(output), ...countTests(output, code) };
}

runScript(async () => {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
  const waiting = process.argv.slice(2);
  const results: Result[] = [];
  async function takeChecks(): Promise<void> {
    while (waiting.length > 0) results.push(await runCheck(waiting.shift()!));
  }
  await Promise.all(Array.from({ length: AT_ONCE }, takeChecks));

  // Repeated here, as the end of a long log is all that some readers get.
  for (const { command, failed, failure } of results) if (failed > 0) console.log(`===== ${command}\n${failure}\n`);
  for (const { command, seconds, failed, skipped } of results)
    console.log(
      `${failed > 0 ? 'FAILED ' : skipped > 0 ? 'SKIPPED' : 'ok     '} ${String(seconds).padStart(4)} s  ${command}`,
    );
  const total = (kind: 'passed' | 'failed' | 'skipped'): number => results.reduce((sum, each) => sum + each[kind], 0);
  console.log(`${total('passed')} passed, ${total('failed')} failed, ${total('skipped')} skipped`);
  return total('failed') > 0 ? 1 : 0;
});
