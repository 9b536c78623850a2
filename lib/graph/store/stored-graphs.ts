import { columnsOf, type StoredKind } from '../../storage/stored-kind';
import { forgetEdits } from '../edit/undo';
import { withdrawRuns, withdrawSources } from '../merge/withdraw';
import { coveredLayers } from './covered-layers';
import { expireNotes } from './expire-notes';
import { deleteLayer } from './layers';
import { graphsTransfer } from './transfer-graphs';

/** Entities, relationships and wishes outlive the messages that they came from, so retention leaves them. */
export const storedGraphs: StoredKind = {
  tables: [
    '_am_layers',
    '_am_entities',
    '_am_entity_terms',
    '_am_relationships',
    '_am_claims',
    '_am_notes',
    '_am_note_terms',
  ],

  async erase({ storage, memory: { agentId }, exclusiveRelations, count }, subject) {
    for (const { graph, sources } of await coveredLayers(storage.db, agentId, columnsOf(subject))) {
      const exclusive = exclusiveRelations.get(graph.agentId) ?? exclusiveRelations.get(agentId) ?? [];
      const gone = await (sources ? withdrawSources(storage, graph, sources, exclusive) : deleteLayer(storage, graph));
      for (const [name, deleted] of Object.entries(gone)) count(name, deleted);
    }
  },

  async eraseTurns({ storage, memory: { agentId }, exclusiveRelations, count }, runIds) {
    const exclusiveOf = (owner: string): string[] =>
      exclusiveRelations.get(owner) ?? exclusiveRelations.get(agentId) ?? [];
    for (const [name, deleted] of Object.entries(await withdrawRuns(storage, agentId, runIds, exclusiveOf)))
      count(name, deleted);
  },

  expire: expireNotes,
  dropCopies: forgetEdits,
  transfer: graphsTransfer,
};
