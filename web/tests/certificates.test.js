import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "node:tls";
import { expect } from "vitest";
import { field, test } from "./support/fixtures.js";
import { certify, freePorts, listen, startProgram } from "./support/servers.js";

const PEBBLE = process.env.HOLM_PEBBLE;
const POLL = { timeout: 120_000, interval: 200 };

/** A real authority, which looks for proofs at `proofPort`. Its DNS server is a port of loopback that nothing answers. */
async function startAuthority(harness, seconds) {
  const [folder, [port, proofPort, unused]] = [harness.world({}), await freePorts(harness, 3)];
  const own = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=critical,CA:FALSE"];
  const { cert, key } = certify(folder, "pebble", ...own);
  const pebble = {
    listenAddress: `127.0.0.1:${port}`,
    certificate: cert,
    privateKey: key,
    httpPort: proofPort,
    tlsPort: unused,
    certificateValidityPeriod: seconds,
  };
  writeFileSync(join(folder, "pebble.json"), JSON.stringify({ pebble }));
  const child = await startProgram(
    harness,
    PEBBLE,
    ["-config", join(folder, "pebble.json"), "-dnsserver", `127.0.0.1:${unused}`],
    { PEBBLE_VA_NOSLEEP: "1", PEBBLE_WFE_NONCEREJECT: "0" },
    "ACME directory available",
  );
  const isListening = () =>
    once(connect({ host: "127.0.0.1", port, ca: readFileSync(cert) }).end(), "secureConnect").then(() => true);
  await expect.poll(isListening, POLL).toBe(true);
  harness.env.SSL_CERT_FILE = cert;
  const flags = (name, at = proofPort) => [
    "--acme",
    name,
    "--acme-directory",
    `https://127.0.0.1:${port}/dir`,
    "--acme-listen",
    String(at),
  ];
  return { child, proofPort, flags };
}

async function certificateAt(port) {
  const socket = connect({ host: "127.0.0.1", port, rejectUnauthorized: false });
  await once(socket, "secureConnect");
  const certificate = socket.getPeerCertificate();
  socket.destroy();
  return certificate;
}

test.skipIf(!PEBBLE)(
  "a certificate is issued, renewed with no restart, and kept while renewal fails",
  async ({ harness }) => {
    const [authority, folder] = [await startAuthority(harness, 10), harness.world(field())];
    const flags = authority.flags("127.0.0.1");
    await expect(harness.serve(folder, "serve", ...flags)).rejects.toThrow(/terms are at.*--acme-agree/s);
    const { port, child } = await harness.serve(folder, "serve", ...flags, "--acme-agree");
    const first = await certificateAt(port);
    expect([first.subjectaltname, first.issuer.CN]).toEqual([
      "IP Address:127.0.0.1",
      expect.stringContaining("Pebble"),
    ]);
    const plain = await fetch(`http://127.0.0.1:${authority.proofPort}//?party=a`, { redirect: "manual" });
    expect(plain.headers.get("location")).toBe(`https://127.0.0.1:${port}/?party=a`);
    await expect.poll(async () => (await certificateAt(port)).serialNumber, POLL).not.toBe(first.serialNumber);

    authority.child.kill();
    await expect.poll(() => child.log, POLL).toContain("cannot renew the certificate yet");
    const last = await certificateAt(port);
    child.kill();
    await once(child, "exit");
    const again = await harness.serve(folder, "serve", ...flags);
    expect((await certificateAt(again.port)).serialNumber).toBe(last.serialNumber);
  },
);

test.skipIf(!PEBBLE)("a failure is named, and attempts keep within the authority's limits", async ({ harness }) => {
  const [{ flags, proofPort }, folder] = [await startAuthority(harness, 3600), harness.world(field())];
  const fails = (name, cause) =>
    expect(harness.serve(folder, "serve", ...flags(name, 0), "--acme-agree")).rejects.toThrow(cause);
  await fails("holm.test", "holm.test has no DNS record");
  for (let attempt = 0; attempt < 3; attempt++) await fails("127.0.0.1", "port 80 of 127.0.0.1 is closed");
  const other = await listen(harness, (_, answer) => answer.end("Another site"));
  await once(other.close(), "close");
  other.listen(proofPort, "127.0.0.1");
  await fails("127.0.0.1", "another server answers");
  const fifth = harness.run("serve", folder, "--listen", "0", ...flags("127.0.0.1", 0));
  await expect.poll(() => fifth.log, POLL).toMatch(/waiting \d+ minutes/);
});
