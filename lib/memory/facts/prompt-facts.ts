import { LIMITS } from '../../common/limits';
import { asData } from '../../common/prompt-block';
import type { Db } from '../../storage/tables';
import type { Audience } from '../audience';
import { factsTable, type MemoryRef } from '../memory-ref';
import { factOwner, ownedBy } from './fact-owner';
import type { Fact } from './fact-rules';
import { toFact, VISIBLE_FACT } from './facts';

const PAGE = 200;

export interface PromptFacts {
  /** One line for each fact, the most recently written first. */
  lines: string[];
  omitted: number;
}

function lineOf({ key, kind, value }: Fact): string {
  const text = value === null ? '' : typeof value === 'string' ? value : JSON.stringify(value);
  return asData(`- ${key} (${kind}): ${text}`).trimEnd();
}

/** The facts that the model may see, as many of the most recently written as fit. */
export async function readPromptFacts(db: Db, memory: MemoryRef, audience: Audience): Promise<PromptFacts> {
  const visible = db
    .selectFrom(factsTable(memory))
    .where(ownedBy(factOwner(memory, audience)))
    .where(VISIBLE_FACT);
  const lines: string[] = [];
  let chars = 0;
  for (;;) {
    const rows = await visible
      .select(['key', 'kind', 'value'])
      .orderBy('written', 'desc')
      .limit(PAGE)
      .offset(lines.length)
      .execute();
    for (const row of rows) {
      const line = lineOf(toFact(row));
      chars += line.length + 1;
      if (chars > LIMITS.factsInPromptChars && lines.length > 0) {
        const { count } = await visible.select((eb) => eb.fn.countAll<number>().as('count')).executeTakeFirstOrThrow();
        return { lines, omitted: count - lines.length };
      }
      lines.push(line);
    }
    if (rows.length < PAGE) return { lines, omitted: 0 };
  }
}
