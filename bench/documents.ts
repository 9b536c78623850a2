// How well passages are found, and how fast. The method and the options are in docs/documents.md.
// With AGENT_TEST_POSTGRES_URL it runs on that server.
import { parseArgs } from 'node:util';
import { ENGINE } from '../harness/storage';
import { runScript } from '../scripts/run-script';
import { printLargePdf } from './documents/large-pdf';
import { printSearchTimes } from './documents/search-times';
import { printXquad } from './documents/xquad';
import { MEANING_OPTIONS } from './recall/meaning-servers';

runScript(async () => {
  const { values: options } = parseArgs({
    options: {
      only: { type: 'string', default: 'xquad,pdf,search' },
      xquad: { type: 'string' },
      languages: { type: 'string' },
      pdf: { type: 'string' },
      passages: { type: 'string', default: '50000' },
      ...MEANING_OPTIONS,
    },
  });
  const parts = options.only.split(',');
  console.log(`Engine: ${ENGINE}`);
  if (parts.includes('xquad')) {
    if (options.xquad) await printXquad(options.xquad, options.languages?.split(','), options);
    else console.log('XQuAD is left out: name its folder with --xquad.');
  }
  if (parts.includes('pdf')) await printLargePdf(options.pdf);
  if (parts.includes('search')) await printSearchTimes(Number(options.passages));
});
