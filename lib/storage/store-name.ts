const MAX_LENGTH = 48;

/** Why `name` cannot be a Facts or Events table on both engines, or undefined when it can. */
export function storeNameProblem(name: string): string | undefined {
  if (name.trim() === '') return 'The name is blank.';
  if (!/^[A-Za-z][A-Za-z0-9_]*$/.test(name.trim())) {
    return 'Start the name with a letter, and use only the letters a to z, digits and "_".';
  }
  if (name.trim().length > MAX_LENGTH) return `Use at most ${MAX_LENGTH} characters.`;
  if (/^(sqlite|pg)_/i.test(name.trim())) return 'Names that start with "sqlite_" or "pg_" belong to the database.';
  return undefined;
}

/** SQLite ignores the case of table names and PostgreSQL does not, so a store has one spelling on both. */
export function tableNameOf(storeName: string): string {
  return storeName.trim().toLowerCase();
}
