// Reads LoCoMo and BEAM in their publishers' formats.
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
}

export interface Conversation {
  messages: Message[];
  questions: Question[];
}

interface LocomoSample {
  conversation: Record<string, string | { speaker: string; dia_id: string; text: string; blip_caption?: string }[]>;
  qa: { question: string; evidence?: string[]; category: number }[];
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
      .map(({ question, evidence = [] }) => ({ text: question, evidence }));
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
