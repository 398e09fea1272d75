// The commands that show evaluated records.

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient/node";

import { identify, requireEditor } from "./documents";
import type { Pages } from "./pages";
import * as protocol from "./protocol";
import type { Server } from "./server";

interface PositionParams {
  textDocument: { uri: string };
  position: Position;
}

function cursor(): PositionParams {
  const editor = requireEditor();
  const { line, character } = editor.selection.active;
  return { textDocument: identify(editor), position: { line, character } };
}

/** A code lens passes a position. Otherwise the cursor's is used. */
export async function showRecords(server: Server, pages: Pages, uri?: unknown, position?: Position): Promise<void> {
  const params = typeof uri === "string" && position ? { textDocument: { uri }, position } : cursor();
  const page = await (await server.ready()).sendRequest(protocol.expand, params);
  if (page) {
    await pages.show(page, "tablegen");
  } else {
    void vscode.window.showInformationMessage("No records are made here. Put the cursor in a def, defm or foreach.");
  }
}

/** Asks for a name if the cursor is on no record or field. */
export async function explain(server: Server, pages: Pages): Promise<void> {
  const params = cursor();
  const page = await (await server.ready()).sendRequest(protocol.explain, params);
  await (page ? pages.show(page, "plaintext") : explainName(server, pages));
}

export async function explainName(server: Server, pages: Pages): Promise<void> {
  const { textDocument } = cursor();
  const prompt = "The record or field to explain";
  const name = (await vscode.window.showInputBox({ prompt, placeHolder: "NAME or NAME.FIELD" }))?.trim();
  if (!name) {
    return;
  }
  const page = await (await server.ready()).sendRequest(protocol.explain, { textDocument, name });
  if (page) {
    await pages.show(page, "plaintext");
  } else {
    void vscode.window.showInformationMessage("This file's root has no such record or field.");
  }
}

export async function showChangedRecords(server: Server, pages: Pages): Promise<void> {
  const textDocument = identify(requireEditor());
  const client = await server.ready();
  const page = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Comparing records with HEAD" },
    () => client.sendRequest(protocol.diff, { textDocument }),
  );
  await pages.show(page, "plaintext");
}
