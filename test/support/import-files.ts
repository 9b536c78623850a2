type Fields = Record<string, unknown>;

/** A role, its text or its whole content, and further fields of the message. */
type Said = readonly [string, string | Fields, Fields?];

/** A conversation as ChatGPT exports it. `start` is in seconds. */
export function chatGptConversation(id: string, messages: Said[], start = 1_700_000_000): Fields {
  const idAt = (index: number): string => (index < 0 ? 'root' : `${id}-${index}`);
  const childrenOf = (index: number): string[] => (index + 1 < messages.length ? [idAt(index + 1)] : []);
  const mapping: Fields = { root: { id: 'root', message: null, parent: null, children: childrenOf(-1) } };
  for (const [index, [role, said, more]] of messages.entries()) {
    const content = typeof said === 'string' ? { content_type: 'text', parts: [said] } : said;
    const author = { role, name: null, metadata: {} };
    const message = {
      id: idAt(index),
      author,
      create_time: start + index + 0.5,
      update_time: null,
      content,
      status: 'finished_successfully',
      end_turn: null,
      weight: 1,
      metadata: {},
      recipient: 'all',
      ...more,
    };
    mapping[idAt(index)] = { id: idAt(index), message, parent: idAt(index - 1), children: childrenOf(index) };
  }
  return {
    title: `About ${id}`,
    create_time: start,
    mapping,
    current_node: idAt(messages.length - 1),
    conversation_id: id,
    id,
  };
}

/** A memory as Mem0's `get_all` gives it. */
export function mem0Memory(id: string, memory: string, user: string | null, more: Fields = {}): Fields {
  return {
    id,
    memory,
    hash: `hash-${id}`,
    metadata: null,
    created_at: '2024-07-20T23:30:00.123456-07:00',
    updated_at: null,
    user_id: user,
    ...more,
  };
}
