import { choice, text } from '../common/property-table';

export const EMBEDDED_FILE = 'agent-memory/memory.sqlite';

export const STORAGE_PROPERTIES = { name: text(), engine: choice('sqlite', 'postgres'), file: text() };
