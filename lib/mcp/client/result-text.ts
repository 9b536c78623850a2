import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import { formatCount } from '../../common/limits';

function unshown(what: string, base64: string): string {
  return `[${what}, ${formatCount(Buffer.byteLength(base64, 'base64'))} bytes, not shown]`;
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource_link':
      return `[link to ${block.name}: ${block.uri}]${block.description ? ` ${block.description}` : ''}`;
    case 'resource': {
      const { resource } = block;
      if ('text' in resource) return `[resource ${resource.uri}]\n${resource.text}`;
      return unshown(`resource ${resource.uri}`, resource.blob);
    }
    default:
      return unshown(`${block.type}, ${block.mimeType}`, block.data);
  }
}

/** A tool's result as the model reads it. Bytes are named and left out, and a link is never fetched. */
export function resultText({ content, structuredContent }: CallToolResult): string {
  // A server should repeat its structured result as text, but need not.
  const structured = structuredContent && !content.some(({ type }) => type === 'text');
  const text = [...content.map(textOf), ...(structured ? [JSON.stringify(structuredContent)] : [])].join('\n');
  return text.trim() === '' ? 'The tool returned nothing.' : text;
}
