// An HTTP server on $PORT of loopback, or of $ADDRESS, that behaves, or misbehaves, as the path of each request says.
import { appendFileSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const head = (status, ...headers) => `HTTP/1.1 ${status} Status\r\n${headers.map((line) => line + "\r\n").join("")}\r\n`;
const reply = (status = 200) => head(status, "Content-Length: 2") + "ok";
const chunked = head(200, "Transfer-Encoding: chunked");

/** Misbehaves at every second request. */
function alternating(misbehave) {
  let count = 0;
  return (socket) => (count++ % 2 ? misbehave(socket) : socket.write(reply()));
}

function flood(socket, text) {
  const more = () => socket.writable && socket.write(text, () => setImmediate(more));
  more();
}

let firstRequestMs;
const behaviours = {
  "/": (socket) => socket.write(reply()),
  "/chunked": (socket) => socket.write(chunked + "2\r\nab\r\n1;x=y\r\nc\r\n0\r\nTrailer: z\r\n\r\n"),
  "/hinted": (socket) => socket.write(head(103) + reply()),
  "/closing": (socket) => socket.end(head(200) + "up to the end"),
  "/head": (socket) => socket.write(head(200, "Content-Length: 99")),
  "/slow": (socket) => setTimeout(() => socket.write(reply()), 100),
  async "/split"(socket) {
    for (const piece of reply().match(/.{1,7}/gs)) await sleep(1, socket.write(piece));
  },
  async "/freeze"(socket) {
    firstRequestMs ??= performance.now();
    const sinceMs = performance.now() - firstRequestMs;
    if (sinceMs >= 1000 && sinceMs < 2000) await sleep(2000 - sinceMs);
    socket.write(reply());
  },
  "/keep"(socket, request) {
    appendFileSync(process.env.HOME + "/requests", request);
    socket.write(reply());
  },
  "/busy": alternating((socket) => socket.write(reply(503))),
  "/malformed": alternating((socket) => socket.write("SSH-2.0-no\r\n")),
  "/overlong": alternating((socket) => socket.write(reply() + "more")),
  "/headers": alternating((socket) => socket.write("HTTP/1.1 200 OK\r\n") && flood(socket, "A: b\r\n".repeat(999))),
  "/upgrade": alternating((socket) => socket.write(head(101, "Connection: Upgrade", "Upgrade: websocket"))),
  "/reset": alternating((socket) => socket.resetAndDestroy()),
  "/cut": alternating((socket) => socket.end(reply().slice(0, -1))),
  "/silent": alternating(() => {}),
  "/endless": alternating((socket) => socket.write(chunked) && flood(socket, "1\r\nx\r\n")),
  "/garbage": (socket) => socket.write("garbage"),
};

createServer({ noDelay: true }, (socket) => {
  let request = "";
  socket.on("error", () => {});
  socket.on("data", (bytes) => {
    request += bytes;
    const bodyAt = request.indexOf("\r\n\r\n") + 4;
    if (bodyAt < 4 || request.length < bodyAt + Number(/^Content-Length: (\d+)/m.exec(request)?.[1] ?? 0)) return;
    behaviours[request.split(/[ ?]/, 2)[1]](socket, request);
    request = "";
  });
}).listen(Number(process.env.PORT), process.env.ADDRESS ?? "127.0.0.1");
