import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { t } from '../../../ui/messages';
import { Icon, IconButton } from '../../../ui/widgets';

export interface Draft {
  text: string;
  files: File[];
}

export const EMPTY_DRAFT: Draft = { text: '', files: [] };

export function isEmpty({ text, files }: Draft): boolean {
  return text.trim() === '' && files.length === 0;
}

interface Props {
  draft: Draft;
  disabled: boolean;
  onDraft(change: (draft: Draft) => Draft): void;
  onSend(): void;
}

/** The box for the next message. Files are chosen, pasted or dropped. */
export function Composer({ draft, disabled, onDraft, onSend }: Props): JSX.Element {
  const chooser = useRef<HTMLInputElement>(null);
  function send(event: Event): void {
    event.preventDefault();
    if (!disabled && !isEmpty(draft)) onSend();
  }
  function attach(event: Event, given: FileList | null | undefined): void {
    const added = [...(given ?? [])];
    if (added.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    onDraft((old) => ({ ...old, files: [...old.files, ...added] }));
    chooser.current!.value = '';
  }
  const detach = (file: File): void => onDraft((old) => ({ ...old, files: old.files.filter((each) => each !== file) }));
  return (
    <form
      class="am-composer"
      data-typed={isEmpty(draft) ? undefined : ''}
      onSubmit={send}
      onDrop={(event) => attach(event, event.dataTransfer?.files)}
    >
      <div class="am-chips">
        {draft.files.map((file, index) => (
          <button
            key={index}
            type="button"
            class="am-chip"
            data-unsaved
            aria-label={t('chat.detach', { name: file.name })}
            onClick={(event) => event.detail < 2 && detach(file)}
          >
            <span class="am-clip">{file.name}</span>
            <Icon name="times" />
          </button>
        ))}
      </div>
      <input ref={chooser} type="file" multiple hidden onChange={(event) => attach(event, event.currentTarget.files)} />
      <IconButton icon="paperclip" label={t('chat.attach')} onClick={() => chooser.current?.click()} />
      <textarea
        rows={Math.min(draft.text.split('\n').length, 5)}
        aria-label={t('chat.message')}
        placeholder={t('chat.message')}
        value={draft.text}
        onInput={({ currentTarget: { value } }) => onDraft((old) => ({ ...old, text: value }))}
        onPaste={(event) =>
          event.clipboardData?.types.includes('text/plain') || attach(event, event.clipboardData?.files)
        }
        onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && send(event)}
      />
      <IconButton type="submit" icon="paper-plane" label={t('chat.send')} disabled={disabled || isEmpty(draft)} />
    </form>
  );
}
