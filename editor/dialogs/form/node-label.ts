export function italicWhenNamed(this: Red.Node): string {
  return this.name ? 'node_label_italic' : '';
}
