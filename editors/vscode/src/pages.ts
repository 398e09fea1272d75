import * as vscode from "vscode";

import type { Page } from "./protocol";

export const SCHEME = "tablegen-analyzer";

/** Read-only documents with the server's answers. */
export class Pages implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    return this.texts.get(uri.toString());
  }

  async show({ title, text }: Page, language: string): Promise<void> {
    // A tab is named by what follows the last slash.
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${language}/${title.replaceAll("/", "∕")}` });
    this.texts.set(uri.toString(), text);
    this.changed.fire(uri);
    const document = await vscode.languages.setTextDocumentLanguage(
      await vscode.workspace.openTextDocument(uri),
      language,
    );
    await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  /** Frees the text of a closed document. */
  readonly prune = ({ uri, isClosed }: vscode.TextDocument): void => {
    // A change of language is reported as a close too.
    if (isClosed) {
      this.texts.delete(uri.toString());
    }
  };
}
