import { asData, promptBlock } from '../../common/prompt-block';
import type { MemorySource } from '../../memory/memory-source';
import type { Engine } from '../../storage/engine';
import { oneOf } from '../../storage/one-of';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import { holderKey, wishId, type Wisher } from '../model/notes';
import type { Note } from '../model/records';
import type { InLayer } from '../store/read-records';
import { toNote } from '../store/rows';
import { givenWishes } from './given-graph';
import { layersOf } from './naming';

const WISHES = 20;
const INTRO =
  'How the one speaking now has asked to be answered, the latest last. Follow these, unless your instructions or their current message say otherwise.';

const selectWishes = prepared((db, { holder, layerIds }: { holder: string; layerIds: string[] }, engine: Engine) =>
  db
    .selectFrom('_am_notes')
    .selectAll()
    .where('holder', '=', holder)
    .where(oneOf(engine, 'layer', layerIds))
    .where('ended', '=', 0)
    .orderBy('stated_at', 'desc')
    .orderBy('id')
    .limit(2 * WISHES),
);

/** One person's latest standing wishes, the oldest first. The first layer is the one that their turn writes to. */
export async function readWishes(storage: Storage, layerIds: string[], wisher: Wisher): Promise<InLayer<Note>[]> {
  const { db } = storage;
  const { rows } = await selectWishes(db, { holder: holderKey(wisher), layerIds }, storage);
  if (rows.length === 0) return [];
  const [own = ''] = layerIds;
  const wishes = rows.map((row) => ({ ...toNote(row), layer: row.layer, idHere: wishId(own, row.text, wisher) }));
  // A wish that was made in a group may be withdrawn in private.
  const elsewhere = wishes.filter(({ layer }) => layer !== own).map(({ idHere }) => idHere);
  const claims = db.selectFrom('_am_claims').select(['subject_id', 'time']).where('aspect', '=', 'withdrawal');
  const withdrawals = elsewhere.length > 0 ? await claims.where(oneOf(storage, 'subject_id', elsewhere)).execute() : [];
  return wishes
    .filter(
      ({ idHere, statedAt }) => !withdrawals.some((claim) => claim.subject_id === idHere && claim.time > statedAt),
    )
    .filter(({ idHere }, index, all) => all.findIndex((other) => other.idHere === idHere) === index)
    .slice(0, WISHES)
    .reverse();
}

export const wishesSource: MemorySource = {
  name: 'wishes',
  label: 'wishes',
  priority: 90,
  followsMessage: false,
  async supply(storage, { memory, audience }) {
    const wishes = await readWishes(
      storage,
      [...layersOf(memory.agentId, audience.graph.reads).keys()],
      audience.caller,
    );
    if (wishes.length === 0) return null;
    const text = promptBlock(
      'wishes',
      INTRO,
      wishes.map((wish) => `- ${asData(wish.text)}`),
    );
    return { text, supplied: { wishes: wishes.map(({ id }) => id) } };
  },
  given: givenWishes,
};
