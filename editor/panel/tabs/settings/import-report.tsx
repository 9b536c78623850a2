import type { JSX } from 'preact';
import type { Counts, ImportPreview, Skipped } from '../../../../lib/lifecycle/importers/import-report';
import { t } from '../../../ui/messages';
import { Notice } from '../../../ui/widgets';

const KINDS = ['facts', 'events', 'entities', 'relationships', 'notes', 'documents'];
const SHOWN_PLACES = 5;

export interface Column {
  title: string;
  counts: Counts;
}

function SkippedItem({ reason, count, places }: Skipped): JSX.Element {
  const shown = places.slice(0, SHOWN_PLACES);
  return (
    <li>
      <details>
        <summary>
          <strong>{count.toLocaleString()}</strong> {reason}
        </summary>
        <p class="am-hint am-json">{[...shown, ...(count > shown.length ? ['…'] : [])].join('\n')}</p>
      </details>
    </li>
  );
}

/** What a file holds, or what became of it: a row for each kind in the file, and all that is left out. */
export function ImportReport({ preview, columns }: { preview: ImportPreview; columns: Column[] }): JSX.Element {
  const { format, found, skipped, ignored, warnings } = preview;
  const kinds = KINDS.filter((kind) => found[kind]);
  return (
    <>
      {kinds.length === 0 ? (
        <Notice kind="warning">{t('import.nothing')}</Notice>
      ) : (
        <table class="am-import-counts">
          <tr>
            <th scope="col">{t(`import.format.${format}`)}</th>
            {columns.map(({ title }) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
          {kinds.map((kind) => (
            <tr key={kind}>
              <th scope="row">{t(`import.kind.${kind === 'events' && format === 'chatgpt' ? 'messages' : kind}`)}</th>
              {columns.map(({ title, counts }) => (
                <td key={title}>{(counts[kind] ?? 0).toLocaleString()}</td>
              ))}
            </tr>
          ))}
        </table>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} kind="warning">
          {warning}
        </Notice>
      ))}
      {skipped.length > 0 && (
        <div>
          <span class="am-hint">{t('import.skipped')}</span>
          <ul class="am-import-skipped">
            {skipped.map((entry) => (
              <SkippedItem key={entry.reason} {...entry} />
            ))}
          </ul>
        </div>
      )}
      {ignored.length > 0 && <p class="am-hint">{t('import.ignored', { keys: ignored.join(', ') })}</p>}
    </>
  );
}
