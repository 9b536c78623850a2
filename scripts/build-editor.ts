export async function buildEditor(): Promise<void> {}
