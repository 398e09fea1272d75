// The steps of `action.yml`, run as GitHub runs them, in clones such as `actions/checkout` makes.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { load } from "js-yaml";

import { REPOSITORY, type Variables, folderWith } from "./shell";

type Shell = ReturnType<typeof folderWith>;

const action = load(fs.readFileSync(path.join(REPOSITORY, "action.yml"), "utf8")) as {
  inputs: Record<string, { default?: string }>;
  runs: { steps: { id?: string; if?: string; run: string; "working-directory"?: string; env: Record<string, string> }[] };
};

/** Runs the action. `given` has the values of expressions, such as `inputs.paths`. */
function runAction(checkout: Shell, given: Variables, variables: Variables = {}) {
  const context: Variables = { "inputs.binary": "tablegen-analyzer", ...given };
  for (const [name, input] of Object.entries(action.inputs)) {
    context[`inputs.${name}`] ??= input.default ?? "";
  }
  const evaluate = (expression: string) => expression.slice(4, -3).split(" || ").map((name) => context[name]).find(Boolean);
  const runner = folderWith({ summary: "", output: "" });
  let [status, log] = [0 as number | null, ""];
  for (const step of action.runs.steps) {
    assert(!step.run.includes("${{"), "an expression in `run` would be read as shell");
    if (status !== 0 || (step.if && context[step.if.replace(" == ''", "")])) continue;
    const result = checkout(`cd "$FOLDER"; ${step.run}`, {
      FOLDER: evaluate(step["working-directory"] ?? "") ?? ".",
      ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, evaluate(value) ?? ""])),
      GITHUB_ACTION_PATH: REPOSITORY,
      GITHUB_OUTPUT: path.join(runner.cwd, "output"),
      GITHUB_STEP_SUMMARY: path.join(runner.cwd, "summary"),
      RUNNER_TEMP: runner.cwd,
      RUNNER_OS: "Linux",
      RUNNER_ARCH: "X64",
      ...variables,
    });
    [status, log] = [result.status, log + result.stdout + result.stderr];
    context[`steps.${step.id}.outputs.binary`] = runner.output("sed s/^binary=// output");
  }
  return { status, log, summary: fs.readFileSync(path.join(runner.cwd, "summary"), "utf8") };
}

const origin = folderWith({ "a b.td": "class C<int n> { int value = n; }\ndef First : C<1>;\n" });
origin.output(`mkdir other; echo 'def Other;' > other/other.td
  git init -q -b main; git config uploadpack.allowFilter true; git add .; git commit -qm start; git tag start
  git checkout -qb topic; echo 'def Topic : C<2>;' >> 'a b.td'; git commit -qam topic
  git checkout -qb broken; echo 'def Bad : Missing;' >> 'a b.td'; git commit -qam broken
  git checkout -qb fixed; git revert --no-edit HEAD
  git checkout -qb warned topic; echo 'def Shift { int n = 1; let n = 2; let n = 3; }' >> 'a b.td'; git commit -qam warned
  git checkout -q main; sed -i '1a def Main : C<3>;\\n' 'a b.td'; git commit -qam main
  git checkout -qb merge; git merge -q --no-edit topic; git checkout -q main`);
const commit = (name: string) => origin.output(`git rev-parse ${name}`);
const pushAfter = (name: string) => ({ "github.event.before": commit(name) });
const pullRequest = {
  "github.event.pull_request.base.sha": commit("start"),
  "github.event.pull_request.head.sha": commit("topic"),
  // What the event has once a pull request is updated.
  "github.event.before": commit("broken"),
};

function clone(branch: string, options = "--depth=1"): Shell {
  const checkout = folderWith({});
  checkout.output(`git clone -q ${options} -b ${branch} "$URL" .`, { URL: pathToFileURL(origin.cwd).href });
  return checkout;
}

test("a pull request shows its own changes alone", () => {
  for (const checkout of [clone("merge"), clone("merge", "--depth=1 --filter=blob:none --sparse"), clone("topic", "")]) {
    const { status, log, summary } = runAction(checkout, pullRequest);
    assert.equal(status, 0, log);
    assert.match(summary, /Topic/);
    assert.doesNotMatch(summary, /Main|removed|error|warning/);
  }
});

test("a push is compared with what came before, and a full clone stays full", () => {
  const checkout = clone("topic", "--single-branch");
  assert.match(runAction(checkout, pushAfter("main")).summary, /Main/);
  assert.equal(checkout.output("git rev-parse --is-shallow-repository"), "false");
});

test("a tag or a branch is fetched as the base", () => {
  for (const base of ["start", "main", "origin/main"]) {
    assert.match(runAction(clone("topic"), { "inputs.base": base }).summary, /Topic/, base);
  }
});

