import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";

import { type Binary, findBinary } from "./binary";
import { withoutLinks } from "./notice";
import { explicitSettings, SECTION, SERVER_PATH } from "./settings";

export const DOCUMENTS = [
  { language: "tablegen", scheme: "file" },
  { language: "tablegen", scheme: "untitled" },
];

const MAX_CRASHES = 3;

class Client extends LanguageClient {
  /** Names the commands that the server may leave to VS Code and the extension. */
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { showRecords: true, triggerParameterHints: true };
  }

  /** Logs errors without pop-ups, which would hide our own message that says what to do. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** The server's process, across restarts. */
export class Server {
  readonly log = vscode.window.createOutputChannel("tablegen-analyzer", { log: true });
  /** Why there is no server, and what to do about it. */
  failure: string | undefined;
  /** Where the server runs, which is where the relative paths in its texts start. */
  folder = "";

  private client: LanguageClient | undefined;
  private lastChange: Promise<void> = Promise.resolve();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidStartOrStop = this.changed.event;

  constructor(private readonly extensionPath: string) {}

  get running(): LanguageClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** Waits for a start that is under way, and throws if there is no server then. */
  async ready(): Promise<LanguageClient> {
    await this.lastChange;
    if (!this.running) {
      throw new Error(this.failure ?? "The TableGen server is not running.");
    }
    return this.running;
  }

  /** Calls are serialized, so that there are never two processes. */
  restart(): Promise<void> {
    this.lastChange = this.lastChange.then(async () => {
      await this.stop();
      this.failure = undefined;
      try {
        const binary = await findBinary(this.extensionPath);
        this.folder = binary.options.cwd ?? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
        this.client = this.createClient(binary);
        await this.client.start().catch(() => {
          this.giveUp();
        });
      } catch (error) {
        void this.fail((error as Error).message);
      }
    });
    return this.lastChange;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that has died or hangs cannot be shut down. The client then ends its process.
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(String(error));
    });
  }

  private createClient(binary: Binary): LanguageClient {
    let crashes = 0;
    let hasRun = false;
    const client = new Client(SECTION, "tablegen-analyzer", binary, {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      traceOutputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: explicitSettings,
      middleware: { workspace: { configuration: ({ items }) => items.map(explicitSettings) } },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => {
          if (hasRun && ++crashes < MAX_CRASHES) {
            return { action: CloseAction.Restart, handled: true };
          }
          this.giveUp();
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
    client.onDidChangeState(({ newState }) => {
      hasRun ||= newState === State.Running;
      if (newState !== State.Starting) {
        this.changed.fire();
      }
    });
    return client;
  }

  private giveUp(): void {
    if (this.failure === undefined) {
      void this.fail(
        'The TableGen server has stopped. Look for the cause in its log, then run "TableGen: Restart Server".',
      );
    }
  }

  private async fail(message: string): Promise<void> {
    this.failure = message;
    this.log.error(message);
    this.changed.fire();
    const choice = await vscode.window.showErrorMessage(withoutLinks(message), "Open Setting", "Show Log");
    if (choice === "Open Setting") {
      await vscode.commands.executeCommand("workbench.action.openSettings", SERVER_PATH);
    } else if (choice === "Show Log") {
      this.log.show();
    }
  }
}
