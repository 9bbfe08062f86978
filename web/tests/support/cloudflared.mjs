// Stands in for a quick tunnel: it takes the same arguments, prints the same kinds of line, and names its clients as Cloudflare does.
// It serves plain HTTP on loopback, and writes that port and its own id to the file that TUNNEL_FILE names.
import { writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect } from "node:net";

if (process.argv[2] !== "tunnel") process.exit(1);
const { hostname, port } = new URL(process.argv[process.argv.indexOf("--url") + 1]);
const log = (text) => console.error(`${new Date().toISOString()} INF ${text}`);
const named = ({ headers }) => ({
  ...headers,
  "x-forwarded-for": [headers["x-forwarded-for"], "192.0.2.7"].filter(Boolean).join(","),
});

const server = createServer((asked, answer) => {
  const options = { host: hostname, port, path: asked.url, method: asked.method, headers: named(asked) };
  asked.pipe(
    request(options, (reply) => reply.pipe(answer.writeHead(reply.statusCode, reply.headers))).on("error", () =>
      answer.destroy(),
    ),
  );
});
server.on("upgrade", (asked, socket) => {
  const lines = Object.entries(named(asked)).map(([name, value]) => `${name}: ${value}\r\n`);
  const origin = connect(Number(port), hostname);
  origin.write(`GET ${asked.url} HTTP/1.1\r\n${lines.join("")}\r\n`);
  socket
    .on("error", () => origin.destroy())
    .pipe(origin.on("error", () => socket.destroy()))
    .pipe(socket);
});
server.listen(0, "127.0.0.1", () => {
  writeFileSync(process.env.TUNNEL_FILE, JSON.stringify({ id: process.pid, port: server.address().port }));
  log("Its terms are at https://www.cloudflare.com/website-terms/");
  log("Requesting new quick Tunnel on trycloudflare.com...");
  log(`|  https://tunnel-${process.pid}.trycloudflare.com    |`);
});
