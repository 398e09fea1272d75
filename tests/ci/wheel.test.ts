// The wheel that `.ci/run` builds, for a user with no Rust: under pip, an editor and pre-commit.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as path from "node:path";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { HOME, REPOSITORY, folderWith } from "./shell";

const wheels = path.join(REPOSITORY, "target/wheel");
const WHEEL = path.join(wheels, fs.readdirSync(wheels)[0]);
const env = { HOME, PATH: path.join(HOME, "venv/bin") };

before(() => folderWith({}).output('python3 -m venv ~/venv; ~/venv/bin/pip install --no-index "$WHEEL"', { WHEEL }));

test("the wheel has the binary's version, and the licence", () => {
  const { output } = folderWith({});
  const version = output("~/venv/bin/tablegen-analyzer --version").split(" ")[1];
  assert(path.basename(WHEEL).startsWith(`tablegen_analyzer-${version}-py3-none-`), WHEEL);
  output('cmp "$REPOSITORY/LICENSE" ~/venv/lib/*/site-packages/tablegen_analyzer-*/licenses/LICENSE');
});

test("the demo runs", () => {
  const demo = spawnSync("tablegen-analyzer", ["demo"], { cwd: HOME, env, encoding: "utf8" });
  assert.equal(demo.status, 0);
  assert.match(demo.stdout, /error\[type-conflict\]/);
});

test("the server reports a mistake", async () => {
  const { cwd } = folderWith({ "a.td": "class C;" });
  const server = spawn("tablegen-analyzer", { cwd, env, timeout: 60_000 });
  const send = (message: object) => {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  };
  const chunks = server.stdout[Symbol.asyncIterator]();
  const receive = async (pattern: RegExp) => {
    for (let text = ""; !pattern.test(text); ) {
      const { done, value } = await chunks.next();
      assert(!done, `the server ended after: ${text}`);
      text += value;
    }
  };

  send({ id: 1, method: "initialize", params: { rootUri: pathToFileURL(cwd), capabilities: {} } });
  await receive(/"hoverProvider"/);
  send({ method: "initialized", params: {} });
  const uri = pathToFileURL(path.join(cwd, "a.td"));
  const textDocument = { uri, languageId: "tablegen", version: 1, text: "class C;\ndef A : C { let x = 1; }" };
  send({ method: "textDocument/didOpen", params: { textDocument } });
  await receive(/publishDiagnostics.*"unknown-field"/);
  server.stdin.end();
  await once(server, "exit");
});

test("pre-commit installs the hooks, which check a changed file through its root and format its changed lines", () => {
  // In place of maturin, which would compile it all again.
  const hooks = folderWith({
    "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "built"\nbackend-path = ["."]',
    "built.py": `import os, shutil
def build_wheel(folder, *_, **__): return os.path.basename(shutil.copy(${JSON.stringify(WHEEL)}, folder))`,
  });
  hooks.output('cp "$REPOSITORY/.pre-commit-hooks.yaml" .; git init -q; git add .; git commit -qm hooks');
  const run = folderWith({
    "root.td": 'class C;\ninclude "part.td"',
    "part.td": "def A:C;\n",
    ".pre-commit-config.yaml": `repos:
      - repo: ${hooks.cwd}
        rev: ${hooks.output("git rev-parse HEAD")}
        hooks: [{ id: tablegen-analyzer }, { id: tablegen-analyzer-format }]`,
  });
  run.output("git init -q; git add .; git commit -qm start");
  const commit = (line: string) => run(`echo '${line}' >> part.td; git add .; pre-commit run`);
  assert.match(commit("def B : C;").stdout, /Installing environment.*Passed.*Passed/s);
  assert.match(commit("def E:C;").stdout, /files were modified/);
  assert.match(run.output("cat part.td"), /^def A:C;\s+def B : C;\ndef E : C;$/);
  const refused = commit("def D : Missing;");
  assert.equal(refused.status, 1);
  assert.match(refused.stdout, /error\[unknown-class\]/);
});
