// The packaged extension in a real code-server, driven in Chromium. The tests share one window,
// and run in order. `.ci/run` sets it up.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, before, test } from "node:test";

import { createVSIX } from "@vscode/vsce";
import type { Browser } from "playwright-core";

import { commit, makeCheckout, REPOSITORY, write } from "./checkout";
import { startCodeServer } from "./code-server";
import { startBrowser, Workbench } from "./workbench";

const home = fs.mkdtempSync(path.join(os.tmpdir(), "vscode test "));
const checkout = path.join(home, "llvm-project");
const marker = path.join(home, "the workspace's binary ran");

let codeServer: Awaited<ReturnType<typeof startCodeServer>> | undefined;
let browser: Browser | undefined;
let ui: Workbench;

function setSettings(settings: Record<string, unknown>) {
  const entries = Object.entries(settings).map(([key, value]) => [`tablegen-analyzer.${key}`, value]);
  write(path.join(checkout, ".vscode/settings.json"), Object.fromEntries(entries));
}

/** An extension that claims the language id too, as vscode-mlir does. */
async function packageNeighbour() {
  const folder = path.join(home, "neighbour");
  const languages = [{ id: "tablegen", extensions: [".td"] }];
  const manifest = { name: "neighbour", publisher: "test", version: "1.0.0", engines: { vscode: "^1.67.0" } };
  write(path.join(folder, "package.json"), { ...manifest, contributes: { languages } });
  write(path.join(folder, ".vscodeignore"), "");
  const packagePath = `${folder}.vsix`;
  await createVSIX({ cwd: folder, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  return packagePath;
}

let hasFailed = false;

/** A failure leaves a picture in `target`, and skips the steps that build on it. */
function step(name: string, body: () => Promise<void>) {
  test(name, async (context) => {
    if (hasFailed) {
      return context.skip();
    }
    await body().catch(async (error) => {
      hasFailed = true;
      await ui.page.screenshot({ path: path.join(REPOSITORY, "target/vscode-failures", `${name}.png`) });
      throw error;
    });
  });
}

before(async () => {
  makeCheckout(checkout);
  write(
    path.join(checkout, ".vscode/server"),
    `#!/bin/sh\ntouch "${marker}"\necho 'out of order' >&2\nexit 1\n`,
    0o755,
  );
  setSettings({ serverPath: path.join(checkout, ".vscode/server") });

  codeServer = await startCodeServer(home, [await packageNeighbour()]);
  browser = await startBrowser();
  ui = await Workbench.open(browser, codeServer.url, checkout, "llvm/lib/Target/Toy/ToyInstrInfo.td");
});

after(async () => {
  await browser?.close();
  await codeServer?.stop();
  fs.rmSync(home, { recursive: true, maxRetries: 5 });
});

step("an untrusted workspace cannot choose the binary", async () => {
  await ui.status("Restricted Mode").waitFor();
  await ui.status("Toy.td").waitFor();
  assert(!fs.existsSync(marker));
});

step("a trusted workspace can choose the binary, and a failing or missing binary gets advice", async () => {
  await ui.status("Restricted Mode").click();
  await ui.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await ui.notification(/out of order.*Correct the setting/).waitFor();
  assert(fs.existsSync(marker));
  await ui.page.locator(".monaco-modal-editor-block .codicon-close").first().click();
  await ui.status("no server").waitFor();

  setSettings({ serverPath: "./missing" });
  await ui.notification(/server does not exist: ".*missing"/).waitFor();
  setSettings({});
  await ui.status("Toy.td").waitFor();
  await ui.command("Notifications: Clear All Notifications");
});

step("a mistake in an included file gets a squiggle and a hover, and a quick fix clears it", async () => {
  assert.equal(await ui.squiggles.count(), 0);
  await ui.replace('Arithmetic<"shl', "Arithmetik");
  await ui.squiggles.waitFor();
  await ui.hover("Arithmetik", /Arithmetik.*unknown-multiclass/s);

  await ui.press("Control+.");
  await ui.page.locator(".action-widget .monaco-list-row.focused", { hasText: "Arithmetic" }).waitFor();
  await ui.press("Enter");
  await ui.squiggles.waitFor({ state: "detached" });
  await ui.hover("ADDrr", "add $rd, $lhs, $rhs");
});

step("a backend error shows as you type", async () => {
  await ui.replace("GPR:$a, simm12", "FPR");
  await ui.squiggles.waitFor();
  await ui.hover("FPR", "needs an integer here");
});

step("a setting applies without a restart, and so does its removal", async () => {
  setSettings({ diagnostics: { "type-conflict": "warning" } });
  await ui.source.locator(".squiggly-warning").waitFor();
  setSettings({});
  await ui.squiggles.waitFor();
  await ui.replace("FPR", "GPR");
  await ui.squiggles.waitFor({ state: "detached" });
});

step("a new line is indented, and Format Document tidies the rest", async () => {
  const file = path.join(checkout, "llvm/lib/Target/Toy/ToyInstrInfo.td");
  const before = fs.readFileSync(file, "utf8");
  const saved = async () => {
    await ui.press("Control+s");
    await ui.page.locator(".tab.active.dirty").waitFor({ state: "detached" });
    return fs.readFileSync(file, "utf8").slice(before.length);
  };
  await ui.press("Control+End");
  await ui.type("defvar sums=[1,");
  await ui.press("Enter");
  await ui.type("");
  await ui.type("2");
  await ui.press("End");
  await ui.type(";");
  assert.equal(await saved(), "defvar sums=[1,\n             2];");
  await ui.command("Format Document");
  await ui.page.locator(".tab.active.dirty").waitFor();
  assert.equal(await saved(), "defvar sums = [1,\n               2];\n");

  fs.writeFileSync(file, before);
  await ui.command("File: Revert File");
  await ui.source.locator(".view-line", { hasText: "defvar" }).waitFor({ state: "detached" });
});

step("Enter after a finished word starts a new line, and after half a word it completes", async () => {
  const file = path.join(checkout, "llvm/lib/Target/Toy/ToyInstrInfo.td");
  const before = fs.readFileSync(file, "utf8");
  const lines = [
    "#ifndef TOY",
    "let isCall = true in",
    "foreach i = 0...1 in",
    "if i then",
    "def ADD",
    ": Instruction",
    "; else",
    "def : Instruction;",
    "#endif",
  ];
  await ui.press("Control+End");
  for (const line of lines) {
    await ui.type(line);
    await ui.press("Enter");
  }
  await ui.type("defvar last = ");
  await ui.type("SHLr");
  await ui.suggestions.waitFor();
  await ui.press("Enter", "Control+s");
  await ui.page.locator(".tab.active.dirty").waitFor({ state: "detached" });
  const typed = fs.readFileSync(file, "utf8").slice(before.length).split("\n");
  assert.deepEqual(
    typed.map((line) => line.trim()),
    [...lines, "defvar last = SHLri"],
  );

  fs.writeFileSync(file, before);
  await ui.command("File: Revert File");
  await ui.source.locator(".view-line", { hasText: "defvar" }).waitFor({ state: "detached" });
});

step("records are expanded and explained", async () => {
  await ui.select("ADD :");
  await ui.command("TableGen: Show Expanded Records");
  await ui.expectPage(/def\sADDr/);

  await ui.source.locator(".codelens-decoration a").last().click();
  await ui.expectPage(/def\sSHLr/);

  await ui.select("SHLri");
  await ui.command("TableGen: Explain Record or Field");
  await ui.expectPage(/Arithmetic/);

  await ui.command("TableGen: Explain by Name");
  await ui.page.getByPlaceholder("NAME or NAME.FIELD").fill("ADDri.AsmString");
  await ui.press("Enter");
  await ui.expectPage(/addi/);
});

step("an unknown name gets a suggestion, and a place in an explanation is a link that fits the pane", async () => {
  await ui.command("TableGen: Explain by Name");
  const input = ui.page.getByPlaceholder("NAME or NAME.FIELD");
  await input.fill("ADDri.AsmStrin");
  await ui.press("Enter");
  await ui.page.locator(".quick-input-message", { hasText: /did you mean.*AsmString/ }).waitFor();
  await input.fill("ADDri.AsmString");
  await ui.press("Enter");

  const link = ui.answer.locator(".detected-link", { hasText: "ToyInstrInfo.td:13" });
  const [place, pane] = [await link.boundingBox(), await ui.answer.boundingBox()];
  assert(place && pane && place.x + place.width < pane.x + pane.width);
  await ui.follow("ToyInstrInfo.td:13");
  await ui.status("Ln 13, Col 23").waitFor();
  await ui.expectPage(/addi/);
});

step("a page of records follows edits", async () => {
  await ui.select("SHL :");
  await ui.command("TableGen: Show Expanded Records");
  await ui.answer.waitFor();
  await ui.replace("defm ADD", 'defm SUB : Arithmetic<"sub">;\ndefm');
  await ui.replace("SHL :", "SLL");
  await ui.expectPage(/def\sSLLr/);
  await ui.command("File: Revert File");
  await ui.source.locator(".view-line", { hasText: "SUB" }).waitFor({ state: "detached" });
});

step("accepting a class opens signature help", async () => {
  await ui.press("Control+End");
  await ui.type("def X : ");
  await ui.type("Binar");
  await ui.suggestions.waitFor();
  await ui.press("Enter");
  await ui.source.locator(".parameter-hints-widget.visible .parameter.active", { hasText: "mnemonic" }).waitFor();
  await ui.press("Escape", "Escape");
  await ui.command("File: Revert File");
  await ui.source.locator(".view-line", { hasText: /def\sX/ }).waitFor({ state: "detached" });
});

step("the status bar picks another root, which survives a crash and a restart", async () => {
  await ui.status("Toy.td").click();
  await ui.pick("ToyFast.td");
  await ui.status("ToyFast.td").waitFor();

  const script = path.join(checkout, ".vscode/server");
  const server = path.join(REPOSITORY, "target/debug/tablegen-analyzer");
  write(script, `#!/bin/sh\n[ "$1" = --version ] && exec "${server}" "$@"\n`);
  setSettings({ serverPath: "${workspaceFolder}/.vscode/server" });
  await ui.notification(/stop.*Restart Server/).waitFor();
  await ui.status("no server").waitFor();
  await ui.command("Notifications: Clear All Notifications");

  write(script, `#!/bin/sh\nexec "${server}" "$@"\n`);
  await ui.command("TableGen: Restart Server");
  await ui.status("ToyFast.td").click();
  await ui.pick("Automatic");
  await ui.status("Toy.td").waitFor();
  assert.equal(await ui.notification(/./).count(), 0);
});

step("a name in C++ has a hover, and leads to its def", async () => {
  await ui.press("Control+p");
  await ui.pick("ToyInstrInfo.cpp");
  await ui.source.locator(".view-line", { hasText: "isShift" }).waitFor();
  await ui.hover("SHLrr", "shl $rd, $lhs, $rhs");
  assert.equal(await ui.squiggles.count(), 0);

  // A `defm` and its `def` are two places, which VS Code lists before it goes to one.
  await ui.press("Escape", "F12");
  await ui.page.locator(".peekview-widget .monaco-list-row", { hasText: "defm SHL" }).dblclick();
  await ui.page.locator(".tab.active", { hasText: "ToyInstrInfo.td" }).waitFor();
  await ui.status("Ln 14,").waitFor();
});

step("unsaved text is compared with HEAD", async () => {
  commit(checkout);
  await ui.replace('shl">', "sll");
  await ui.command("TableGen: Show Changed Records");
  await ui.press("Control+Home");
  await ui.follow("14");
  await ui.status("Ln 14,").waitFor();
  await ui.expectPage(/SHLrr:\sAsmString.*shl.*→.*sll/);
});

step("in a new window with no file open, a wrong key in the project file is reported, and the log starts", async () => {
  const folder = path.join(home, "project");
  write(path.join(folder, "lib/B.td"), "def B;");
  write(path.join(folder, "tablegen-analyzer.toml"), "includeDir = []");
  assert(browser && codeServer);
  await ui.page.close();
  // Below the project file, so that the `.td` file alone activates the extension.
  ui = await Workbench.open(browser, codeServer.url, path.join(folder, "lib"));
  await ui.command("View: Focus Problems");
  await ui.page.locator(".markers-panel .monaco-list-row", { hasText: "did you mean `includeDirs`" }).waitFor();

  await ui.press("Control+p");
  await ui.pick("B.td");
  await ui.status("B.td").waitFor();
  await ui.command("TableGen: Show Server Log");
  const log = ui.page.locator('.monaco-editor[data-uri^="output:"]');
  await log.locator(".view-line", { hasText: /tablegen-analyzer\s[\d.]+\sat/ }).waitFor();
  await log.locator(".view-line", { hasText: /source\s+inferred/ }).waitFor();
});
