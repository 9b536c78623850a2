// Unpacked data lies outside the heap, where no limit of V8's reaches. So a thread parses, and this one watches.
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { ParserReport, ParserTask } from './parser-protocol';

const WATCH_MS = 25;

const report = (message: ParserReport): void => void process.send?.(message);

// An ordinary exit would wait for the thread.
process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.once('message', ({ file, caps }: ParserTask) => {
  new Worker(join(__dirname, 'parser-thread.js'), {
    workerData: file,
    resourceLimits: { maxOldGenerationSizeMb: caps.megabytes * 0.75, maxYoungGenerationSizeMb: 24 },
  })
    .on('message', report)
    .on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      report({ kind: 'out-of-memory' });
    });
  setInterval(() => {
    if (process.memoryUsage.rss() > caps.megabytes * 2 ** 20) report({ kind: 'out-of-memory' });
  }, WATCH_MS);
});
