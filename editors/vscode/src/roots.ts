import * as vscode from "vscode";

import { fileName, identify, requireEditor, shortPath } from "./documents";
import * as protocol from "./protocol";
import type { Server } from "./server";

const STORAGE_KEY = "selectedRoots";

/** A file's URI and its root's. */
type Selection = [file: string, root: string];

interface Choice extends vscode.QuickPickItem {
  /** `null` leaves the choice to the server, and `undefined` opens the settings. */
  root?: string | null;
}

/** Lets the user choose a file's root, and keeps the choice for the workspace. */
export class RootPicker {
  constructor(
    private readonly server: Server,
    private readonly storage: vscode.Memento,
  ) {}

  async pick(): Promise<void> {
    const textDocument = identify(requireEditor());
    const client = await this.server.ready();
    const roots = await client.sendRequest(protocol.root, { textDocument });
    const placeHolder = `Check ${fileName(textDocument.uri)} through which root?`;
    const choice = await vscode.window.showQuickPick(choices(roots), { placeHolder, matchOnDescription: true });
    if (!choice) {
      return;
    }
    const { root } = choice;
    if (root === undefined) {
      await vscode.commands.executeCommand("workbench.action.openWorkspaceSettings", "tablegen-analyzer.roots");
      return;
    }
    await client.sendRequest(protocol.selectRoot, { textDocument, root });
    const others = this.selections().filter(([file]) => file !== textDocument.uri);
    await this.storage.update(STORAGE_KEY, root === null ? others : [...others, [textDocument.uri, root]]);
  }

  /** Tells a new server what was chosen before. */
  async restore(): Promise<void> {
    for (const [uri, root] of this.selections()) {
      await this.server.running?.sendRequest(protocol.selectRoot, { textDocument: { uri }, root }).catch(() => {
        this.server.log.info(`${shortPath(root)} is no longer a root of ${shortPath(uri)}`);
      });
    }
  }

  private selections(): Selection[] {
    return this.storage.get<Selection[]>(STORAGE_KEY, []);
  }
}

function choices({ root: current, candidates }: protocol.Roots): Choice[] {
  const choice = (root: string): Choice => ({
    root,
    label: fileName(root),
    description: root === current ? `${shortPath(root)} (in use)` : shortPath(root),
  });
  return [
    ...candidates.map(choice),
    { root: null, label: "Automatic", description: "Let the server choose" },
    { label: "Another file…", description: "Name it in the settings" },
  ];
}
