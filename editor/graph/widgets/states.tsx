import type { JSX } from 'preact';
import { t } from '../text';
import { Button } from './buttons';

export function Loading(): JSX.Element {
  return <div class="am-empty am-loading amg-state">{t('loading')}</div>;
}

export function Failure({ failure, onRetry }: { failure: Error; onRetry(): void }): JSX.Element {
  return (
    <div class="am-empty amg-state" role="alert">
      <strong>{t('failure')}</strong>
      <p>{failure.message}</p>
      <Button label={t('tryAgain')} onClick={onRetry} />
    </div>
  );
}
