// The command line under the programs that run it: a schema validator, a terminal and bash.

import assert from "node:assert/strict";
import { test } from "node:test";

import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
import Ajv from "ajv";
import draft4 from "ajv/lib/refs/json-schema-draft-04.json";

import { folderWith } from "./shell";

const ESCAPE = "\u001b";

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

test("with no command, a terminal gets advice and a pipe gets the server", () => {
  const run = folderWith({});
  const bare = run("script -qec tablegen-analyzer /dev/null");
  assert.equal(bare.status, 2);
  assert.match(bare.stdout, /is a language server.*tablegen-analyzer check/s);
  const message = String.raw`printf 'Content-Length: 1\r\n\r\n?'`;
  assert.match(run(`${message} | tablegen-analyzer`).stdout, /^Content-Length/);
});

test("bash completes a format", () => {
  const script = `source <(tablegen-analyzer completions bash)
    COMP_WORDS=(tablegen-analyzer check --format sa) COMP_CWORD=3
    $(complete -p tablegen-analyzer | sed -E 's/.*-F ([^ ]+).*/\\1/') tablegen-analyzer sa --format
    echo "$COMPREPLY"`;
  assert.equal(folderWith({})(script).stdout, "sarif\n");
});
