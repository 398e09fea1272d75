// Builds the .vsix: [--server BINARY] [--target PLATFORM] [--out FILE]
//
// Without --server, it builds the server first.

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { parseArgs } from "node:util";

import { createVSIX } from "@vscode/vsce";
import * as esbuild from "esbuild";

const EXTENSION = path.resolve(__dirname, "..");
const REPOSITORY = path.resolve(EXTENSION, "../..");
const COPIED = ["package.json", "README.md", "language-configuration.json", "syntaxes"];

function buildServer(): string {
  const flags = ["--locked", "--release", "--package=tablegen-analyzer", "--message-format=json-render-diagnostics"];
  const log = execFileSync("cargo", ["build", ...flags], {
    cwd: REPOSITORY,
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: Infinity,
  });
  const messages = log
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as { executable?: string | null });
  const executable = messages.find((message) => message.executable)?.executable;
  if (!executable) {
    throw new Error("cargo built no executable");
  }
  return executable;
}

/** The licences of the npm packages that went into the bundle. */
function notices(bundled: string[]): string {
  const packages = new Set(bundled.flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const texts = [...packages].flatMap((folder) => {
    const licences = fs.readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
    return licences.map((name) => `${path.basename(folder)}\n\n${fs.readFileSync(path.join(folder, name), "utf8")}`);
  });
  return texts.join("\n\n");
}

async function stage(folder: string, server: string): Promise<void> {
  for (const name of COPIED) {
    fs.cpSync(path.join(EXTENSION, name), path.join(folder, name), { recursive: true });
  }
  fs.cpSync(path.join(REPOSITORY, "LICENSE"), path.join(folder, "LICENSE"));
  const name = server.endsWith(".exe") ? "tablegen-analyzer.exe" : "tablegen-analyzer";
  fs.cpSync(server, path.join(folder, "server", name), { dereference: true });
  const { metafile } = await esbuild.build({
    entryPoints: [path.join(EXTENSION, "src/extension.ts")],
    outfile: path.join(folder, "extension.js"),
    bundle: true,
    minify: true,
    metafile: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
  fs.writeFileSync(path.join(folder, "NOTICES.txt"), notices(Object.keys(metafile.inputs)));
  // All that is staged belongs in the package, and vsce warns unless it is told so.
  fs.writeFileSync(path.join(folder, ".vscodeignore"), "");
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      server: { type: "string" },
      target: { type: "string", default: `${process.platform}-${process.arch}` },
      out: { type: "string", default: "tablegen-analyzer.vsix" },
    },
  });
  const server = path.resolve(REPOSITORY, values.server ?? buildServer());
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "vsix-"));
  try {
    await stage(folder, server);
    const packagePath = path.resolve(REPOSITORY, values.out);
    await createVSIX({
      cwd: folder,
      packagePath,
      target: values.target,
      dependencies: false,
      allowMissingRepository: true,
    });
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

main().catch((error: unknown) => {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 1;
});
