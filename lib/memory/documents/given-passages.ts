import type { Storage } from '../../storage/storage';
import type { PastCall } from '../memory-source';
import type { Given, GivenItem } from '../supplied/given-types';
import { placeOf } from './citations';
import { passagePrefixOf, passageViewOf, readNamedPassages } from './passage-rows';

export async function givenPassages({ db }: Storage, { memory: { agentId }, supplied }: PastCall): Promise<Given> {
  const ids = (supplied.passages ?? []).filter((id) => id.startsWith(passagePrefixOf(agentId)));
  const items = (await readNamedPassages(db, agentId, ids)).map((row): GivenItem => {
    const { name, text, owner } = passageViewOf(row);
    const origins = [{ time: row.updated_at, document: placeOf(row) }];
    return { text, ref: { kind: 'document', name, ...owner }, origins };
  });
  return { items, count: ids.length };
}
