import { listModels } from '../../lib/model/check/catalogue';
import { checkModel } from '../../lib/model/check/check-model';
import { readModelDraft } from '../agent-model/model-draft';
import type { Route } from './route';

/** For the model's dialog. Each names a host, so even listing needs `write`; each posts, to keep keys out of logs. */
export const MODEL_ROUTES: Route[] = [
  {
    method: 'post',
    path: 'models/list',
    permission: 'write',
    async handle({ RED, request }) {
      // The list is asked for before a model is chosen.
      const listed = await listModels(readModelDraft(RED, request.body, { model: 'any' }));
      return { models: listed.map(({ name }) => name).sort() };
    },
  },
  {
    method: 'post',
    path: 'models/test',
    permission: 'write',
    async handle({ RED, request, response }) {
      const settings = readModelDraft(RED, request.body);
      const left = new AbortController();
      response.once('close', () => left.abort());
      try {
        return await checkModel(settings, left.signal);
      } catch (error) {
        if (!left.signal.aborted) throw error;
        return undefined;
      }
    },
  },
];
