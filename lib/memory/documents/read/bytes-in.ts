import { isArrayBuffer, isUint8Array } from 'node:util/types';
import { isRecord } from '../../../common/json';

/** The bytes of a value that is a file's content, in any of the forms that flows give. */
export function bytesIn(value: unknown): Buffer | null {
  if (isUint8Array(value)) return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  if (isArrayBuffer(value)) return Buffer.from(value);
  // A Buffer that has been through JSON.
  return isRecord(value) && value.type === 'Buffer' && Array.isArray(value.data) ? Buffer.from(value.data) : null;
}
