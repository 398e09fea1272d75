import * as vscode from "vscode";
import type { TextDocumentIdentifier } from "vscode-languageclient/node";

import { DOCUMENTS } from "./server";

/** The active editor, if the server knows its document. */
export function activeEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && vscode.languages.match(DOCUMENTS, editor.document) > 0 ? editor : undefined;
}

export function requireEditor(): vscode.TextEditor {
  const editor = activeEditor();
  if (!editor) {
    throw new Error("Open a TableGen file first.");
  }
  return editor;
}

export function identify(editor: vscode.TextEditor): TextDocumentIdentifier {
  return { uri: editor.document.uri.toString() };
}

export function fileName(uri: string): string {
  return vscode.Uri.parse(uri).path.replace(/.*\//s, "");
}

export function shortPath(uri: string): string {
  return vscode.workspace.asRelativePath(vscode.Uri.parse(uri));
}
