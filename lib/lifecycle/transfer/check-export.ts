import type { SchemaObject } from 'ajv';
import { AgentError } from '../../common/agent-error';
import { groupBy } from '../../common/collections';
import { isRecord } from '../../common/json';
import { validator } from '../../common/validator';
import type { MemoryEvent } from '../../memory/events/event-types';
import { object, TEXT } from '../../storage/record-schema';
import type { OwnedRecord, SectionImport } from '../../storage/stored-kind';
import { addCounts } from '../counts';
import { refusal } from '../importers/text-file';
import { type Part, partsOf } from '../importers/unread-warnings';
import { SECTIONS } from '../stored-kinds';
import { EXPORT_FORMAT, EXPORT_VERSION, type ExportHeader } from './export-format';
import { ExportReader, type RawRecord } from './read-export';

function listsAt(paths: string[][]): SchemaObject {
  const children = [...groupBy(paths, ([name]) => name)].map(([name, own]) => [
    name,
    own[0]?.length === 1 ? { type: 'array' } : listsAt(own.map((path) => path.slice(1))),
  ]);
  return { type: 'object', properties: Object.fromEntries(children) as object };
}

const checkOutline = validator<ExportHeader>({
  allOf: [
    object({ agentId: TEXT, facts: {}, events: {}, graph: object({ entities: {}, relationships: {} }) }),
    listsAt(SECTIONS.map(({ path }) => path.split('.'))),
  ],
});
const schemaChecks = new Map(SECTIONS.map(({ path, schema }) => [path, validator<OwnedRecord>(schema)]));

export interface CheckedExport {
  agentId: string;
  records: number;
  /** Some of that agent's events, from the oldest to the newest. */
  sampleEventIds: string[];
  /** The numbers of each list's first and last record in the file. */
  spans: Map<string, { first: number; last: number }>;
  /** How many records each list has, by its last name. */
  found: Record<string, number>;
  /** What that agent's records hold that needs certain settings to be read. */
  parts: Part[];
}

/** `graph.entities` is counted as `entities`. */
export function listNameOf(path: string): string {
  return path.replace(/.*\./, '');
}

const READABLE_VERSIONS: unknown[] = [1, EXPORT_VERSION];

/** With `partly`, the format and the version may be yet to come. */
function checkFormat(outline: unknown, partly: boolean): void {
  const { format, version } = isRecord(outline) ? outline : { format: null, version: null };
  if (format !== EXPORT_FORMAT && !(partly && format === undefined)) {
    throw refusal(
      `This is no export of agent memory: its "format" is not "${EXPORT_FORMAT}". Give the result of the export action.`,
    );
  }
  if (READABLE_VERSIONS.includes(version) || (partly && version === undefined)) return;
  throw refusal(
    typeof version === 'number' && version > EXPORT_VERSION
      ? `The export has "version" ${version}, from a newer release; this one reads up to version ${EXPORT_VERSION}. Update node-red-contrib-agent-memory.`
      : `The export's "version" must be ${READABLE_VERSIONS.join(' or ')}.`,
  );
}

/** Keeps the first, second, fourth, eighth and so on, and the last. */
function sample(samples: Map<string, { seen: number; ids: string[] }>, { agentId, id }: MemoryEvent): void {
  const { seen, ids } = samples.get(agentId) ?? { seen: 0, ids: [] };
  ids[Math.ceil(Math.log2(seen + 1))] = id;
  samples.set(agentId, { seen: seen + 1, ids });
}

function refusing<T>(check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw error instanceof AgentError ? new AgentError(error.code, refusal(error.message).message) : error;
  }
}

/** Reads the whole file, and throws for the first thing in it that could not be imported. */
export async function checkExport(
  file: string,
  imports: Record<string, SectionImport>,
  onRecord: (count: number) => Promise<void>,
): Promise<CheckedExport> {
  const reader = new ExportReader(file);
  const samples = new Map<string, { seen: number; ids: string[] }>();
  const spans: CheckedExport['spans'] = new Map();
  const found: CheckedExport['found'] = {};
  const parts = new Map<string, Set<Part>>();
  let records = 0;
  let failure: unknown;
  function check({ path, place, value }: RawRecord): void {
    const record = schemaChecks.get(path)?.(value, place) as OwnedRecord;
    imports[path]?.check?.(record, place);
    if (path === 'events') sample(samples, record as MemoryEvent);
    spans.set(path, { first: spans.get(path)?.first ?? records, last: records });
    addCounts(found, { [listNameOf(path)]: 1 });
    for (const part of partsOf(path, record))
      parts.set(record.agentId, (parts.get(record.agentId) ?? new Set<Part>()).add(part));
  }
  for await (const record of reader.records()) {
    if (records === 0) checkFormat(reader.outline, true);
    try {
      if (!failure) refusing(() => check(record));
    } catch (error) {
      // If the format or the version comes later and is not ours, that is the cause to name.
      failure = error;
      if (isRecord(reader.outline) && 'format' in reader.outline && 'version' in reader.outline) throw error;
    }
    await onRecord((records += 1));
  }
  checkFormat(reader.outline, false);
  if (failure) throw failure;
  const { agentId } = refusing(() => checkOutline(reader.outline, 'export'));
  for (const section of Object.values(imports)) refusing(() => section.checkAll?.());
  return {
    agentId,
    records,
    sampleEventIds: samples.get(agentId)?.ids ?? [],
    spans,
    found,
    parts: [...(parts.get(agentId) ?? [])],
  };
}
