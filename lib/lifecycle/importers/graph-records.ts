import { messageOf } from '../../common/agent-error';
import { parseNoteText } from '../../graph/model/parse-fields';
import type { ImportFormat } from './import-report';
import type { Intake, RecordReader } from './foreign-record';

/** One observation that is blank or too long does not cost the entity its others. */
function readEntity(value: Record<string, unknown>, place: string, intake: Intake): void {
  if (!Array.isArray(value.observations)) return intake.graphItem('entities', value, place);
  const observations = value.observations.filter((observation: unknown, index) => {
    try {
      if (typeof observation !== 'string') throw new Error('The observation is not text.');
      return parseNoteText('The observation', observation);
    } catch (error) {
      intake.skip(messageOf(error), `${place}, observations[${index}]`);
      return false;
    }
  });
  intake.graphItem('entities', { ...value, observations }, place);
}

/** In the reference server's file, `type` says which kind of line it is. */
function withoutLineKind(value: Record<string, unknown>): Record<string, unknown> {
  const { type, ...rest } = value;
  return /^(entity|relation)$/i.test(String(type).trim()) ? rest : value;
}

function entities(format: ImportFormat, recognises: RecordReader['recognises']): RecordReader {
  return { format, recognises, read: (value, place, intake) => readEntity(withoutLineKind(value), place, intake) };
}

function relationships(format: ImportFormat, recognises: RecordReader['recognises']): RecordReader {
  return {
    format,
    recognises,
    read: (value, place, intake) => intake.graphItem('relationships', withoutLineKind(value), place),
  };
}

/** The records of MCP's reference memory server, and those that `graph.merge` takes. */
export const GRAPH_READERS: RecordReader[] = [
  entities('mcp-memory', (value) => value.type === 'entity' || 'entityType' in value),
  relationships('mcp-memory', (value) => value.type === 'relation' || 'relationType' in value),
  entities('graph', (_value, list) => list === 'entities'),
  relationships('graph', (value, list) => !!list?.startsWith('relation') || ('source' in value && 'target' in value)),
];
