/** VS Code turns `[label](command:…)` in a notification into a link, and has no way to escape it. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}
