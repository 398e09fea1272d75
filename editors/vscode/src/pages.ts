import * as vscode from "vscode";
import { ErrorCodes, type Location, ResponseError } from "vscode-languageclient/node";

import type { Anchor } from "./anchor";
import type { Page } from "./protocol";
import { SECTION } from "./settings";

export const SCHEME = "tablegen-analyzer";

/** Longer than the client takes to tell the server of a change on the disk. */
const DEBOUNCE_MS = 400;

/** What a page answers. It is asked again when the answer may have changed. */
export interface Query {
  language: "tablegen" | "tablegen-report";
  ask: () => Promise<Page | null>;
  anchor?: Anchor;
  /** It takes too long to ask after each edit, so it waits for a save. */
  isSlow?: boolean;
}

interface Entry {
  query: Query;
  page: Page;
  isStale?: boolean;
  isRefreshing?: boolean;
}

/** Read-only documents with the server's answers, which follow edits while they are visible. */
export class Pages implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider {
  private readonly entries = new Map<string, Entry>();
  private timer: NodeJS.Timeout | undefined;
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.entries.get(uri.toString())?.page.text ?? "// This page has expired. Run its command again.\n";
  }

  provideDocumentLinks({ uri }: vscode.TextDocument): vscode.DocumentLink[] {
    return (this.entries.get(uri.toString())?.page.links ?? []).map(({ range: { start, end }, target }) => {
      const range = new vscode.Range(start.line, start.character, end.line, end.character);
      const query = encodeURIComponent(JSON.stringify([target]));
      const command = vscode.Uri.from({ scheme: "command", path: `${SECTION}.goTo`, query });
      const link = new vscode.DocumentLink(range, command);
      link.tooltip = `Open ${vscode.workspace.asRelativePath(vscode.Uri.parse(target.uri))}`;
      return link;
    });
  }

  /** Returns whether there is an answer. */
  async show(query: Query): Promise<boolean> {
    const page = await query.ask();
    if (!page) {
      return false;
    }
    // A tab is named by what follows the last slash.
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${query.language}/${page.title.replaceAll("/", "∕")}` });
    this.entries.set(uri.toString(), { query, page });
    this.changed.fire(uri);
    const document = await vscode.languages.setTextDocumentLanguage(
      await vscode.workspace.openTextDocument(uri),
      query.language,
    );
    await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
    return true;
  }

  readonly onEdit = (event: vscode.TextDocumentChangeEvent): void => {
    const { document, contentChanges } = event;
    if (document.languageId === "tablegen" && document.uri.scheme !== SCHEME && contentChanges.length > 0) {
      this.entries.forEach(({ query }) => query.anchor?.follow(event));
      this.invalidate((query) => !query.isSlow);
    }
  };

  readonly invalidateAll = (): void => {
    this.invalidate(() => true);
  };

  readonly refreshVisible = (): void => {
    for (const { document } of vscode.window.visibleTextEditors) {
      const entry = this.entries.get(document.uri.toString());
      if (entry?.isStale && !entry.isRefreshing) {
        void this.refresh(document.uri, entry);
      }
    }
  };

  /** Frees the text of a closed document. */
  readonly prune = ({ uri, isClosed }: vscode.TextDocument): void => {
    // A change of language is reported as a close too.
    if (isClosed) {
      this.entries.delete(uri.toString());
    }
  };

  private invalidate(isAffected: (query: Query) => boolean): void {
    for (const entry of this.entries.values()) {
      entry.isStale ||= isAffected(entry.query);
    }
    this.refreshSoon();
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.refreshVisible, DEBOUNCE_MS);
  }

  private async refresh(uri: vscode.Uri, entry: Entry): Promise<void> {
    const { title } = entry.page;
    const notice = (text: string): Page => ({ title, text: `// ${text}\n` });
    entry.isStale = false;
    entry.isRefreshing = true;
    try {
      entry.page = (await entry.query.ask()) ?? notice("Nothing is made here now.");
    } catch (error) {
      // The name is gone. After any other failure, the edit or restart that caused it refreshes the page.
      if (error instanceof ResponseError && error.code === ErrorCodes.InvalidParams) {
        entry.page = notice(error.message);
      }
    }
    this.changed.fire(uri);
    entry.isRefreshing = false;
    // It may have been edited meanwhile.
    this.refreshSoon();
  }
}

/** Follows a link of a page. A plain link would open over the page itself. */
export async function goTo({ uri, range: { start } }: Location): Promise<void> {
  const source = vscode.window.visibleTextEditors.find((it) => it.viewColumn && it.document.uri.scheme !== SCHEME);
  const selection = new vscode.Range(start.line, start.character, start.line, start.character);
  const viewColumn = source?.viewColumn ?? vscode.ViewColumn.Beside;
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection, viewColumn });
}
