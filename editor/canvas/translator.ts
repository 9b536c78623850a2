/** Looks messages up in the locale file of one node type. The result is plain text, never HTML. */
export function translatorFor(type: string): Red.Translate {
  return (key, values) => RED._(`node-red-contrib-agent-memory/${type}:${key}`, values);
}
