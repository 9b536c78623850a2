import { documentOperations } from '../../memory/documents/document-operations';
import type { Operation } from '../protocol';
import { browseOperations } from './browse-operations';
import { endpointOperations } from './endpoint-operations';
import { givenOperations } from './given-operations';
import { graphOperations } from './graph-operations';
import { jobOperations } from './job-operations';
import { learningOperations } from './learning-operations';
import { lifecycleOperations } from './lifecycle-operations';
import { memoryOperations } from './memory-operations';
import { recallOperations } from './recall-operations';
import { storeOperations } from './store-operations';
import { turnOperations } from './turn-operations';

/** Everything that the main thread may ask of a database. */
export const operations = {
  ...storeOperations,
  ...turnOperations,
  ...endpointOperations,
  ...memoryOperations,
  ...jobOperations,
  ...learningOperations,
  ...recallOperations,
  ...graphOperations,
  ...documentOperations,
  ...lifecycleOperations,
  ...browseOperations,
  ...givenOperations,
} satisfies Record<string, Operation>;

export type Operations = typeof operations;
