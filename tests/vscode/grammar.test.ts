// The grammar, run by VS Code's own tokenizer.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";

import * as oniguruma from "vscode-oniguruma";
import { INITIAL, Registry } from "vscode-textmate";

import { REPOSITORY } from "./checkout";

const source = JSON.parse(fs.readFileSync(path.join(REPOSITORY, "editors/vscode/syntaxes/tablegen.json"), "utf8"));
const wasm = fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const registry = new Registry({
  onigLib: oniguruma.loadWASM(wasm).then(() => oniguruma),
  loadGrammar: async () => source,
});

/** `expected` gives the start of the innermost scope of some of the tokens. */
function check(name: string, text: string, expected: Record<string, string>) {
  test(name, async () => {
    const grammar = await registry.loadGrammar(source.scopeName);
    assert(grammar);
    const scopes = new Map<string, string | undefined>();
    let state = INITIAL;
    for (const line of text.split("\n")) {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      tokens.forEach((it) => scopes.set(line.slice(it.startIndex, it.endIndex).trim(), it.scopes.at(-1)));
      state = ruleStack;
    }
    for (const [token, scope] of Object.entries(expected)) {
      assert.equal(scopes.get(token)?.slice(0, scope.length), scope, token);
    }
  });
}

check("declarations", "class C<int n = -1>;\ndefm A#i : M<0x1F>;\ndefvar v = ?;", {
  C: "entity.name.type",
  int: "support.type",
  "-1": "constant.numeric",
  A: "variable.other.constant",
  "#": "keyword.operator",
  "0x1F": "constant.numeric",
  defvar: "storage.type",
});

check("block comments nest", "/* a /* b */ def\n*/ let", { def: "comment", let: "storage" });

check("code is not TableGen", 'code c = [{\n// "\nif }]; let', { if: "string", let: "storage" });

check("a string ends with its line", '"a $rd \\" \nlet', { $rd: "variable", '\\"': "constant", let: "storage" });

check("a name may start with digits", "x = [8bit]", { "[8bit]": "source" });

check("a directive starts its line", "#ifdef A\nx #define", { "#ifdef": "keyword.control", define: "source" });
