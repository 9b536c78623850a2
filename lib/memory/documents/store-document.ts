import { v7 as uuid } from 'uuid';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import type { Progress } from '../../worker/protocol';
import { passagesOf } from './cut-passages';
import { type DocumentOwner, scopeOf } from './document-owner';
import type { DocumentRow } from './document-tables';
import { appendPassages, isInState, liveVersion, publishVersion, stageVersion } from './document-versions';
import { type Keeper, sweepDropped } from './drop-documents';
import { type Learning, queueReading } from './learn/reading-job';
import type { ReadDocument } from './read/document-types';

export interface NewDocument extends Keeper, Pick<DocumentRow, 'name' | 'url' | 'hash' | 'bytes'> {
  owner: DocumentOwner;
  addedBy: string | null;
  /** Set if it is to be read into the graph. */
  learning: Learning | null;
}

async function startLearning(storage: Storage, tx: Db, version: DocumentRow, learning: Learning): Promise<void> {
  const started = await tx
    .updateTable('_am_documents')
    .set({ run_id: uuid() })
    .where('id', '=', version.id)
    .where('run_id', 'is', null)
    .returningAll()
    .executeTakeFirst();
  if (started) await queueReading(storage, tx, started, learning, 0);
}

/**
 * The live version if it has this content, else a staged one. That is made before the file is parsed, so that a
 * `forget` in the meantime reaches it.
 */
export async function beginDocument(storage: Storage, document: NewDocument): Promise<DocumentRow> {
  const { agentId, owner, name, url, hash, bytes, learning } = document;
  const scope = scopeOf(agentId, owner);
  const live = await liveVersion(storage.db, scope, name);
  if (live?.hash !== hash) {
    const whose = { agent_id: agentId, session_id: owner.sessionId, user_id: owner.userId, added_by: document.addedBy };
    const unread = { type: 'text' as const, pages: null, passages: 0, run_id: null };
    return stageVersion(storage, { ...whose, ...unread, scope, name, url, hash, bytes });
  }
  if (learning && live.run_id === null) {
    await storage.transaction(async (tx) => {
      if (await isInState(storage, tx, live, 'live')) await startLearning(storage, tx, live, learning);
    });
  }
  // A replacement that was cut off after it went live ends here, when it is sent again.
  await sweepDropped(storage, document);
  return live;
}

/** Returns the number of its passages. */
export async function finishDocument(
  storage: Storage,
  request: Keeper & { version: DocumentRow; document: ReadDocument; learning: Learning | null },
  report: (progress: Progress) => void,
): Promise<number> {
  const { version, learning } = request;
  const { type, pages, sections } = request.document;
  const passages = await appendPassages(storage, version, passagesOf(sections), 0, (done) =>
    report({ step: 'storing', done }),
  );
  await storage.transaction(async (tx) => {
    await publishVersion(storage, tx, version, { type, pages, passages, updated_at: new Date().toISOString() });
    if (learning) await startLearning(storage, tx, version, learning);
  });
  storage.announce({ agentId: request.agentId, topic: 'conversation' });
  await sweepDropped(storage, request);
  return passages;
}
