// The commands that show evaluated records.

import * as path from "node:path";
import * as vscode from "vscode";
import { Location, type Position, Range } from "vscode-languageclient/node";

import { Anchor } from "./anchor";
import { identify, requireEditor } from "./documents";
import { withoutLinks } from "./notice";
import type { Pages } from "./pages";
import * as protocol from "./protocol";
import type { Server } from "./server";

function cursor(): Anchor {
  const { document, selection } = requireEditor();
  return new Anchor(document, selection.active);
}

async function anchorAt(uri: string, { line, character }: Position): Promise<Anchor> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  return new Anchor(document, document.validatePosition(new vscode.Position(line, character)));
}

/** A code lens passes a position. Otherwise the cursor's is used. */
export async function showRecords(server: Server, pages: Pages, uri?: unknown, position?: Position): Promise<void> {
  const anchor = typeof uri === "string" && position ? await anchorAt(uri, position) : cursor();
  const ask = async (): Promise<protocol.Page | null> =>
    (await server.ready()).sendRequest(protocol.expand, anchor.params);
  if (!(await pages.show({ language: "tablegen", ask, anchor }))) {
    void vscode.window.showInformationMessage("No records are made here. Put the cursor in a def, defm or foreach.");
  }
}

/** Asks for a name if the cursor is on no record or field. */
export async function explain(server: Server, pages: Pages): Promise<void> {
  const anchor = cursor();
  const ask = async (): Promise<protocol.Page | null> =>
    (await server.ready()).sendRequest(protocol.explain, { ...anchor.params, interactive: true });
  if (!(await pages.show({ language: "tablegen-report", ask, anchor }))) {
    explainName(server, pages);
  }
}

/** The box stays open after an unknown name, and says what may have been meant. */
export function explainName(server: Server, pages: Pages): void {
  const textDocument = identify(requireEditor());
  const box = vscode.window.createInputBox();
  const accept = async (): Promise<void> => {
    const name = box.value.trim();
    const ask = async (): Promise<protocol.Page | null> =>
      (await server.ready()).sendRequest(protocol.explain, { textDocument, name, interactive: true });
    box.busy = true;
    try {
      if (name && (await pages.show({ language: "tablegen-report", ask }))) {
        box.hide();
      }
    } catch (error) {
      box.validationMessage = withoutLinks((error as Error).message);
    }
    box.busy = false;
  };
  box.prompt = "The record or field to explain";
  box.placeholder = "NAME or NAME.FIELD";
  box.onDidAccept(accept);
  box.onDidHide(() => {
    box.dispose();
  });
  box.show();
}

export async function showChangedRecords(server: Server, pages: Pages): Promise<void> {
  const textDocument = identify(requireEditor());
  const ask = async (): Promise<protocol.Page> => {
    const client = await server.ready();
    const page = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Comparing records with HEAD" },
      () => client.sendRequest(protocol.diff, { textDocument }),
    );
    return { ...page, links: linksOfDiff(page.text, server.folder) };
  };
  await pages.show({ language: "tablegen-report", ask, isSlow: true });
}

/** Of lines such as `+ A.td:3: def A;`. A removed line is no longer where it says. */
function linksOfDiff(text: string, folder: string): protocol.Link[] {
  return text.split("\n").flatMap((line, row) => {
    const [, lead = "", file, number = ""] = /^( +(?:\+|at) )(.+?):(\d+): /.exec(line) ?? [];
    if (!file) {
      return [];
    }
    const range = Range.create(row, lead.length, row, `${lead}${file}:${number}`.length);
    const [uri, at] = [vscode.Uri.file(path.resolve(folder, file)).toString(), Number(number) - 1];
    return { range, target: Location.create(uri, Range.create(at, 0, at, 0)) };
  });
}
