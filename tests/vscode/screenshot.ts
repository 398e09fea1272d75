// Retakes the README's picture, of the demo in VS Code. It needs what `.ci/editors` has built:
//
//   PATH=$PWD/target/debug:$PATH CODE_SERVER_PREFIX=~/.cache/tablegen-analyzer/code-server npm run screenshot

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

import { REPOSITORY } from "./checkout";
import { startCodeServer } from "./code-server";
import { startBrowser, Workbench } from "./workbench";

const SETTLE_MS = 8000;

async function pose(ui: Workbench) {
  await ui.squiggles.first().waitFor();
  await ui.command("View: Toggle Primary Side Bar Visibility");
  await ui.select("FPR:$a");
  await ui.press("ArrowLeft", "Control+ArrowUp");
  // Late decorations would close the hover.
  await ui.page.waitForTimeout(SETTLE_MS);
  await ui.hoverAtCursor("needs an integer here");
}

async function main() {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "screenshot-"));
  const demo = path.join(home, "demo");
  execFileSync("tablegen-analyzer", ["demo", demo]);
  const settings = { "editor.stickyScroll.enabled": false, "security.workspace.trust.enabled": false };
  const codeServer = await startCodeServer(home, [], settings);
  const browser = await startBrowser();
  try {
    const ui = await Workbench.open(browser, codeServer.url, demo, "ToyInstrInfo.td");
    await pose(ui);
    await ui.page.screenshot({ path: path.join(REPOSITORY, "docs/vscode.png") });
  } finally {
    await browser.close();
    await codeServer.stop();
    fs.rmSync(home, { recursive: true, maxRetries: 5 });
  }
}

void main();
