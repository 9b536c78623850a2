import { isRecord } from '../../common/json';
import { formatCount, LIMITS } from '../../common/limits';
import { parseTime } from '../../common/parse-time';
import type { ForeignMessage, Intake, RecordReader } from './foreign-record';

type Fields = Record<string, unknown>;

const ID_CHARS = 200;
const LATEST_SECONDS = 1e11;
const TEXT_TYPES: unknown[] = ['text', 'multimodal_text'];
/** ChatGPT's page turns these runs of private characters into links to its search results. */
const CITATION = /\ue200(?:file)?cite\ue202[^\ue200\ue201]*\ue201/g;

const READ = ['id', 'conversation_id', 'mapping', 'current_node', 'create_time'];
const READ_IN_MESSAGE = ['id', 'author', 'content', 'create_time', 'recipient'];

const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});

/** ChatGPT writes seconds. A file that another program has saved again may have any clear time. */
function timeOf({ create_time: given }: Fields, intake: Intake): string | undefined {
  if (!given) return undefined;
  try {
    return parseTime('create_time', Number(given) < LATEST_SECONDS ? Number(given) * 1000 : given);
  } catch {
    intake.ignoreRest('', { 'create_time, where it is no time': given }, []);
    return undefined;
  }
}

/** With no `current_node`, the conversation ends in its latest message that nothing follows. */
function lastNode(nodes: Map<string, Fields>, current: unknown): string | undefined {
  if (nodes.has(String(current))) return String(current);
  const parents = new Set([...nodes.values()].map(({ parent }) => parent));
  const written = (id: string): number => Number(fieldsOf(nodes.get(id)?.message).create_time) || 0;
  return [...nodes.keys()]
    .filter((id) => !parents.has(id))
    .sort((a, b) => written(a) - written(b))
    .at(-1);
}

/** Editing and regenerating make a tree. This is the path that was on show, from its start. */
function shownPath(nodes: Map<string, Fields>, current: unknown): Set<string> {
  const path = new Set<string>();
  for (let id = lastNode(nodes, current); id && nodes.has(id) && !path.has(id); id = String(nodes.get(id)?.parent))
    path.add(id);
  return new Set([...path].reverse());
}

function textOfPart(part: unknown, intake: Intake): string {
  if (typeof part === 'string') return part;
  const { text, content_type: type } = fieldsOf(part);
  if (typeof text === 'string') return text;
  intake.ignoreRest('message.content.parts: ', { [String(type)]: part }, []);
  return type === 'image_asset_pointer' ? '[image]' : '';
}

/** The message's role and text, or why it is skipped. */
function readMessage(message: Fields, intake: Intake): Pick<ForeignMessage, 'role' | 'text'> | string {
  const { role } = fieldsOf(message.author);
  const content = fieldsOf(message.content);
  if (role === 'tool' || (message.recipient ?? 'all') !== 'all')
    return "It is a call of one of ChatGPT's tools, or its result.";
  const isHidden = fieldsOf(message.metadata).is_visually_hidden_from_conversation === true;
  if (isHidden || (role !== 'user' && role !== 'assistant')) return 'It is a system message, or hidden in ChatGPT.';
  if (!TEXT_TYPES.includes(content.content_type ?? 'text'))
    return 'It is reasoning, or something else that is not a message.';
  const parts = [content.parts ?? []].flat().map((part) => textOfPart(part, intake));
  const text = parts.filter(Boolean).join('\n').replace(CITATION, '').trim();
  if (!text) return 'It has no text.';
  return text.length > LIMITS.messageChars
    ? `It has more than ${formatCount(LIMITS.messageChars)} characters.`
    : { role, text };
}

export const chatGptConversation: RecordReader = {
  format: 'chatgpt',
  recognises: (value) => isRecord(value.mapping),
  read(value, place, intake) {
    const nodes = new Map(Object.entries(fieldsOf(value.mapping)).map(([id, node]) => [id, fieldsOf(node)]));
    const path = shownPath(nodes, value.current_node);
    const placeOf = (id: string): string => `${place}.mapping.${id.slice(0, 40)}`;
    for (const [id, { message }] of nodes)
      if (message && !path.has(id)) intake.skip('It was replaced by an edited or regenerated message.', placeOf(id));

    const messages: ForeignMessage[] = [];
    let time = timeOf(value, intake);
    for (const id of path) {
      const message = nodes.get(id)?.message;
      if (!isRecord(message)) continue;
      time = timeOf(message, intake) ?? time;
      const read = readMessage(message, intake);
      if (typeof read === 'string') intake.skip(read, placeOf(id));
      else messages.push({ ...read, id: id.slice(0, ID_CHARS), time });
      intake.ignoreRest('message.', message, READ_IN_MESSAGE);
    }
    intake.ignoreRest('', value, READ);
    const id = value.conversation_id ?? value.id ?? messages[0]?.id;
    intake.conversation(`chatgpt-${String(id).slice(0, ID_CHARS)}`, messages);
  },
};
