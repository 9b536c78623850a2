import { passageVectors } from '../documents/passage-vectors';
import { messageVectors } from '../recall/message-vectors';
import type { EmbeddedKind } from './embedded-kind';
import { factVectors } from './fact-vectors';
import { entityVectors, noteVectors } from './graph-vectors';

/** Everything that is found by meaning, in the order in which a backlog is embedded. */
export const EMBEDDED_KINDS: EmbeddedKind[] = [factVectors, noteVectors, entityVectors, passageVectors, messageVectors];
