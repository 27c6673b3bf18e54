// Logs in with the official TypeScript client, knowing only the server's URL, and writes a note.
// Usage: node oauth_client.mjs PACKAGES_FOLDER sdk|client SERVER_URL CLIENT_ID CALLBACK
import { createRequire } from "node:module";

const [folder, line, server, clientId, callback] = process.argv.slice(2);
const require = createRequire(folder + "/");
const { Client, StreamableHTTPClientTransport, UnauthorizedError } =
  line === "client"
    ? require("@modelcontextprotocol/client")
    : {
        ...require("@modelcontextprotocol/sdk/client/index.js"),
        ...require("@modelcontextprotocol/sdk/client/streamableHttp.js"),
        ...require("@modelcontextprotocol/sdk/client/auth.js"),
      };

const saved = {};
const authProvider = {
  redirectUrl: callback,
  clientMetadata: { redirect_uris: [callback], token_endpoint_auth_method: "none" },
  clientInformation: () => ({ client_id: clientId }),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => void (saved.tokens = tokens),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
  discoveryState: () => saved.discovery,
  saveDiscoveryState: (state) => void (saved.discovery = state),
  redirectToAuthorization: (url) => void (saved.login = url),
};

// The browser's part: follow the provider's redirects as far as the callback.
async function logIn(url) {
  while (!url.href.startsWith(callback)) {
    const response = await fetch(url, { redirect: "manual" });
    if (!response.headers.has("location")) throw new Error(`${url}: ${await response.text()}`);
    url = new URL(response.headers.get("location"), url);
  }
  return url.searchParams.get("code");
}

const newClient = () => new Client({ name: "typescript-" + line, version: "1" });
const newTransport = () => new StreamableHTTPClientTransport(new URL(server), { authProvider });

const first = newTransport();
const refusal = await newClient().connect(first).catch((error) => error);
if (!(refusal instanceof UnauthorizedError)) throw new Error(`no login was asked for: ${refusal}`);
await first.finishAuth(await logIn(saved.login));

const client = newClient();
await client.connect(newTransport());
const result = await client.callTool({ name: "node_create", arguments: { title: "Written through " + line } });
console.log(result.content[0].text);
await client.close();
