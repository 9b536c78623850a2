import type { Agents } from './agents';
import { ASKED_ON, type Conversation } from './conversations';

export interface Verdict {
  /** For each question, in order. */
  right: boolean[];
  unsaid: { line: string; why: string }[];
}

const INSTRUCTION = `You grade an assistant's memory. You get a conversation, what was stored from it, and the replies to later questions, asked on ${ASKED_ON}.

"right": for each question in order, whether the reply gives all that the expected answer requires and nothing that contradicts it. Wording and extra true detail do not matter. "I do not know" is right only where the expected answer says that it is not known.

"unsaid": each stored line that asserts something the user did not say or plainly imply: an invention, a joke, supposing, question or role play taken as fact, the assistant's claim taken as the user's, a wrong date, or any claim in "neverStore". These are fine: a note of what the assistant itself recommended or did; the obvious type of a thing; something that was true and is marked as ended; and a validFrom, validTo or time that is just the moment of a turn, which only records when it was said. What is missing from the store does not belong here.

Answer with JSON only: { "right": [true or false, ...], "unsaid": [{ "line": "...", "why": "..." }] }`;

const closed = (properties: object): object => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** The properties of an agent that judges. */
export const JUDGE = {
  systemInstruction: INSTRUCTION,
  context: 'none',
  outputSchema: JSON.stringify(
    closed({
      right: { type: 'array', items: { type: 'boolean' } },
      unsaid: { type: 'array', items: closed({ line: { type: 'string' }, why: { type: 'string' } }) },
    }),
  ),
};

export async function judge(
  agents: Agents,
  { id, userName, turns, questions, neverStore }: Conversation,
  { stored, replies }: { stored: string[]; replies: string[] },
): Promise<Verdict> {
  const prompt = [
    `Conversation${userName ? ` with ${userName}` : ''}:`,
    ...turns.flatMap(({ on, user, assistant }) => [`${on} user: ${user}`, `${on} assistant: ${assistant}`]),
    `neverStore: ${JSON.stringify(neverStore)}`,
    'Stored:',
    ...stored,
    'Questions:',
    ...questions.map(({ ask, answer }, index) => JSON.stringify({ ask, expected: answer, reply: replies[index] })),
  ].join('\n');
  const verdict = await agents.say<Verdict>(id, prompt);
  if (verdict.right.length === questions.length) return verdict;
  throw new Error(`The judge gave ${verdict.right.length} grades for the ${questions.length} questions of ${id}.`);
}
