import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as path from "node:path";
import { createInterface } from "node:readline";

import { REPOSITORY, write } from "./checkout";

/** Nothing here may change what a key does: the tests type under the defaults. */
const QUIET_WORKBENCH = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.hover.above": false,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "security.workspace.trust.banner": "never",
  "security.workspace.trust.startupPrompt": "never",
  "window.commandCenter": false,
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** Starts a code-server with our extension and any others, which keeps all its files in `home`. */
export async function startCodeServer(home: string, others: string[], settings: object = {}) {
  const prefix = process.env.CODE_SERVER_PREFIX;
  if (!prefix) {
    throw new Error("set CODE_SERVER_PREFIX to the conda environment with code-server, as .ci/run does");
  }
  // Its wrapper script does not `exec`, so it would leave the server behind when it is ended.
  const node = path.join(prefix, "bin/node");
  const entry = path.join(prefix, "share/code-server/out/node/entry.js");
  const env = { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: "{}" };

  write(path.join(home, ".local/share/code-server/User/settings.json"), { ...QUIET_WORKBENCH, ...settings });
  const extensions = [path.resolve(REPOSITORY, process.env.VSIX ?? "target/tablegen-analyzer.vsix"), ...others];
  execFileSync(node, [entry, ...extensions.flatMap((file) => ["--install-extension", file])], { env });

  const flags = "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy";
  const child = spawn(node, [entry, ...flags.split(" ")], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const stop = async () => {
    process.kill(-Number(child.pid));
    await once(child, "exit");
  };
  for await (const line of createInterface(child.stdout)) {
    const url = /HTTP server listening on (\S+)/.exec(line)?.[1];
    if (url) {
      child.stdout.resume();
      return { url, stop };
    }
  }
  throw new Error("code-server ended before it listened");
}
