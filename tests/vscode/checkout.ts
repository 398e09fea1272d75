import { execSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

export const REPOSITORY = path.resolve(__dirname, "../..");

/** Lays out a tree as LLVM's is. The prelude stands in for LLVM's headers. */
export function makeCheckout(folder: string) {
  fs.cpSync(path.join(REPOSITORY, "tests/checkout"), folder, { recursive: true });
  const prelude = path.join(REPOSITORY, "server/demo/prelude");
  for (const name of fs.readdirSync(prelude).filter((name) => !name.startsWith("tiny"))) {
    const text = fs.readFileSync(path.join(prelude, name), "utf8");
    write(path.join(folder, "llvm/include/llvm/Target", name), text.replace(/^include "/gm, "$&llvm/Target/"));
  }
}

/** Makes it a repository with one commit. */
export function commit(folder: string) {
  const script = "git init -q && git add . && git -c user.name=test -c user.email= commit -qm test";
  execSync(script, { cwd: folder, env: { PATH: process.env.PATH } });
}

export function write(file: string, contents: string | object, mode?: number) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof contents === "string" ? contents : JSON.stringify(contents), { mode });
}
