import * as vscode from "vscode";
import { DidChangeConfigurationNotification, type Position } from "vscode-languageclient/node";

import { attachToCpp } from "./cpp";
import { withoutLinks } from "./notice";
import { goTo, Pages, SCHEME } from "./pages";
import { explain, explainName, showChangedRecords, showRecords } from "./records";
import { RootPicker } from "./roots";
import { Server } from "./server";
import { ATTACH_TO_CPP, SECTION, SERVER_PATH } from "./settings";
import { StatusBar } from "./status";

let activeServer: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = (activeServer = new Server(context.extensionPath));
  const status = new StatusBar(server);
  const roots = new RootPicker(server, context.workspaceState);
  const pages = new Pages();
  const sources = vscode.workspace.createFileSystemWatcher("**/{*.td,tablegen-analyzer.toml}");
  const restart = (): Promise<void> => server.restart();
  const refresh = (): void => {
    status.refresh();
    pages.invalidateAll();
  };
  const attach = async (folders: readonly vscode.WorkspaceFolder[] = []): Promise<void> => {
    if (server.running) {
      await attachToCpp(server.running, folders);
    }
  };

  context.subscriptions.push(
    status,
    server.log,
    command("selectRoot", () => roots.pick().then(refresh)),
    command("showRecords", (uri?: unknown, at?: Position) => showRecords(server, pages, uri, at)),
    command("showChangedRecords", () => showChangedRecords(server, pages)),
    command("explain", () => explain(server, pages)),
    command("explainName", () => {
      explainName(server, pages);
    }),
    command("goTo", goTo),
    command("restart", restart),
    command("showLog", () => {
      server.log.show();
    }),

    vscode.workspace.registerTextDocumentContentProvider(SCHEME, pages),
    vscode.languages.registerDocumentLinkProvider({ scheme: SCHEME }, pages),
    vscode.workspace.onDidCloseTextDocument(pages.prune),
    vscode.workspace.onDidChangeTextDocument(pages.onEdit),
    vscode.window.onDidChangeVisibleTextEditors(pages.refreshVisible),
    sources,
    sources.onDidChange(pages.invalidateAll),
    sources.onDidCreate(pages.invalidateAll),
    sources.onDidDelete(pages.invalidateAll),

    server.onDidStartOrStop(() => roots.restore().then(refresh)),
    server.onDidStartOrStop(() => attach(vscode.workspace.workspaceFolders)),
    vscode.workspace.onDidChangeWorkspaceFolders(({ added }) => attach(added)),
    vscode.window.onDidChangeActiveTextEditor(status.refresh),
    vscode.window.onDidChangeWindowState(status.refresh),
    vscode.workspace.onDidOpenTextDocument(status.refresh),
    vscode.workspace.onDidSaveTextDocument(status.refresh),
    vscode.languages.onDidChangeDiagnostics(status.refresh),

    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(SERVER_PATH) || change.affectsConfiguration(ATTACH_TO_CPP)) {
        await restart();
      } else if (change.affectsConfiguration(SECTION)) {
        // The server asks for the new values.
        await server.running?.sendNotification(DidChangeConfigurationNotification.type, { settings: {} });
        refresh();
      }
    }),
  );
  status.refresh();
  await restart();
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}

function command(name: string, action: (...values: never[]) => Promise<void> | void): vscode.Disposable {
  return vscode.commands.registerCommand(`${SECTION}.${name}`, async (...values: never[]) => {
    try {
      await action(...values);
    } catch (error) {
      void vscode.window.showErrorMessage(withoutLinks((error as Error).message));
    }
  });
}
