import * as vscode from "vscode";

import { activeEditor, fileName, identify, shortPath } from "./documents";
import * as protocol from "./protocol";
import type { Server } from "./server";

const DEBOUNCE_MS = 200;

/** Shows the root through which the active file is checked. */
export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("root", vscode.StatusBarAlignment.Right, 200);
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    this.item.name = "TableGen Root";
  }

  readonly refresh = (): void => {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.update(), DEBOUNCE_MS);
  };

  dispose(): void {
    clearTimeout(this.timer);
    this.item.dispose();
  }

  private async update(): Promise<void> {
    const { timer } = this;
    const editor = activeEditor();
    const client = this.server.running;
    if (!editor) {
      this.item.hide();
    } else if (this.server.failure !== undefined) {
      this.show("$(error) TableGen: no server", `${this.server.failure}\nClick to try again.`, "restart", "error");
    } else if (!client) {
      this.show("$(loading~spin) TableGen", "The server is starting.", "showLog");
    } else {
      // If the server stops meanwhile, that triggers another refresh.
      const roots = await client.sendRequest(protocol.root, { textDocument: identify(editor) }).catch(() => null);
      if (roots && timer === this.timer) {
        this.showRoot(roots.root);
      }
    }
  }

  private showRoot(root: string | null): void {
    if (root === null) {
      const tooltip = "No root includes this file, so only its syntax is checked. Click to choose one.";
      this.show("$(warning) TableGen: no root", tooltip, "selectRoot", "warning");
    } else {
      const tooltip = `This file is checked through ${shortPath(root)}. Click to choose another root.`;
      this.show(`$(type-hierarchy) ${fileName(root)}`, tooltip, "selectRoot");
    }
  }

  private show(text: string, tooltip: string, command: string, severity?: "warning" | "error"): void {
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.command = `tablegen-analyzer.${command}`;
    this.item.backgroundColor = severity && new vscode.ThemeColor(`statusBarItem.${severity}Background`);
    this.item.show();
  }
}
