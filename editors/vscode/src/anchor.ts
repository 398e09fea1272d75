import * as vscode from "vscode";
import type { TextDocumentPositionParams } from "vscode-languageclient/node";

/** A position in a document that moves with the text around it. */
export class Anchor {
  private readonly uri: string;
  /** Text that is typed right at it goes before it, unless it is after a statement or a word. */
  private readonly sticksToNext: boolean;

  constructor(
    document: vscode.TextDocument,
    private position: vscode.Position,
  ) {
    this.uri = document.uri.toString();
    this.sticksToNext = /\S/.test(document.lineAt(position).text.charAt(position.character));
  }

  get params(): TextDocumentPositionParams {
    const { line, character } = this.position;
    return { textDocument: { uri: this.uri }, position: { line, character } };
  }

  follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document.uri.toString() === this.uri) {
      for (const change of contentChanges) {
        this.position = this.after(change);
      }
    }
  }

  private after({ range, text }: vscode.TextDocumentContentChangeEvent): vscode.Position {
    const { position } = this;
    if (range.start.isAfter(position) || (range.start.isEqual(position) && !this.sticksToNext)) {
      return position;
    }
    if (range.end.isAfter(position)) {
      return range.start;
    }
    const lines = text.split("\n");
    const line = position.line - range.end.line + range.start.line + lines.length - 1;
    if (range.end.line < position.line) {
      return position.with(line);
    }
    const end = lines.length > 1 ? text.length - text.lastIndexOf("\n") - 1 : range.start.character + text.length;
    return new vscode.Position(line, end + position.character - range.end.character);
  }
}
