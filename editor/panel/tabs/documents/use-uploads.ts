import { useRef, useState } from 'preact/hooks';
import type { AddedDocument } from '../../../../lib/memory/documents/document-views';
import { useComms } from '../../../ui/editor-events';
import { counted, t } from '../../../ui/messages';
import type { AgentApi } from '../../tab-props';

/** The server checks it too, but only this spares sending the file. */
const MOST_MEGABYTES = 25;

export interface Upload {
  ticket: string;
  name: string;
  state: 'working' | 'done' | 'warning' | 'error';
  text: string;
  /** Missing while it is not known. */
  share?: number;
}

/** The route's query values that say whose the documents are, and whether they are learnt. */
export type UploadTerms = Record<string, string>;

export interface Uploads {
  all: Upload[];
  add(files: File[], terms: UploadTerms): void;
  dismiss(ticket: string): void;
}

function outcomeOf({ changed, passages, warnings }: AddedDocument): Pick<Upload, 'state' | 'text'> {
  if (warnings) return { state: 'warning', text: warnings.join(' ') };
  return {
    state: 'done',
    text: t(changed ? 'documents.added' : 'documents.same', { passages: counted('passages', passages) }),
  };
}

/** Sends files one after the other, and follows each until it is stored. */
export function useUploads(api: AgentApi): Uploads {
  const [all, setAll] = useState<Upload[]>([]);
  const line = useRef(Promise.resolve());
  // A late word of progress must not undo the outcome.
  const update = (ticket: string, changes: Partial<Upload>): void =>
    setAll((uploads) =>
      uploads.map((one) => (one.ticket === ticket && one.state === 'working' ? { ...one, ...changes } : one)),
    );

  useComms<{ ticket: string; step: string; done: number; total?: number }>('agent-memory/adding', (progress) => {
    const { ticket, step, done, total } = progress;
    update(ticket, { text: t(`documents.step.${step}`, { done, total }), share: total && done / total });
  });

  async function send(file: File, ticket: string, terms: UploadTerms): Promise<void> {
    try {
      if (file.size > MOST_MEGABYTES * 2 ** 20) throw new Error(t('documents.tooLarge', { limit: MOST_MEGABYTES }));
      // A folder is dropped as a file that cannot be read.
      await file
        .slice(0, 1)
        .arrayBuffer()
        .catch(() => Promise.reject(new Error(t('documents.unreadable'))));
      const path = `documents?${new URLSearchParams({ ...terms, name: file.name, ticket })}`;
      const onSent = (share: number): void =>
        update(
          ticket,
          share < 1
            ? { text: t('documents.step.sending'), share }
            : { text: t('documents.step.opening'), share: undefined },
        );
      update(ticket, outcomeOf(await api.upload<AddedDocument>(path, file, onSent)));
    } catch (error) {
      update(ticket, { state: 'error', text: (error as Error).message });
    }
  }

  function add(files: File[], terms: UploadTerms): void {
    const added = files.map((file): Upload => {
      const ticket = crypto.getRandomValues(new Uint32Array(2)).join('-');
      line.current = line.current.then(() => send(file, ticket, terms));
      return { ticket, name: file.name, state: 'working', text: t('documents.step.waiting'), share: 0 };
    });
    setAll((uploads) => [...uploads.filter(({ state }) => state === 'working'), ...added]);
  }

  return { all, add, dismiss: (ticket) => setAll((uploads) => uploads.filter((one) => one.ticket !== ticket)) };
}
