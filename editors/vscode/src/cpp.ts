import * as vscode from "vscode";
import {
  DefinitionRequest,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  HoverRequest,
  type LanguageClient,
  TextDocumentSyncKind,
} from "vscode-languageclient/node";

import { ATTACH_TO_CPP } from "./settings";

const LANGUAGES = ["c", "cpp"];

/**
 * Offers definition and hover in the C++ of each folder that has `.td` files. C++ is not among the
 * client's own documents, so that every other feature stays with the C++ extension alone.
 */
export async function attachToCpp(client: LanguageClient, folders: readonly vscode.WorkspaceFolder[]): Promise<void> {
  if (!vscode.workspace.getConfiguration().get<boolean>(ATTACH_TO_CPP)) {
    return;
  }
  for (const folder of folders) {
    const found = await vscode.workspace.findFiles(new vscode.RelativePattern(folder, "**/*.td"), undefined, 1);
    if (found.length > 0 && client.isRunning()) {
      register(client, folder.uri.toString());
    }
  }
}

function register(client: LanguageClient, baseUri: string): void {
  const pattern = { baseUri, pattern: "**" };
  const documentSelector = LANGUAGES.map((language) => ({ language, scheme: "file", pattern }));
  const registerOptions = { documentSelector, syncKind: TextDocumentSyncKind.Incremental } as const;
  const features = [
    client.getFeature(DidOpenTextDocumentNotification.method),
    client.getFeature(DidChangeTextDocumentNotification.method),
    client.getFeature(DidCloseTextDocumentNotification.method),
    client.getFeature(DefinitionRequest.method),
    client.getFeature(HoverRequest.method),
  ];
  for (const feature of features) {
    feature.register({ id: baseUri, registerOptions });
  }
}
