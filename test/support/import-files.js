/** A conversation as ChatGPT exports it, from `[role, text or content, more fields]` in order. */
function chatGptConversation(id, messages, start = 1_700_000_000) {
  const mapping = { root: { id: 'root', message: null, parent: null, children: [] } };
  let parent = 'root';
  for (const [index, [role, said, more]] of messages.entries()) {
    const node = `${id}-${index}`;
    const content = typeof said === 'string' ? { content_type: 'text', parts: [said] } : said;
    const author = { role, name: null, metadata: {} };
    const message = {
      id: node,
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
    mapping[node] = { id: node, message, parent, children: [] };
    mapping[parent].children.push(node);
    parent = node;
  }
  return { title: `About ${id}`, create_time: start, mapping, current_node: parent, conversation_id: id, id };
}

/** A memory as Mem0's `get_all` gives it. */
function mem0Memory(id, memory, user, more = {}) {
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

module.exports = { chatGptConversation, mem0Memory };
