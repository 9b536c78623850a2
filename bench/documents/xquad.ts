import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AgentFixture } from '../../harness/agent-fixture';
import type { AddedDocument, FoundPassage } from '../../lib/memory/documents/document-views';
import { type MeaningOptions, MeaningServers, type Rig, untilEmbedded } from '../recall/meaning-servers';

const RETURNED = 3;

interface Article {
  paragraphs: { context: string; qas: { question: string; answers: { answer_start: number }[] }[] }[];
}

interface Question {
  text: string;
  /** The article, and where in its letters the answer begins. */
  name: string;
  at: number;
}

interface Library {
  /** By name. They have no titles, which XQuAD gives in English alone. */
  texts: Map<string, string>;
  questions: Question[];
}

/** Reading drops some spacing, so places are counted without it. */
function lettersOf(text: string): string {
  return text.replace(/[\s\p{C}]/gu, '');
}

function readLibrary(file: string): Library {
  const library: Library = { texts: new Map(), questions: [] };
  for (const [index, { paragraphs }] of (JSON.parse(readFileSync(file, 'utf8')).data as Article[]).entries()) {
    const name = `article${index}.txt`;
    let text = '';
    for (const { context, qas } of paragraphs) {
      for (const { question, answers } of qas) {
        const before = [...context].slice(0, answers[0]?.answer_start).join('');
        library.questions.push({ text: question, name, at: lettersOf(text + before).length });
      }
      text += `${context}\n\n`;
    }
    library.texts.set(name, text);
  }
  return library;
}

/** In percent: the very passage in which the answer stands must be among those returned. */
async function shareFound(rig: Rig, { texts, questions }: Library): Promise<string> {
  const letters = new Map([...texts].map(([name, text]) => [name, lettersOf(text)]));
  let hits = 0;
  for (const { text: query, name, at } of questions) {
    const found = (await rig.act('documents.search', { query, limit: RETURNED })) as FoundPassage[];
    const holdsAnswer = (passage: FoundPassage): boolean => {
      const own = lettersOf(passage.text);
      const start = letters.get(name)?.lastIndexOf(own, at) ?? -1;
      return passage.name === name && start >= 0 && at < start + own.length;
    };
    if (found.some(holdsAnswer)) hits += 1;
  }
  return ((100 * hits) / questions.length).toFixed(1);
}

async function printLanguage(rig: Rig, servers: MeaningServers, language: string, library: Library): Promise<void> {
  await rig.reset(servers.flowFor(rig, []));
  const documents = [...library.texts].map(([name, content]) => ({ name, content }));
  const added = (await rig.act('documents.add', documents)) as AddedDocument[];
  const passages = added.reduce((sum, document) => sum + document.passages, 0);
  const figures = [`words ${await shareFound(rig, library)} (target ${language === 'en' ? 95 : 90})`];
  const { embedding } = servers.options;
  if (embedding) {
    await rig.deploy(servers.flowFor(rig, ['embedding']));
    await untilEmbedded(rig, passages);
    // Embedded beforehand, so that a slow machine changes no figure.
    await servers.embed(library.questions.map(({ text }) => (servers.options['query-prefix'] ?? '') + text));
    figures.push(`with ${embedding} ${await shareFound(rig, library)}`);
  }
  const warning = /\[warn\] \[agent.*/.exec(rig.nodeRed.log());
  if (warning) throw new Error(`The figures for ${language} would be wrong: ${warning[0]}`);
  const size = `${library.questions.length} questions, ${passages} passages`;
  console.log(`XQuAD ${language}, ${size}, among the first ${RETURNED}: ${figures.join(', ')}`);
}

export async function printXquad(folder: string, wanted: string[] | undefined, options: MeaningOptions): Promise<void> {
  const languages = wanted ?? readdirSync(folder).flatMap((file) => /^xquad\.(\w+)\.json$/.exec(file)?.[1] ?? []);
  const [rig, servers] = [await AgentFixture.open(), new MeaningServers(options)];
  try {
    for (const language of languages)
      await printLanguage(rig, servers, language, readLibrary(join(folder, `xquad.${language}.json`)));
  } finally {
    await rig.dispose();
    await servers.stop();
  }
}
