// A shell in a scratch folder, with a home folder that has none of this machine's settings.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after } from "node:test";

export const REPOSITORY = path.resolve(__dirname, "../..");
export const HOME = fs.mkdtempSync(path.join(os.tmpdir(), "ci tést [1] "));
after(() => fs.rmSync(HOME, { recursive: true }));
fs.writeFileSync(path.join(HOME, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n");

export type Variables = Record<string, string | undefined>;

/** A shell in a new folder with these files. */
export function folderWith(files: Record<string, string>) {
  const cwd = fs.mkdtempSync(path.join(HOME, "folder"));
  for (const [name, text] of Object.entries(files)) {
    fs.writeFileSync(path.join(cwd, name), text);
  }
  const run = (script: string, variables: Variables = {}) => {
    const env = { PATH: process.env.PATH, HOME, TERM: "xterm", LANG: "C.UTF-8", REPOSITORY, ...variables };
    return spawnSync("bash", ["-ec", script], { cwd, env, encoding: "utf8" });
  };
  /** The output of a script that must succeed. */
  const output = (script: string, variables: Variables = {}) => {
    const { status, stdout, stderr } = run(script, variables);
    assert.equal(status, 0, stdout + stderr);
    return stdout.trim();
  };
  return Object.assign(run, { cwd, output });
}