test("the checkout may be in a folder of the workspace", () => {
  const workspace = folderWith({});
  workspace.output('mv "$CHECKOUT" "my dialect"', { CHECKOUT: clone("broken").cwd });
  const { log, summary } = runAction(workspace, { ...pushAfter("topic"), "inputs.working-directory": "my dialect" });
  assert.match(log, /^::error file=a b\.td,/m);
  assert.match(summary, /Missing/);
  assert.match(runAction(workspace, pushAfter("topic")).summary, /working-directory/);
});

test("an error is annotated, and fails the step", () => {
  const { status, log, summary } = runAction(clone("broken"), pushAfter("topic"));
  assert.equal(status, 1);
  assert.match(log, /^::error file=a b\.td,line=4,.*title=unknown-class::/m);
  assert.equal(summary.match(/Missing/g)?.length, 1, summary);
});

test("the summary says why `diff` gave no report", () => {
  const { summary } = runAction(clone("topic"), { ...pushAfter("start"), "inputs.diff-options": "--nope" });
  assert.match(summary, /^ {4}error.*--nope/m);
});

test("a base with errors does not fail their fix", () => {
  const { status, log } = runAction(clone("fixed"), pushAfter("broken"));
  assert.equal(status, 0);
  assert.match(log, /^::warning::.*could not all be compared/m);
});

test("with no base, it checks and says why it compares nothing", () => {
  const cases: [string, Variables, number, RegExp][] = [
    ["broken", { "github.event.before": "0".repeat(40) }, 1, /no earlier commit/],
    ["topic", {}, 0, /no earlier commit/],
    ["topic", { "github.event.before": "1".repeat(40) }, 0, /fetch-depth/],
    ["topic", pullRequest, 0, /fetch-depth/],
    ["main", pullRequest, 0, /not that of the pull request/],
  ];
  for (const [branch, event, expected, reason] of cases) {
    const { status, log, summary } = runAction(clone(branch), event);
    assert.equal(status, expected, log);
    assert.match(summary, reason);
  }
});

test("only-changed hides old warnings, unless there is no base", () => {
  const inputs = { "inputs.check-options": "--deny warnings", "inputs.only-changed": "true" };
  const status = (event: Variables) => runAction(clone("warned"), { ...inputs, ...event }).status;
  assert.deepEqual([pushAfter("topic"), pushAfter("warned"), {}].map(status), [1, 0, 1]);
});

test("inputs stay text", () => {
  const checkout = clone("topic");
  checkout.output("echo 'def A;' > '-$(touch x);*.td'");
  const { status, log } = runAction(checkout, { "inputs.paths": "'a b.td'\n\"-$(touch x);*.td\"\n" });
  assert.equal(status, 0, log);
  assert.match(log, /2 files checked/);
  const wrong = [{ "inputs.paths": "*.td" }, { "inputs.paths": "'a b.td" }, { "inputs.only-changed": "yes" }];
  for (const inputs of [...wrong, ...["$(touch x)", "--all", "main:x"].map((base) => ({ "inputs.base": base }))]) {
    assert.equal(runAction(checkout, inputs).status, 2, JSON.stringify(inputs));
  }
  checkout.output("test ! -e x; test -z $(git branch --list x)");
});

test("the summary stays within GitHub's limit, and a crash fails the step", () => {
  const fake = folderWith({ fake: '#!/bin/sh\n[ "$1" = check ] || { seq 500000 >&2; exit 101; }' });
  fake.output("chmod +x fake");
  const { status, summary } = runAction(clone("topic"), { ...pushAfter("start"), "inputs.binary": `${fake.cwd}/fake` });
  assert.equal(status, 2);
  assert(summary.length < 1 << 20 && summary.endsWith("(more are left out)\n"));
});

test("it installs the release of its own tag, if the checksum matches", () => {
  const host = folderWith({ wrapper: '#!/bin/sh\necho released; exec tablegen-analyzer "$@"' });
  host.output(`name=tablegen-analyzer-linux-x64
    mkdir -p o/r/releases/download/v1.2.3/$name; install wrapper o/r/releases/download/v1.2.3/$name/tablegen-analyzer
    cd o/r/releases/download/v1.2.3; tar -czf $name.tar.gz $name; sha256sum -- *.gz > SHA256SUMS
    cp -R . ../v6.6.6; echo >> ../v6.6.6/$name.tar.gz`);
  const install = (ref: string, version = "") => {
    const context = { "github.action_ref": ref, "github.action_repository": "o/r", "inputs.version": version };
    return runAction(clone("topic"), { ...context, "inputs.binary": "" }, { GITHUB_SERVER_URL: pathToFileURL(host.cwd).href });
  };
  assert.match(install("v1.2.3").log, /^released\nno errors/m);
  assert.match(install(commit("main"), "v1.2.3").log, /^released\nno errors/m);
  assert.match(install("v6.6.6").log, /^::error::.*does not match/m);
  assert.match(install("v9.9.9").log, /^::error::Cannot download/m);
});
