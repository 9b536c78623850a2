import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Counts, ImportPreview, ImportResult } from '../../../../lib/lifecycle/importers/import-report';
import { Section } from '../../common/flow-edit';
import { t } from '../../../ui/messages';
import { useTask } from '../../../ui/use-request';
import { Button, Failure, Field, Notice } from '../../../ui/widgets';
import type { TabProps } from '../../tab-props';
import { type Column, ImportReport } from './import-report';
import './import.css';

interface Chosen {
  file: File;
  /** For the owner that was entered when it was made. */
  preview?: ImportPreview;
  result?: ImportResult;
}

function columnsOf({ found }: ImportPreview, result: ImportResult | undefined): Column[] {
  if (!result) return [{ title: t('import.found'), counts: found }];
  const taken = result as unknown as Counts;
  const merged = Object.entries(found).map(([kind, count]) => [kind, count - (taken[kind] ?? 0)]);
  return [
    { title: t('import.taken'), counts: taken },
    { title: t('import.merged'), counts: Object.fromEntries(merged) as Counts },
  ];
}

/** A file is checked and shown first, and imported only on a second click. */
export function ImportSection({ tab }: { tab: TabProps }): JSX.Element {
  const [chosen, setChosen] = useState<Chosen>();
  const [owner, setOwner] = useState('');
  const [progress, setProgress] = useState('');
  const task = useTask();
  const picker = useRef<HTMLInputElement>(null);
  const ownerId = tab.agent.scope === 'user' ? 'userId' : 'sessionId';

  function send<Answer>(file: File, step: 'checking' | 'importing'): Promise<Answer> {
    const query = new URLSearchParams({ [ownerId]: owner.trim(), preview: String(step === 'checking') });
    const report = (share: number): void =>
      setProgress(t(share < 1 ? 'import.sending' : `import.${step}`, { percent: Math.round(share * 100) }));
    report(0);
    return tab.api.upload(`import?${query}`, file, report);
  }
  function check(file: File): void {
    setChosen({ file });
    task.run(async () => setChosen({ file, preview: await send(file, 'checking') }));
  }
  function pick({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>): void {
    const [file] = input.files ?? [];
    input.value = '';
    if (file) check(file);
  }
  function changeOwner(text: string): void {
    setOwner(text);
    setChosen(chosen && !chosen.result ? { file: chosen.file } : undefined);
  }
  function dismiss(): void {
    setChosen(undefined);
  }
  function run(shown: Chosen): void {
    task.run(async () => setChosen({ ...shown, result: await send(shown.file, 'importing') }));
  }

  return (
    <Section title={t('import.title')} hint={t('import.help')}>
      <Field label={t(`import.${ownerId}`)}>
        <input
          value={owner}
          placeholder={t('import.asInFile')}
          disabled={task.busy}
          onInput={(event) => changeOwner(event.currentTarget.value)}
        />
      </Field>
      <input ref={picker} type="file" style={{ display: 'none' }} onChange={pick} />
      <div class="am-import-choose">
        <Button icon="upload" disabled={task.busy} onClick={() => picker.current?.click()}>
          {t('import.choose')}
        </Button>
      </div>
      {chosen && (
        <div class="am-card" role="group" aria-label={chosen.file.name}>
          <strong>{chosen.file.name}</strong>
          {chosen.preview && (
            <ImportReport preview={chosen.preview} columns={columnsOf(chosen.preview, chosen.result)} />
          )}
          {chosen.preview?.format === 'export' && owner.trim() && <Notice kind="warning">{t('import.ownIds')}</Notice>}
          <Failure error={task.error} />
          {task.busy ? (
            <Notice>{progress}</Notice>
          ) : (
            <>
              {chosen.preview && (
                <p class="am-hint" role="status">
                  {t(chosen.result ? 'import.done' : 'import.notYet')}
                </p>
              )}
              <div class="am-actions">
                <Button onClick={dismiss}>{t(chosen.result ? 'import.close' : 'import.cancel')}</Button>
                {!chosen.preview && (
                  <Button primary onClick={() => check(chosen.file)}>
                    {t('import.check')}
                  </Button>
                )}
                {chosen.preview && !chosen.result && (
                  <Button primary disabled={Object.keys(chosen.preview.found).length === 0} onClick={() => run(chosen)}>
                    {t('import.action')}
                  </Button>
                )}
              </div>
            </>
          )}
        </div>
      )}
    </Section>
  );
}
