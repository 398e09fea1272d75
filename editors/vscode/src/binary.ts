import { execFile } from "node:child_process";
import * as os from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

import { SERVER_PATH } from "./settings";

const NAME = "tablegen-analyzer";
const TIMEOUT_MS = 20_000;

export interface Binary {
  command: string;
  options: { cwd?: string };
}

/** Finds the server and checks that it runs. Otherwise it throws an error that says what to do. */
export async function findBinary(extensionPath: string): Promise<Binary> {
  // In an untrusted workspace, VS Code gives only the user's own value: see `restrictedConfigurations`.
  const chosen = vscode.workspace.getConfiguration().get<string | null>(SERVER_PATH);
  const bundled = path.join(extensionPath, "server", process.platform === "win32" ? `${NAME}.exe` : NAME);
  const command = chosen ? resolve(chosen) : bundled;
  // Run a bare name outside the workspace, so that it cannot resolve to a file there.
  const binary = { command, options: path.isAbsolute(command) ? {} : { cwd: extensionPath } };
  const problem = await probe(binary);
  if (problem === undefined) {
    return binary;
  }
  const advice = chosen
    ? `Correct the setting ${SERVER_PATH}, or clear it to use the extension's own server.`
    : `Install the extension that is built for ${process.platform}-${process.arch}, or set ${SERVER_PATH} to a binary from "cargo install".`;
  // A pop-up shows only the start of a long message.
  throw new Error(`The TableGen server ${problem}: "${command}". ${advice}`);
}

function resolve(chosen: string): string {
  const expanded = chosen.replace(/^~(?=[/\\])/, os.homedir).replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(expanded) || path.basename(expanded) === expanded) {
    return expanded;
  }
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!folder || !vscode.workspace.isTrusted) {
    throw new Error(`${SERVER_PATH} is a relative path, which needs a trusted folder. Trust one, or give a full path.`);
  }
  return path.resolve(folder.uri.fsPath, expanded);
}

async function probe({ command, options }: Binary): Promise<string | undefined> {
  try {
    const { stdout } = await promisify(execFile)(command, ["--version"], { ...options, timeout: TIMEOUT_MS });
    return stdout.startsWith(`${NAME} `) ? undefined : `is another program than ${NAME}`;
  } catch (error) {
    const { code, killed, stderr } = error as { code?: string | number; killed?: boolean; stderr?: string };
    if (code === "ENOENT") {
      return "does not exist";
    }
    return killed ? "does not answer" : `does not run (${stderr?.trim().split("\n")[0] || String(code)})`;
  }
}
