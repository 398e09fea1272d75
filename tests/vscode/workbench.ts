import { execFileSync } from "node:child_process";

import { type Browser, chromium, type Page } from "playwright-core";

export function startBrowser() {
  const flags =
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: flags.split(" ") });
}

/** What the tests do in VS Code, as a user would. */
export class Workbench {
  constructor(readonly page: Page) {}

  /** Opens a window on a folder, and waits until any `file` in it has a server. */
  static async open(browser: Browser, url: string, folder: string, file?: string) {
    const page = await browser.newPage({ viewport: { width: 1200, height: 690 }, locale: "en-US" });
    const ui = new Workbench(page);
    const payload = file ? [["openFile", `vscode-remote://${new URL(url).host}${folder}/${file}`]] : [];
    page.setDefaultTimeout(180_000);
    const query = `folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(JSON.stringify(payload))}`;
    await page.goto(`${url}?${query}`);
    const explorer = page.locator(".explorer-folders-view .monaco-list-row").first();
    await (file ? ui.status(/\.td|TableGen:/) : explorer).waitFor();
    page.setDefaultTimeout(45_000);
    return ui;
  }

  /** The read-only document that a command opens. */
  get answer() {
    return this.page.locator('.monaco-editor[data-uri^="tablegen-analyzer:"]');
  }

  get source() {
    return this.page.locator('.monaco-editor:is([data-uri$=".td"], [data-uri$=".cpp"])');
  }

  get squiggles() {
    return this.source.locator(".squiggly-error");
  }

  get suggestions() {
    return this.source.locator(".suggest-widget.visible");
  }

  /** Types key by key, and pauses long enough for a list of suggestions to open or change. */
  async type(text: string) {
    await this.page.keyboard.type(text, { delay: 25 });
    await this.page.waitForTimeout(1000);
  }

  status(text: string | RegExp) {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  notification(text: string | RegExp) {
    return this.page.locator(".notification-list-item", { hasText: text });
  }

  /** Types into the open picker, and takes the row with `label`. */
  async pick(query: string, label = query) {
    await this.page.locator(".quick-input-box input").fill(query);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
  }

  async command(title: string) {
    await this.page.keyboard.press("F1");
    await this.pick(`>${title}`, title);
  }

  /** Selects the word with which `text` starts. By keyboard, as lenses and hints move the text about. */
  async select(text: string) {
    await this.page.keyboard.press("Control+f");
    await this.source.locator(".find-widget.visible").getByRole("textbox", { name: "Find" }).fill(text);
    // A narrow editor hides the count.
    await this.source.locator(".matchesCount", { hasText: "1 of 1" }).waitFor({ state: "attached" });
    await this.press("Escape", "ArrowLeft", "Control+d");
  }

  async press(...keys: string[]) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
    }
  }

  /** Types over the word with which `text` starts. */
  async replace(text: string, word: string) {
    await this.select(text);
    await this.page.keyboard.insertText(word);
  }

  async hover(text: string, expected: string | RegExp) {
    await this.select(text);
    await this.hoverAtCursor(expected);
  }

  async hoverAtCursor(expected: string | RegExp) {
    const hover = this.page.locator(".monaco-hover:not(.hidden)", { hasText: expected });
    // VS Code closes a hover when late decorations arrive.
    for (let triesLeft = 8; triesLeft > 0 && !(await hover.isVisible()); triesLeft--) {
      await this.press("ArrowLeft", "ArrowRight", "Control+k", "Control+i");
      await hover.waitFor({ timeout: 4000 }).catch(() => undefined);
    }
    await hover.waitFor();
  }

  /** Ctrl+clicks a link in the answer. */
  async follow(text: string) {
    await this.answer.locator(".detected-link", { hasText: text }).first().hover();
    await this.page.keyboard.down("Control");
    await this.page.mouse.down();
    await this.page.mouse.up();
    await this.page.keyboard.up("Control");
  }

  /** Waits for text in the answer, and closes it. */
  async expectPage(text: RegExp) {
    await this.answer.locator(".view-lines", { hasText: text }).waitFor();
    await this.command("View: Close Editors in Other Groups");
    await this.answer.waitFor({ state: "detached" });
  }
}
