// Reads LoCoMo, BEAM and XQuAD in their publishers' formats.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Message {
  /** The dataset's own id. */
  key: string;
  role: 'user' | 'assistant';
  text: string;
  name?: string;
  time?: string;
  sessionId: string;
}

export interface Question {
  text: string;
  evidence: string[];
  /** These two are LoCoMo's. */
  answer?: string;
  category?: number;
}

export interface Conversation {
  messages: Message[];
  questions: Question[];
}

interface LocomoSample {
  conversation: Record<string, string | { speaker: string; dia_id: string; text: string; blip_caption?: string }[]>;
  qa: { question: string; answer?: string | number; evidence?: string[]; category: number }[];
}

type BeamBatch = { turns: { id: number; role: Message['role']; content: string; time_anchor?: string }[][] };
type BeamQuestions = Record<string, { question: string; source_chat_ids?: unknown }[]>;

/** LoCoMo's fifth category has no answer in the conversation. */
const LAST_ANSWERABLE_CATEGORY = 4;

function readJson<T>(...path: string[]): T {
  return JSON.parse(new TextDecoder().decode(readFileSync(join(...path)))) as T;
}

function withAnswerableQuestions(messages: Message[], questions: Question[]): Conversation {
  const keys = new Set(messages.map(({ key }) => key));
  return {
    messages,
    questions: questions.filter(({ evidence }) => evidence.length > 0 && evidence.every((key) => keys.has(key))),
  };
}

/** From "1:56 pm on 8 May, 2023". */
function locomoTime(text: string): string {
  const [clock, day] = text.split(' on ');
  return new Date(`${day} ${clock} UTC`).toISOString();
}

export function readLocomo(file: string): Conversation[] {
  return readJson<LocomoSample[]>(file).map(({ conversation, qa }) => {
    const messages = Object.entries(conversation).flatMap(([sessionId, session]) =>
      typeof session === 'string'
        ? []
        : session.map(({ speaker, dia_id, text, blip_caption }): Message => ({
            key: dia_id,
            role: speaker === conversation.speaker_a ? 'user' : 'assistant',
            text: blip_caption ? `${text} ${blip_caption}` : text,
            name: speaker,
            time: locomoTime(String(conversation[`${sessionId}_date_time`])),
            sessionId,
          })),
    );
    const questions = qa
      .filter(({ category }) => category <= LAST_ANSWERABLE_CATEGORY)
      .map(({ question, evidence = [], answer, category }) => ({
        text: question,
        evidence,
        answer: String(answer),
        category,
      }));
    return withAnswerableQuestions(messages, questions);
  });
}

/** The ids come as a list, or as lists within lists or objects. */
function idsIn(value: unknown): string[] {
  if (value === null || value === undefined) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(idsIn) : [String(value)];
}

function readBeamChat(folder: string): Conversation {
  const messages = readJson<BeamBatch[]>(folder, 'chat.json').flatMap(({ turns }, batch) => {
    const day = turns.flat().find(({ time_anchor }) => time_anchor)?.time_anchor;
    return turns.flat().map(({ id, role, content }): Message => ({
      key: String(id),
      role,
      // What follows the arrow is the generator's own bookkeeping.
      text: content.split('->->')[0]!,
      time: day && new Date(`${day.replaceAll('-', ' ')} 12:00 UTC`).toISOString(),
      sessionId: `batch ${batch}`,
    }));
  });
  const questions = Object.values(readJson<BeamQuestions>(folder, 'probing_questions', 'probing_questions.json'))
    .flat()
    .map(({ question, source_chat_ids }) => ({ text: question, evidence: idsIn(source_chat_ids) }));
  return withAnswerableQuestions(messages, questions);
}

export function readBeam(folder: string): Conversation[] {
  const chats = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return chats.map(({ name }) => readBeamChat(join(folder, name)));
}

interface XquadFile {
  data: { paragraphs: { context: string; qas: { question: string; answers: { answer_start: number }[] }[] }[] }[];
}

/** Each sentence is a message in a session of its own, and a question's evidence is the sentence of its answer. */
function readXquadLanguage(folder: string, language: string): Conversation & { language: string } {
  const segmenter = new Intl.Segmenter(language, { granularity: 'sentence' });
  const paragraphs = readJson<XquadFile>(folder, `xquad.${language}.json`).data.flatMap((each) => each.paragraphs);
  const messages: Message[] = [];
  const questions: Question[] = [];
  for (const [place, { context, qas }] of paragraphs.entries()) {
    const sentences = segmenter.segment(context);
    for (const { index, segment } of sentences) {
      const key = `${place}:${index}`;
      if (segment.trim() !== '') messages.push({ key, role: 'user', text: segment, sessionId: key });
    }
    for (const { question, answers } of qas) {
      questions.push({
        text: question,
        evidence: [`${place}:${sentences.containing(answers[0]?.answer_start)?.index}`],
      });
    }
  }
  return { language, ...withAnswerableQuestions(messages, questions) };
}

export function readXquad(folder: string): (Conversation & { language: string })[] {
  const languages = readdirSync(folder).flatMap((file) => /^xquad\.(\w+)\.json$/.exec(file)?.[1] ?? []);
  return languages.map((language) => readXquadLanguage(folder, language));
}
