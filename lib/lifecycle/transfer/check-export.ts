import { AgentError } from '../../common/agent-error';
import { isRecord, stringifyChecked } from '../../common/json';
import { checkLength, formatCount, LIMITS } from '../../common/limits';
import { validator } from '../../common/validator';
import type { ExportedEntity, ExportedRelationship } from '../../graph/store/export-layer';
import { layerIdOf } from '../../graph/model/records';
import type { MemoryEvent } from '../../memory/events/event-types';
import { SUMMARY_KEY, USAGE_KEY } from '../../memory/facts/fact-rules';
import { EXPORT_FORMAT, EXPORT_VERSION, type ExportedFact, type ExportHeader } from './export-format';
import { ExportReader, type RawRecord, refusal } from './read-export';
import { CONTENT_SCHEMAS, RECORD_SCHEMAS } from './record-schemas';

const LIST = { type: 'array' };
const checkOutline = validator<ExportHeader>({
  type: 'object',
  required: ['agentId', 'facts', 'events', 'graph'],
  properties: {
    agentId: { type: 'string' },
    facts: LIST,
    events: LIST,
    graph: {
      type: 'object',
      required: ['entities', 'relationships'],
      properties: { entities: LIST, relationships: LIST },
    },
  },
});
const checkFactRecord = validator<ExportedFact>(RECORD_SCHEMAS.facts);
const checkEvent = validator<MemoryEvent>(RECORD_SCHEMAS.events);
const checkEntity = validator<ExportedEntity>(RECORD_SCHEMAS.entities);
const checkRelationship = validator<ExportedRelationship>(RECORD_SCHEMAS.relationships);
const contentChecks = new Map(Object.entries(CONTENT_SCHEMAS).map(([method, schema]) => [method, validator(schema)]));

export interface CheckedExport {
  agentId: string;
  records: number;
  /** Some of that agent's events, from the oldest to the newest. */
  sampleEventIds: string[];
  /** A relationship comes before its entity. */
  needsTwoPasses: boolean;
  relationshipIds: Set<string>;
}

/** With `partly`, the format and the version may be yet to come. */
function checkFormat(outline: unknown, partly: boolean): void {
  const { format, version } = isRecord(outline) ? outline : { format: null, version: null };
  if (format !== EXPORT_FORMAT && !(partly && format === undefined)) {
    throw refusal(
      `This is no export of agent memory: its "format" is not "${EXPORT_FORMAT}". Give the result of the export action.`,
    );
  }
  if (version === EXPORT_VERSION || (partly && version === undefined)) return;
  throw refusal(
    typeof version === 'number' && version > EXPORT_VERSION
      ? `The export has "version" ${version}, from a newer release; this one reads version ${EXPORT_VERSION}. Update node-red-contrib-agent-memory.`
      : `The export's "version" must be ${EXPORT_VERSION}.`,
  );
}

class RecordChecker {
  readonly eventIdsByAgent = new Map<string, { seen: number; ids: string[] }>();
  readonly relationshipIds = new Set<string>();
  private readonly factsByOwner = new Map<string, number>();
  private readonly layerByEntity = new Map<string, string>();
  readonly ends: { place: string; id: string; layer: string }[] = [];

  check({ section, place, value }: RawRecord): void {
    if (section === 'facts') return this.checkFact(checkFactRecord(value, place), place);
    if (section === 'events') {
      const { id, method, content, agentId } = checkEvent(value, place);
      contentChecks.get(method)?.(content, `${place}.content`);
      return this.sample(agentId, id);
    }
    const subject = section === 'entities' ? checkEntity(value, place) : checkRelationship(value, place);
    if (!subject.claims.some(({ aspect }) => aspect === 'existence'))
      throw invalid(`${place}.claims has no "existence".`);
    for (const claim of subject.claims)
      checkLength(`A value in ${place}.claims`, stringifyChecked(place, claim.value), LIMITS.valueChars);
    const layer = layerIdOf(subject);
    if (section === 'entities') return void this.layerByEntity.set(subject.id, layer);
    this.relationshipIds.add(subject.id);
    for (const end of ['sourceId', 'targetId'] as const) {
      const id = (subject as ExportedRelationship)[end];
      if (this.layerByEntity.get(id) !== layer) this.ends.push({ place: `${place}.${end}`, id, layer });
    }
  }

  /** The entities may follow the relationships in a file whose keys were sorted anew. */
  checkEnds(): void {
    const loose = this.ends.find(({ id, layer }) => this.layerByEntity.get(id) !== layer);
    if (loose) throw invalid(`${loose.place} names no entity of its layer.`);
  }

  /** Keeps the first, second, fourth, eighth and so on, and the last. */
  private sample(agentId: string, id: string): void {
    const { seen, ids } = this.eventIdsByAgent.get(agentId) ?? { seen: 0, ids: [] };
    ids[Math.ceil(Math.log2(seen + 1))] = id;
    this.eventIdsByAgent.set(agentId, { seen: seen + 1, ids });
  }

  private checkFact(fact: ExportedFact, place: string): void {
    const { agentId, scope, sessionId, userId, key } = fact;
    if (scope === 'user' ? userId === null || sessionId !== null : sessionId === null) {
      throw invalid(`${place} has ids that do not fit its scope "${scope}".`);
    }
    if (key === SUMMARY_KEY || key === USAGE_KEY) return;
    checkLength(`${place}.value, as JSON,`, stringifyChecked(`${place}.value`, fact.value), LIMITS.valueChars);
    const owner = JSON.stringify([agentId, scope, sessionId, userId]);
    const count = (this.factsByOwner.get(owner) ?? 0) + 1;
    this.factsByOwner.set(owner, count);
    if (count > LIMITS.factsInScope) {
      throw new AgentError(
        'limit-exceeded',
        `${place} is past the limit of ${formatCount(LIMITS.factsInScope)} facts for one session or user.`,
      );
    }
  }
}

function invalid(message: string): AgentError {
  return new AgentError('invalid-input', message);
}

function refusing<T>(check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw error instanceof AgentError ? new AgentError(error.code, refusal(error.message).message) : error;
  }
}

/** Reads the whole file, and throws for the first thing in it that could not be imported. */
export async function checkExport(file: string, onRecord: (count: number) => Promise<void>): Promise<CheckedExport> {
  const reader = new ExportReader(file);
  const checker = new RecordChecker();
  let records = 0;
  let failure: unknown;
  for await (const record of reader.records()) {
    if (records === 0) checkFormat(reader.outline, true);
    try {
      if (!failure) refusing(() => checker.check(record));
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
  refusing(() => checker.checkEnds());
  const { eventIdsByAgent, ends, relationshipIds } = checker;
  const sampleEventIds = eventIdsByAgent.get(agentId)?.ids ?? [];
  return { agentId, records, sampleEventIds, needsTwoPasses: ends.length > 0, relationshipIds };
}
