// Starts `storyrunner lsp` for YAML and JSON files. The server tells stories from the rest.

const os = require("node:os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

async function start() {
  const [command, ...args] = vscode.workspace.getConfiguration("storyrunner").get("command", ["storyrunner", "lsp"]);
  const documentSelector = ["yaml", "json"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  // Windows looks for a program in the present folder first, and a story's folder may be a stranger's.
  client = new LanguageClient("storyrunner", { command, args, options: { cwd: os.homedir() } }, { documentSelector });
  try {
    await client.start();
  } catch {
    const advice = "Install storyrunner, or give its path in the setting storyrunner.command.";
    void vscode.window.showErrorMessage(`${command} could not be started. ${advice}`);
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

/** @param {vscode.ExtensionContext} context */
exports.activate = async (context) => {
  const restart = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration("storyrunner.command")) await stop().then(start);
  });
  context.subscriptions.push(restart);
  await start();
};

exports.deactivate = stop;
