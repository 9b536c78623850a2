import type { ErrorCode } from '../../../common/agent-error';
import type { DocumentFile, ReadDocument } from './document-types';

export interface ParserCaps {
  seconds: number;
  /** All that the parser's process holds, on its heap and off it. */
  megabytes: number;
}

export interface ParserTask {
  file: DocumentFile;
  caps: ParserCaps;
}

export type ParserReport =
  | { kind: 'page'; page: number; pages: number }
  | { kind: 'read'; document: ReadDocument }
  | { kind: 'refused'; code: ErrorCode; message: string }
  | { kind: 'out-of-memory' };
