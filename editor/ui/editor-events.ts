import { useEffect, useRef } from 'preact/hooks';

function useLatest<T>(value: T): { current: T } {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}

export function useEditorEvent<Detail>(event: string, listener: (detail: Detail) => void): void {
  const latest = useLatest(listener);
  useEffect(() => {
    const forward = (detail: Detail): void => latest.current(detail);
    RED.events.on(event, forward);
    return () => RED.events.off(event, forward);
  }, [event]);
}

export function useComms<Data>(topic: string, listener: (data: Data) => void): void {
  const latest = useLatest(listener);
  useEffect(() => {
    const forward = (_topic: string, data: Data): void => latest.current(data);
    RED.comms.subscribe(topic, forward);
    return () => RED.comms.unsubscribe(topic, forward);
  }, [topic]);
}
