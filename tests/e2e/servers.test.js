// The HTTP servers of the lab book, against awkward clients.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox } from "./sandbox.js";

const host = "127.0.0.1";
const sandbox = new Sandbox().copy("subjects/05-epoll-io-uring");
const compile = "cc -O1 -D_GNU_SOURCE -fsanitize=undefined -fsanitize-undefined-trap-on-error http.c listener.c";
sandbox.expect(`${compile} epoll.c -o epoll`);
const hasLiburing = sandbox.shell("cc -E -include liburing.h - </dev/null >/dev/null").status === 0;
if (hasLiburing) sandbox.expect(`${compile} uring.c -o uring -luring`);
const descriptorLimit = Number(sandbox.expect("ulimit -Hn").stdout);

const CLOSE = "Connection: close\r\n";
const request = (path, headers = "") => `GET ${path} HTTP/1.1\r\nHost: test\r\n${headers}\r\n`;
const reply = (body, headers = "", status = "200 OK") =>
  `HTTP/1.1 ${status}\r\nContent-Length: ${body.length}\r\n${headers}\r\n${body}`;
const paths = (count, padding = "") => Array.from({ length: count }, (_, i) => `/${i}${padding}`);

/** Why this machine cannot run the server, if so. Without a PORT, a server stops just after it has set up its ring. */
function obstacle(command) {
  if (command === "epoll") return false;
  if (!hasLiburing) return "liburing-dev is not installed";
  const { stderr } = sandbox.shell(`./${command}`);
  return /not permitted|not implemented|Permission denied|Cannot allocate/.test(stderr) && stderr.trim();
}

async function open(port) {
  const socket = connect({ host, port, noDelay: true });
  await once(socket, "connect");
  return socket;
}

async function start(context, command, prelude = "") {
  const spare = createServer().listen(0, host);
  await once(spare, "listening");
  const { port } = spare.address();
  await once(spare.close(), "close");
  const options = { cwd: sandbox.folder, env: { PORT: port }, stdio: ["ignore", "ignore", "inherit"] };
  const server = spawn("/bin/sh", ["-c", `${prelude} exec ./${command}`], options);
  context.after(() => server.kill("SIGKILL"));
  while (!(await exchange(port, request("/", CLOSE)).catch(() => false))) {
    assert.equal(server.exitCode ?? server.signalCode, null, "the server ended");
    await sleep(10);
  }
  return { port, descriptors: () => readdirSync(`/proc/${server.pid}/fd`).length };
}

/** All that the server says before it closes the connection. */
async function exchange(port, bytes) {
  const socket = await open(port);
  socket.write(bytes);
  return text(socket);
}

const scenarios = {
  async "a request that comes a byte at a time"({ port }) {
    const socket = await open(port);
    for (const byte of request("/a", "Content-Length: 2\r\n") + "xy" + request("/b", CLOSE)) {
      socket.write(byte);
      await sleep(1);
    }
    assert.equal(await text(socket), reply("/a") + reply("/b", CLOSE));
  },

  async "bodies, HEAD, HTTP/1.0 and a half-closed connection"({ port }) {
    const body = request("/inside").repeat(5000);
    const post = `POST /a HTTP/1.1\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
    assert.equal(
      await exchange(port, post + "HEAD /b HTTP/1.1\r\n\r\nGET /c HTTP/1.0\r\n\r\n"),
      reply("/a") + reply("/b").slice(0, -2) + reply("/c", CLOSE),
    );
    assert.equal(await text((await open(port)).end(request("/d"))), reply("/d"));
  },

  async "bad requests"({ port }) {
    for (const [bytes, status] of [
      ["\r\n\r\n", "400 Bad Request"],
      ["hello\r\n\r\n", "400 Bad Request"],
      [request("/", "Content-Length: -1\r\n"), "400 Bad Request"],
      [request("/", "Transfer-Encoding: chunked\r\n"), "501 Not Implemented"],
      ["x".repeat(2048), "431 Request Header Fields Too Large"],
    ])
      assert.equal(await exchange(port, bytes), reply("", CLOSE, status));
  },

  async "a client that pipelines more than the sockets hold, and reads late"({ port }) {
    const asked = [...paths(3000), ...paths(12000, "x".repeat(1000))];
    const socket = await open(port);
    socket.end(asked.map((path) => request(path)).join(""));
    await sleep(200);
    assert.equal(await exchange(port, request("/other", CLOSE)), reply("/other", CLOSE));
    assert.ok((await text(socket)) === asked.map((path) => reply(path)).join(""));
  },

  async "clients that vanish leave no descriptor behind"({ port, descriptors }) {
    const before = descriptors();
    for (const bytes of ["", "GET /", request("/").repeat(2000)]) {
      const socket = await open(port);
      socket.write(bytes);
      socket.resetAndDestroy();
    }
    assert.equal(await exchange(port, request("/", CLOSE)), reply("/", CLOSE));
    while (descriptors() > before) await sleep(10);
  },
};

async function holdConnections({ port }, count) {
  const sockets = [];
  while (sockets.length < count) sockets.push(...(await Promise.all(paths(100).map(() => open(port)))));
  sockets.forEach((socket, i) => socket.write(request(`/${i}`)));
  await Promise.all(sockets.map((socket) => once(socket, "readable")));
  sockets.forEach((socket) => socket.write(request("/last", CLOSE)));
  const expected = paths(count).map((path) => reply(path) + reply("/last", CLOSE));
  assert.deepEqual(await Promise.all(sockets.map(text)), expected);
}

for (const [command, crowd] of [
  ["epoll", 10000],
  ["uring", 10000],
  ["uring --submit-each", 300],
  ["uring --sqpoll", 2000],
  ["uring --fixed-files --fixed-buffers", 300],
]) {
  describe(command, { skip: obstacle(command), timeout: 300_000 }, () => {
    for (const [name, scenario] of Object.entries(scenarios))
      test(name, async (context) => scenario(await start(context, command)));

    test("a burst of more clients than it has descriptors", async (context) => {
      const { port } = await start(context, command, "ulimit -n 20;");
      const sockets = await Promise.all(paths(100).map(() => open(port)));
      await sleep(50);
      sockets.forEach((socket) => socket.write(request("/", CLOSE)));
      assert.deepEqual(await Promise.all(sockets.map(text)), Array(100).fill(reply("/", CLOSE)));
    });

    const skip = descriptorLimit < crowd + 100 && `ulimit -Hn is only ${descriptorLimit}`;
    test(`${crowd} connections at once`, { skip }, async (context) => holdConnections(await start(context, command), crowd));
  });
}
