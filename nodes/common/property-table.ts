// Shared by the runtime and the editor, so it imports nothing of either.

export interface NumberRange {
  min: number;
  whole?: boolean;
  /** `min` itself is out of range. */
  above?: boolean;
}

/**
 * `value` is what a flow gets that leaves the property out, so it never changes once released.
 * `proposed` is what a new node starts with, where that differs.
 */
export type Property = { proposed?: unknown } & (
  | { kind: 'text'; value: string }
  | { kind: 'flag'; value: boolean }
  | ({ kind: 'number'; value: number | '' } & NumberRange)
  | { kind: 'choice'; value: string; choices: readonly string[] }
  /** Its type is saved as `<name>Type`. */
  | { kind: 'typed'; value: string; type: string; required: boolean }
  | { kind: 'config'; value: ''; type: string; required: boolean }
  | { kind: 'ids'; value: readonly []; type: string }
  | { kind: 'json'; value: '' | readonly [] }
);

export type PropertyTable = Record<string, Property>;

type Kind<K extends Property['kind']> = Property & { kind: K };

/** The names of a table's properties of one kind. */
export type NamesOf<Table, K extends Property['kind']> = {
  [Name in keyof Table & string]: Table[Name] extends { kind: K } ? Name : never;
}[keyof Table & string];

export const text = (value = ''): Kind<'text'> => ({ kind: 'text', value });

export const flag = (value: boolean): Kind<'flag'> => ({ kind: 'flag', value });

export const number = <V extends number | ''>(value: V, range: NumberRange): Kind<'number'> & { value: V } => ({
  kind: 'number',
  value,
  ...range,
});

export const seconds = (value: number): Kind<'number'> & { value: number } => number(value, { min: 0, above: true });

/** The first choice is the default. */
export const choice = <const C extends [string, ...string[]]>(...choices: C): Kind<'choice'> & { choices: C } => ({
  kind: 'choice',
  value: choices[0],
  choices,
});

export const typed = (type: string, value = '', { required = false } = {}): Kind<'typed'> => ({
  kind: 'typed',
  value,
  type,
  required,
});

export const config = (type: string, { required = false } = {}): Kind<'config'> => ({
  kind: 'config',
  value: '',
  type,
  required,
});

export const ids = (type: string): Kind<'ids'> => ({ kind: 'ids', value: [], type });

export const jsonObject = (): Kind<'json'> => ({ kind: 'json', value: '' });

export const jsonList = (): Kind<'json'> => ({ kind: 'json', value: [] });

export const proposing = <P extends Property>(property: P, proposed: unknown): P => ({ ...property, proposed });

/** Whom a message is from, and where its result goes. */
export const ADDRESS_PROPERTIES = {
  sessionId: typed('auto', '', { required: true }),
  userId: typed('msg', 'userId'),
  groupId: typed('msg'),
  groups: typed('msg'),
  output: text('payload'),
};
