import { createHash } from 'node:crypto';
import Database from 'better-sqlite3';

/** What a model made of each text, kept in a file, so that a second run asks it only for what is new. */
export class AnswerCache {
  private readonly db: Database.Database;

  constructor(file = ':memory:') {
    this.db = new Database(file);
    this.db.pragma('journal_mode = wal');
    this.db.exec('create table if not exists answers (key text primary key, numbers blob not null)');
  }

  /** `context` is all that the answer depends on beside the text. `ask` gets the texts that are not known yet. */
  async answers(
    context: string[],
    texts: string[],
    ask: (texts: string[]) => Promise<number[][]>,
  ): Promise<number[][]> {
    const keyOf = (text: string): string =>
      createHash('sha1')
        .update(JSON.stringify([...context, text]))
        .digest('hex');
    const select = this.db.prepare<[string], Buffer>('select numbers from answers where key = ?').pluck();
    const insert = this.db.prepare('insert or replace into answers values (?, ?)');
    const unknown = [...new Set(texts)].filter((text) => !select.get(keyOf(text)));
    for (const [index, numbers] of (unknown.length > 0 ? await ask(unknown) : []).entries()) {
      insert.run(keyOf(unknown[index]!), Buffer.from(Float32Array.from(numbers).buffer));
    }
    return texts.map((text) => [...new Float32Array(Uint8Array.from(select.get(keyOf(text))!).buffer)]);
  }
}
