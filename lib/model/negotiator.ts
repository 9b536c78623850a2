import { adaptHistory } from './history/adapt-history';
import { type HistoryFault, ModelError } from './model-error';
import type { ModelSettings } from './model-types';
import type { Provider, ProviderAnswer, ProviderCall } from './providers/provider-types';

/** Whether the server may have refused the request only because it cannot enforce a JSON schema. */
function mayLackSchemaSupport({ kind, status = 0, unsupported }: ModelError): boolean {
  if (unsupported) return unsupported === 'schema';
  return kind === 'refused' && [400, 422, 501].includes(status);
}

/** Sends a refused request again without what the server objects to, and remembers what worked. */
export class Negotiator {
  private readonly refusedSchemas = new WeakSet<object>();
  private historyFaults: ReadonlySet<HistoryFault> = new Set();
  /** Local servers enforce a schema with a grammar, which leaves the model no way to call a tool. */
  private readonly schemaBlocksTools: boolean;

  constructor({ provider }: ModelSettings) {
    this.schemaBlocksTools = provider === 'ollama' || provider === 'openai-compatible';
  }

  async send(provider: Provider, call: ProviderCall): Promise<ProviderAnswer> {
    const wanted = this.schemaBlocksTools && call.tools.length > 0 ? undefined : call.format;
    let format = wanted && !this.refusedSchemas.has(wanted.schema) ? wanted : undefined;
    const faults = new Set(this.historyFaults);
    for (;;) {
      try {
        const answer = await provider({ ...call, format, prompt: adaptHistory(call.prompt, faults) });
        if (wanted && !format) this.refusedSchemas.add(wanted.schema);
        // A bad signature is a fault of this one history, and other sessions need their reasoning.
        faults.delete('signature-invalid');
        if (faults.size > this.historyFaults.size) this.historyFaults = faults;
        return answer;
      } catch (error) {
        if (!(error instanceof ModelError) || error.isLate) throw error;
        if (error.historyFault && !faults.has(error.historyFault)) faults.add(error.historyFault);
        else if (format && mayLackSchemaSupport(error)) format = undefined;
        else throw error;
      }
    }
  }
}
