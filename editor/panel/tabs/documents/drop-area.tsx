import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';

interface Props {
  /** What is shown while files are held over it. */
  hint: string;
  /** Missing while no files can be taken. */
  onFiles: ((files: File[]) => void) | undefined;
  children: ComponentChildren;
}

export function DropArea({ hint, onFiles, children }: Props): JSX.Element {
  const [isOver, setOver] = useState(false);
  function handle(event: JSX.TargetedDragEvent<HTMLElement>): void {
    const { type, dataTransfer, currentTarget, relatedTarget } = event;
    if (!dataTransfer?.types.includes('Files')) return;
    // The editor would otherwise import the file as a flow.
    event.preventDefault();
    event.stopPropagation();
    dataTransfer.dropEffect = onFiles ? 'copy' : 'none';
    setOver(type === 'dragleave' ? currentTarget.contains(relatedTarget as Node | null) : type !== 'drop');
    if (type === 'drop') onFiles?.([...dataTransfer.files]);
  }
  return (
    <div class="am-documents" onDragEnter={handle} onDragOver={handle} onDragLeave={handle} onDrop={handle}>
      {children}
      {isOver && <div class="am-drop">{hint}</div>}
    </div>
  );
}
