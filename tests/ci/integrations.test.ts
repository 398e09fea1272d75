// The command line under the programs that run it: a schema validator, a terminal, bash and pre-commit.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";

import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
import Ajv from "ajv";
import draft4 from "ajv/lib/refs/json-schema-draft-04.json";

const REPOSITORY = path.resolve(__dirname, "../..");
const ESCAPE = "\u001b";

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "ci tést [1] "));
after(() => fs.rmSync(scratch, { recursive: true }));

/** A shell in a new folder with these files. */
function folderWith(files: Record<string, string>) {
  const cwd = fs.mkdtempSync(path.join(scratch, "folder"));
  for (const [name, text] of Object.entries(files)) {
    fs.writeFileSync(path.join(cwd, name), text);
  }
  const env = { PATH: process.env.PATH, HOME: scratch, TERM: "xterm", LANG: "C.UTF-8", REPOSITORY };
  return (script: string) => spawnSync("bash", ["-ec", script], { cwd, env, encoding: "utf8" });
}

test("SARIF is valid by its schema", () => {
  const ajv = new Ajv({ schemaId: "auto", format: "full" }).addMetaSchema(draft4);
  const validate = ajv.compile(schema);
  const run = folderWith({
    "a:b é|[1].td": 'def A;\ndef A { int n = !shl(1, 64); }\ndump "{0}";',
    "clean.td": "def A;",
  });
  const resultsOf = (script: string) => {
    const log = JSON.parse(run(script).stdout);
    const count = log.runs[0].results.length;
    assert(validate(log), ajv.errorsText(validate.errors));
    assert(!validate({ ...(log as object), version: "1" }));
    return count;
  };
  assert.equal(resultsOf("tablegen-analyzer check --format sarif clean.td"), 0);
  assert(resultsOf("tablegen-analyzer demo toy >&2; tablegen-analyzer check --format sarif") > 4);
  assert(resultsOf("cd toy; tablegen-analyzer check --format sarif ../a*.td") > 0);
});

test("a terminal gets colour, and no escape from a file", () => {
  const run = folderWith({ "bad.td": "@", "sly.td": `def A { string s = "${ESCAPE}]0;x\u0007"; }` });
  const onTerminal = (command: string) => run(`script -qec '${command}' /dev/null`).stdout;
  assert(onTerminal("tablegen-analyzer check bad.td").includes(`${ESCAPE}[`));
  assert(!onTerminal("NO_COLOR=1 tablegen-analyzer check bad.td").includes(ESCAPE));
  assert.match(onTerminal("tablegen-analyzer dump --records sly.td"), /"␛\]0;x␇"/);
  assert.match(onTerminal("tablegen-analyzer explain A.s sly.td"), /\]0;x/);
  assert(!onTerminal("tablegen-analyzer explain A.s sly.td").includes(ESCAPE));
  assert(run("tablegen-analyzer dump --records sly.td").stdout.includes(ESCAPE));
});

test("bash completes a format", () => {
  const script = `source <(tablegen-analyzer completions bash)
    COMP_WORDS=(tablegen-analyzer check --format sa) COMP_CWORD=3
    $(complete -p tablegen-analyzer | sed -E 's/.*-F ([^ ]+).*/\\1/') tablegen-analyzer sa --format
    echo "$COMPREPLY"`;
  assert.equal(folderWith({})(script).stdout, "sarif\n");
});

test("the pre-commit hooks check a changed file through its root, and format its changed lines", () => {
  const run = folderWith({ "root.td": 'class C;\ninclude "part.td"', "part.td": "def A:C;\n" });
  const setUp = run(`git config --global user.name test; git config --global user.email test@example.com
    git init -q ../hooks; cp "$REPOSITORY/.pre-commit-hooks.yaml" ../hooks
    git -C ../hooks add .; git -C ../hooks commit -qm hooks
    git init -q; git add .; git commit -qm start`);
  assert.equal(setUp.status, 0, setUp.stderr);
  const commit = (line: string) => run(`echo '${line}' >> part.td; git add .; pre-commit try-repo ../hooks`);
  assert.match(commit("def B : C;").stdout, /Passed/);
  assert.match(commit("def E:C;").stdout, /files were modified/);
  assert.match(run("cat part.td").stdout, /^def A:C;\s+def B : C;\ndef E : C;\n$/);
  const refused = commit("def D : Missing;");
  assert.equal(refused.status, 1);
  assert.match(refused.stdout, /error\[unknown-class\]/);
});
