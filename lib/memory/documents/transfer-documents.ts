import { AgentError } from '../../common/agent-error';
import { groupBy } from '../../common/collections';
import { maskDeep } from '../../common/secrets';
import { withdrawRuns } from '../../graph/merge/withdraw';
import { NAME, object, orNull, TEXT, TIME, WHOSE } from '../../storage/record-schema';
import type { Storage } from '../../storage/storage';
import type { ExportPage, ExportSource, ImportTarget, SectionImport, Transfer } from '../../storage/stored-kind';
import type { Passage } from './cut-passages';
import { type DocumentOwner, documentsOf, scopeOf } from './document-owner';
import type { DocumentRow } from './document-tables';
import { appendPassages, liveVersion, publishVersion, stageVersion } from './document-versions';
import { sweepDropped } from './drop-documents';
import { readPassagesFrom } from './passage-rows';
import { DOCUMENT_TYPES } from './read/document-types';

const PER_PAGE = 200;
const COUNT = { type: 'integer', minimum: 0, maximum: 2 ** 31 };
const SHORT_TEXT = { ...TEXT, maxLength: 10_000 };

type Kept = Pick<DocumentRow, 'id' | 'name' | 'type' | 'url' | 'hash' | 'bytes' | 'pages' | 'passages'>;

interface ExportedDocument extends Kept, DocumentOwner {
  agentId: string;
  addedBy: string | null;
  runId: string | null;
  updatedAt: string;
}

interface ExportedPassage extends Passage {
  agentId: string;
  documentId: string;
}

function toRecord(row: DocumentRow): ExportedDocument {
  const { id, name, type, url, hash, bytes, pages, passages } = row;
  const whose = { agentId: row.agent_id, sessionId: row.session_id, userId: row.user_id, addedBy: row.added_by };
  return { id, ...whose, name, type, url, hash, bytes, pages, passages, runId: row.run_id, updatedAt: row.updated_at };
}

async function* exportDocuments({ storage: { db }, memories, ...subject }: ExportSource): AsyncGenerator<ExportPage> {
  const documents: DocumentRow[] = [];
  for (const { agentId } of memories) {
    const all = db
      .selectFrom('_am_documents')
      .selectAll()
      .where((eb) => eb.and({ agent_id: agentId, state: 'live' }))
      .where(documentsOf(subject))
      .orderBy('id')
      .limit(PER_PAGE);
    for (let rows = await all.execute(); rows.length > 0;) {
      documents.push(...rows);
      yield { path: 'documents', records: rows.map(toRecord) };
      rows = await all.where('id', '>', rows.at(-1)?.id ?? '').execute();
    }
  }
  for (const { id: documentId, agent_id: agentId, name, passages } of documents) {
    for (let place = 0; place < passages; place += PER_PAGE) {
      const rows = await readPassagesFrom(db, agentId, { documentId, place, limit: PER_PAGE });
      if (rows.length === 0) throw new AgentError('interrupted', `"${name}" changed during the export. Run it again.`);
      const records = rows.map(({ heading, page, text }) => ({ agentId, documentId, heading, page, text }));
      yield { path: 'passages', records };
    }
  }
}

function faulty(problem: string): AgentError {
  return new AgentError('invalid-input', `The export is incomplete or was edited: ${problem}.`);
}

/** A document goes live with its last passage. One that is here already stays, unless the file's is newer. */
function importDocuments(storage: Storage): Record<string, SectionImport> {
  const listed = new Map<string, ExportedDocument>();
  const counted = new Map<string, number>();
  const begun = new Map<string, { record: ExportedDocument; version: DocumentRow; stored: number }>();

  /** The file's graph is imported by now. What its version stated must belong to a document, or could never be taken back. */
  async function passOver({ runId, hash }: ExportedDocument, live: DocumentRow, target: ImportTarget): Promise<0> {
    if (runId === null || runId === live.run_id) return 0;
    if (hash === live.hash && live.run_id === null)
      await storage.db.updateTable('_am_documents').set({ run_id: runId }).where('id', '=', live.id).execute();
    else await withdrawRuns(storage, live.agent_id, [runId], () => target.exclusiveRelations);
    return 0;
  }

  async function begin(record: ExportedDocument, target: ImportTarget): Promise<number> {
    const { agentId, type, hash, bytes, pages, passages } = record;
    const { name, url } = target.memory.redactSecrets ? maskDeep(record) : record;
    const scope = scopeOf(agentId, record);
    const live = await liveVersion(storage.db, scope, name);
    if (live && (live.hash === hash || live.updated_at >= record.updatedAt)) return passOver(record, live, target);
    const whose = { agent_id: agentId, session_id: record.sessionId, user_id: record.userId, added_by: record.addedBy };
    const fields = { ...whose, scope, name, type, url, hash, bytes, pages, passages, run_id: null };
    begun.set(record.id, { record, version: await stageVersion(storage, fields), stored: 0 });
    return 1;
  }

  async function fill(id: string, passages: Passage[], { memory, exclusiveRelations }: ImportTarget): Promise<number> {
    const document = begun.get(id);
    if (!document) return 0;
    const { record, version, stored } = document;
    const masked = memory.redactSecrets ? maskDeep(passages) : passages;
    document.stored = await appendPassages(storage, version, masked, stored);
    if (document.stored === record.passages) {
      const fields = { run_id: record.runId, updated_at: record.updatedAt };
      await storage.transaction((tx) => publishVersion(storage, tx, version, fields));
      await sweepDropped(storage, { agentId: version.agent_id, exclusiveRelations });
    }
    return passages.length;
  }

  const documents: SectionImport<ExportedDocument> = {
    check(record, place) {
      if (listed.has(record.id)) throw faulty(`${place} repeats the id of another document`);
      if (record.sessionId !== null && record.userId !== null) throw faulty(`${place} has both a session and a user`);
      listed.set(record.id, record);
    },
    async apply(records, target) {
      let added = 0;
      for (const record of records) added += await begin(record, target);
      return added;
    },
  };
  const passages: SectionImport<ExportedPassage> = {
    check: ({ documentId }) => void counted.set(documentId, (counted.get(documentId) ?? 0) + 1),
    checkAll() {
      for (const id of new Set([...listed.keys(), ...counted.keys()])) {
        const [document, found = 0] = [listed.get(id), counted.get(id)];
        if (!document) throw faulty(`it has passages of the document ${id}, but not the document`);
        if (found !== document.passages)
          throw faulty(`"${document.name}" has ${found} of ${document.passages} passages`);
      }
    },
    async apply(records, target) {
      let added = 0;
      for (const [id, own] of groupBy(records, ({ documentId }) => documentId)) added += await fill(id, own, target);
      return added;
    },
  };
  return { documents, passages };
}

export const documentsTransfer: Transfer = {
  sections: [
    {
      path: 'documents',
      schema: object({
        id: NAME,
        ...WHOSE,
        addedBy: orNull(NAME),
        name: NAME,
        type: { enum: DOCUMENT_TYPES },
        url: orNull(SHORT_TEXT),
        hash: NAME,
        bytes: COUNT,
        pages: orNull(COUNT),
        passages: { ...COUNT, minimum: 1 },
        runId: orNull(NAME),
        updatedAt: TIME,
      }),
    },
    {
      path: 'passages',
      schema: object({
        agentId: NAME,
        documentId: NAME,
        heading: orNull(SHORT_TEXT),
        page: orNull(COUNT),
        text: SHORT_TEXT,
      }),
    },
  ],
  export: exportDocuments,
  import: importDocuments,
};
