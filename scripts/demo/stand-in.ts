import type { ModelRequest, Reply } from '../../harness/model-server';
import { blockLines, recollections } from './recollections';
import { factsIn, isQuestion, statementsIn } from './sentence-rules';

const LABEL = '[Rule-based stand-in, not a language model]';
const HINT = 'Try "I live in Rome", "My favourite drink is green tea" or "What do you know about me?"';
const MAX_SUMMARY_LINES = 30;

function extraction(prompt: string): Reply {
  const statements = statementsIn(blockLines(prompt, 'message').join('\n').replaceAll('\\n', '\n'));
  const entities = statements.map(({ target, targetType, evidence }) => ({ name: target, type: targetType, evidence }));
  const relationships = statements.map(({ source, type, target, evidence }) => ({ source, type, target, evidence }));
  return { json: { entities, relationships, retractions: [] } };
}

/** Keeps the user's latest sentences, where a model would condense them. */
function summary(prompt: string): Reply {
  const earlier = blockLines(prompt, 'summary').flatMap((line) => line.split('\\n'));
  const said = [...earlier, ...blockLines(prompt, 'messages')].filter((line) => line.startsWith('User'));
  return said.slice(-MAX_SUMMARY_LINES).join('\n') || 'Nothing was said.';
}

function answer({ system, lastUser, last }: ModelRequest): string {
  if (last.role === 'tool' && !last.text.startsWith('Stored')) return `That was not stored. ${last.text}`;
  if (!isQuestion(lastUser)) {
    return factsIn(lastUser).length + statementsIn(lastUser).length > 0 ? 'Noted.' : `No rule fits that. ${HINT}`;
  }
  const known = recollections(system, lastUser);
  return known.length > 0 ? `From memory: ${known.join('; ')}.` : `Memory holds nothing about that. ${HINT}`;
}

/** Answers by fixed rules and keeps no state, so all that it seems to know comes from the prompt. */
export function standIn(request: ModelRequest): Reply {
  const { schemaName, system, lastUser, last, tools } = request;
  if (schemaName === 'memory_extraction') return extraction(lastUser);
  if (system.startsWith('You keep the running summary')) return summary(lastUser);
  const facts = last.role === 'user' && tools.includes('memory_write') ? factsIn(lastUser) : [];
  if (facts.length > 0) return { toolCalls: facts.map((input) => ({ name: 'memory_write', input })) };
  return `${LABEL} ${answer(request)}`;
}
