import * as vscode from "vscode";

export const SECTION = "tablegen-analyzer";
export const SERVER_PATH = `${SECTION}.serverPath`;
export const ATTACH_TO_CPP = `${SECTION}.attachToCpp`;

/** What the user has set. A default is left out, as it would win over `tablegen-analyzer.toml`. */
export function explicitSettings(): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration(SECTION);
  const isSet = (key: string): boolean => {
    const values = settings.inspect(key);
    return (values?.workspaceValue ?? values?.globalValue) !== undefined;
  };
  const all = vscode.workspace.getConfiguration().get<Record<string, unknown>>(SECTION, {});
  return Object.fromEntries(Object.entries(all).filter(([key]) => isSet(key)));
}
