import type { AgentHandle } from '../../agent/agent-handle';
import { headOf } from '../../common/text';
import { Refusal } from '../refusal';

export interface ServedModel {
  id: string;
  object: 'model';
  created: number;
  owned_by: string;
}

const CREATED = Math.floor(Date.now() / 1000);

export function plainNameOf({ settings }: AgentHandle): string {
  return `${settings.name}:plain`;
}

export function modelsOf(agent: AgentHandle): ServedModel[] {
  const names = [agent.settings.name, plainNameOf(agent)];
  return names.map((id) => ({ id, object: 'model', created: CREATED, owned_by: 'node-red' }));
}

export function findModel(agent: AgentHandle, name: string): ServedModel {
  const models = modelsOf(agent);
  const model = models.find(({ id }) => id.toLowerCase() === name.toLowerCase());
  if (model) return model;
  const names = models.map(({ id }) => `"${id}"`).join(' and ');
  throw new Refusal(404, 'model_not_found', `There is no model "${headOf(name, 100)}". The models are ${names}.`);
}
