const FLOW_EVENTS = ['nodes:add', 'nodes:remove', 'nodes:change', 'flows:change', 'flows:remove', 'subflows:change'];

/** Calls back once after each burst of flow edits, undo and import included. Returns the function that stops it. */
export function watchFlows(onChange: () => void): () => void {
  let isDue = false;
  function schedule(): void {
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      onChange();
    });
  }
  for (const event of FLOW_EVENTS) RED.events.on(event, schedule);
  return () => FLOW_EVENTS.forEach((event) => RED.events.off(event, schedule));
}
