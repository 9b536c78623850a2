import type { HistoryFault } from '../model-error';
import type { Prompt } from '../providers/provider-types';
import { PLAINEST_CALL_ID, withCallIds } from './call-ids';
import { mapAssistantParts } from './sdk-prompt';

/** What Google documents for a tool call that no Gemini model made. */
const NO_SIGNATURE = { google: { thoughtSignature: 'skip_thought_signature_validator' } };

const withoutReasoning = (prompt: Prompt): Prompt =>
  mapAssistantParts(prompt, (parts) =>
    parts.filter(({ type }) => type !== 'reasoning').map((part) => ({ ...part, providerOptions: undefined })),
  );

/**
 * Servers disagree about a history that another model wrote, or even their own: one refuses the field that the next
 * demands. So it goes as it was stored, and is changed only for a server that has said what it objects to.
 */
const ADAPTATIONS: Record<HistoryFault, (prompt: Prompt) => Prompt> = {
  'reasoning-refused': withoutReasoning,
  'signature-invalid': withoutReasoning,
  'reasoning-missing': (prompt) =>
    mapAssistantParts(prompt, (parts) =>
      parts.some((part) => part.type === 'reasoning' && part.text)
        ? parts
        : [{ type: 'reasoning', text: ' ' }, ...parts],
    ),
  'signature-missing': (prompt) =>
    mapAssistantParts(prompt, (parts) => {
      const first = parts.find(({ type }) => type === 'tool-call');
      if (first?.providerOptions?.google?.thoughtSignature) return parts;
      return parts.map((part) => (part === first ? { ...part, providerOptions: NO_SIGNATURE } : part));
    }),
  'call-id': (prompt) => withCallIds(prompt, PLAINEST_CALL_ID),
};

export function adaptHistory(prompt: Prompt, faults: ReadonlySet<HistoryFault>): Prompt {
  let adapted = prompt;
  for (const [fault, adapt] of Object.entries(ADAPTATIONS)) {
    if (faults.has(fault as HistoryFault)) adapted = adapt(adapted);
  }
  return adapted;
}
